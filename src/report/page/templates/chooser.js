// Without this, a cell is a plain link and the style sheet shows the panel that it points to.
// With it, choosing does not jump the page, arrow keys move about, and every cell can be chosen.
(() => {
  const table = document.querySelector(".matrix");
  const grid = [...table.tBodies[0].rows].map((row) => [...row.cells].slice(1));
  const moves = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
  const handle = (cell) => cell.querySelector("a") ?? cell;
  const placeOf = (cell) => [cell.parentElement.sectionRowIndex, cell.cellIndex - 1];
  let chosen = null;

  function brief(cell) {
    const panel = document.getElementById("brief");
    const names = [cell.parentElement.cells[0], table.tHead.rows[0].cells[cell.cellIndex]];
    panel.querySelector("h3").textContent = names.map((name) => name.title).join(" against ");
    panel.querySelector("p").textContent = `${cell.title}.`;
    return panel;
  }

  function choose(cell) {
    if (chosen) {
      chosen.classList.remove("chosen");
      handle(chosen).tabIndex = -1;
    }
    chosen = cell;
    cell.classList.add("chosen");
    handle(cell).tabIndex = 0;
    const link = cell.querySelector("a");
    const panel = link ? document.getElementById(link.hash.slice(1)) : brief(cell);
    document.querySelector(".pairing.shown")?.classList.remove("shown");
    panel.classList.add("shown");
  }

  function followAddress() {
    const link = /^#p\d+$/.test(location.hash) && table.querySelector(`a[href="${location.hash}"]`);
    if (link) {
      choose(link.parentElement);
      document.querySelector(".pairing.shown").scrollIntoView({ block: "nearest" });
    }
  }

  table.addEventListener("click", (event) => {
    const cell = event.target.closest("tbody td");
    if (!cell) return;
    event.preventDefault();
    choose(cell);
    handle(cell).focus({ preventScroll: true });
  });
  table.addEventListener("keydown", (event) => {
    const move = moves[event.key];
    if (!move) return;
    event.preventDefault();
    const [row, column] = placeOf(chosen);
    const next = grid[row + move[0]]?.[column + move[1]] ?? chosen;
    choose(next);
    handle(next).focus();
  });
  addEventListener("hashchange", followAddress);

  // The whole table is one stop for the Tab key.
  for (const link of table.querySelectorAll("a")) link.tabIndex = -1;
  document.body.classList.add("scripted");
  const first = document.querySelector(".pairing:not(#brief)");
  choose(table.querySelector(`a[href="#${first?.id}"]`)?.parentElement ?? grid[0][0]);
  followAddress();
})();
