// Without this, a cell is a plain link and the style sheet shows the panel that it points to.
// With it, every cell is a link, arrow keys move about, and a wide matrix prints in slices.
(() => {
  /** @typedef {HTMLTableCellElement} Cell */
  const table = /** @type {HTMLTableElement} */ (document.querySelector(".matrix"));
  const brief = /** @type {HTMLElement} */ (document.getElementById("brief"));
  const notice = /** @type {HTMLElement} */ (document.getElementById("no-pairing"));
  const headings = [...table.rows[0].cells];
  const grid = [...table.tBodies[0].rows].map((row) => [...row.cells].slice(1));
  /** @type {Record<string, number[]>} */
  const moves = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
  const COLUMNS_ON_PAPER = 26;

  /** @param {Cell} cell */
  const rowOf = (cell) => /** @type {HTMLTableRowElement} */ (cell.parentElement);
  /** @param {Cell} cell */
  const linkOf = (cell) => /** @type {HTMLAnchorElement} */ (cell.firstElementChild);

  /** @type {Map<string, Cell>} */
  const byHash = new Map();
  for (const cell of grid.flat()) {
    const row = rowOf(cell);
    const hash = `#${row.cells[0].dataset.address}-vs-${headings[cell.cellIndex].dataset.address}${row.dataset.address ?? ""}`;
    if (!cell.firstElementChild) {
      cell.replaceChildren(Object.assign(document.createElement("a"), { href: hash, textContent: cell.textContent }));
    }
    // The whole table is one stop for the Tab key.
    linkOf(cell).tabIndex = -1;
    byHash.set(hash, cell);
  }
  const first = byHash.get(`#${brief.nextElementSibling?.id}`) ?? grid[0][0];
  let chosen = first;
  let shown = brief;

  /** @param {Cell} cell */
  function briefOn(cell) {
    const [heading, counts] = brief.children;
    const row = rowOf(cell);
    heading.textContent = `${row.cells[0].title} against ${headings[cell.cellIndex].title}${row.dataset.setting ?? ""}`;
    counts.textContent = `${cell.title}.`;
    return brief;
  }

  /** @param {Cell} cell */
  function choose(cell) {
    chosen.classList.remove("chosen");
    shown.classList.remove("shown");
    linkOf(chosen).tabIndex = -1;
    chosen = cell;
    shown = document.getElementById(linkOf(cell).hash.slice(1)) ?? briefOn(cell);
    const borrowed = /** @type {HTMLAnchorElement | null} */ (shown.querySelector(".story a"));
    borrowed?.replaceWith(document.getElementById(borrowed.hash.slice(1))?.querySelector(".story")?.textContent ?? borrowed);
    chosen.classList.add("chosen");
    shown.classList.add("shown");
    linkOf(chosen).tabIndex = 0;
  }

  function reveal() {
    chosen.scrollIntoView({ block: "nearest", inline: "nearest" });
    shown.scrollIntoView({ block: "nearest" });
  }

  document.addEventListener("click", (event) => {
    const cell = byHash.get(/** @type {Element} */ (event.target).closest("a")?.hash ?? "");
    if (!cell || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (location.hash !== linkOf(cell).hash) history.pushState(null, "", linkOf(cell).hash);
    notice.hidden = true;
    choose(cell);
    linkOf(cell).focus({ preventScroll: true });
    reveal();
  });
  table.addEventListener("keydown", (event) => {
    const move = moves[event.key];
    if (!move || event.altKey) return;
    event.preventDefault();
    choose(grid[rowOf(chosen).sectionRowIndex + move[0]]?.[chosen.cellIndex - 1 + move[1]] ?? chosen);
    // Back should not have to retrace every step.
    history.replaceState(null, "", linkOf(chosen).hash);
    linkOf(chosen).focus();
  });
  /** The cell that the address names, however a mail program has encoded it. It says so if there is none. */
  function linked() {
    const plain = (/** @type {string} */ hash) => new URLSearchParams(`of=${hash.replaceAll("+", "%2B")}`).get("of");
    const cell = byHash.get(location.hash) ?? [...byHash].find(([hash]) => plain(hash) === plain(location.hash))?.[1];
    notice.hidden = Boolean(cell) || !location.hash.includes("-vs-");
    if (!notice.hidden) notice.scrollIntoView();
    return cell;
  }
  // The browser itself restores the place on the page.
  addEventListener("hashchange", () => choose(linked() ?? (location.hash ? chosen : first)));

  addEventListener("beforeprint", () => {
    shown.querySelector("details")?.setAttribute("open", "");
    if (grid[0].length <= COLUMNS_ON_PAPER || table.matches(".sliced")) return;
    const slices = Object.assign(document.createElement("div"), { className: "slices" });
    for (let start = 1; start <= grid[0].length; start += COLUMNS_ON_PAPER) {
      const slice = slices.appendChild(/** @type {HTMLTableElement} */ (table.cloneNode(true)));
      for (const row of slice.rows) row.replaceChildren(row.cells[0], ...[...row.cells].slice(start, start + COLUMNS_ON_PAPER));
    }
    table.classList.add("sliced");
    table.after(slices);
  });

  document.body.classList.add("scripted");
  const named = linked();
  choose(named ?? first);
  if (named) reveal();

  const panels = /** @type {HTMLElement} */ (brief.parentElement);
  if (!panels.dataset.packed) return;
  const bytes = Uint8Array.from(atob(panels.dataset.packed), (letter) => letter.charCodeAt(0));
  new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text().then((html) => {
    panels.insertAdjacentHTML("beforeend", html);
    delete panels.dataset.packed;
    choose(chosen);
  });
})();
