// Without this, a cell is a plain link and the style sheet shows the panel that it points to.
// With it, choosing does not jump the page, arrow keys move about, and every cell can be chosen.
(() => {
  /** @typedef {HTMLTableCellElement} Cell */
  const table = /** @type {HTMLTableElement} */ (document.querySelector(".matrix"));
  const brief = /** @type {HTMLElement} */ (document.getElementById("brief"));
  const rows = [...table.tBodies[0].rows];
  const grid = rows.map((row) => [...row.cells].slice(1));
  /** @type {Record<string, number[]>} */
  const moves = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
  let chosen = grid[0][0];
  let shown = brief;

  /** @param {Cell} cell */
  const handle = (cell) => cell.querySelector("a") ?? cell;
  /** @param {Cell} cell */
  const placeOf = (cell) => [rows.findIndex((row) => row.contains(cell)), cell.cellIndex - 1];
  /** @param {string} id */
  const cellFor = (id) => (/^p\d+$/.test(id) ? table.querySelector(`a[href="#${id}"]`)?.closest("td") : null);

  /** @param {Cell} cell */
  function briefOn(cell) {
    const [heading, counts] = brief.children;
    heading.textContent = `${rows[placeOf(cell)[0]].cells[0].title} against ${table.rows[0].cells[cell.cellIndex].title}`;
    counts.textContent = `${cell.title}.`;
    return brief;
  }

  /** @param {Cell} cell */
  function choose(cell) {
    chosen.classList.remove("chosen");
    shown.classList.remove("shown");
    handle(chosen).tabIndex = -1;
    const link = cell.querySelector("a");
    chosen = cell;
    shown = (link && document.getElementById(link.hash.slice(1))) ?? briefOn(cell);
    chosen.classList.add("chosen");
    shown.classList.add("shown");
    handle(chosen).tabIndex = 0;
  }

  /** @param {string} hash */
  function follow(hash) {
    const cell = cellFor(hash.slice(1));
    if (cell) {
      choose(cell);
      shown.scrollIntoView({ block: "nearest" });
    }
  }

  document.addEventListener("click", (event) => {
    const clicked = /** @type {Element} */ (event.target);
    const cell = clicked.closest("td");
    if (cell && table.tBodies[0].contains(cell)) {
      event.preventDefault();
      choose(cell);
      handle(cell).focus({ preventScroll: true });
    } else {
      follow(clicked.closest("a")?.hash ?? "");
    }
  });
  table.addEventListener("keydown", (event) => {
    const move = moves[event.key];
    if (!move) return;
    event.preventDefault();
    const [row, column] = placeOf(chosen);
    choose(grid[row + move[0]]?.[column + move[1]] ?? chosen);
    handle(chosen).focus();
  });
  addEventListener("hashchange", () => follow(location.hash));

  // The whole table is one stop for the Tab key.
  for (const link of table.querySelectorAll("a")) link.tabIndex = -1;
  document.body.classList.add("scripted");
  choose(cellFor(brief.nextElementSibling?.id ?? "") ?? chosen);
  follow(location.hash);
})();
