// Choosing a cell of the matrix, and showing its pairing.
import { byId, fill, make } from "studio/dom.js";
import { ask, newestOnly } from "studio/engine/engine.js";
import { events, forEngine } from "studio/workspace/game.js";

/** @type {Record<string, number[]>} */
const MOVES = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

const [matrix, panel] = [byId("matrix"), byId("pairing")];
const newWork = newestOnly();
let chosen = "";

const links = () => [...matrix.querySelectorAll("a")];

/** The whole table is one stop for the Tab key. Returns that stop. */
function mark() {
  const stop = links().find((link) => link.hash === chosen) ?? links()[0];
  for (const link of links()) {
    link.tabIndex = link === stop ? 0 : -1;
    link.parentElement?.classList.toggle("chosen", link.hash === chosen);
  }
  return stop;
}

/** @param {string} html */
export function showMatrix(html) {
  const hadFocus = matrix.contains(document.activeElement);
  fill(matrix, html);
  const stop = mark();
  if (hadFocus) stop?.focus({ preventScroll: true });
  if (stop?.hash !== chosen) panel.replaceChildren();
}

export async function openChosen() {
  if (!links().some((link) => link.hash === chosen)) return;
  panel.classList.add("old");
  const { answer, error } = await ask({ ask: "pairing", project: forEngine(), address: chosen.slice(1) }, { signal: newWork() });
  if (answer) fill(panel, answer);
  if (error) panel.replaceChildren(make("p", {}, error.summary));
}

/** @param {string} hash */
function choose(hash) {
  chosen = hash;
  mark()?.focus();
  if (!panel.firstChild) panel.append(make("p", {}, "Fighting that pairing…"));
  return openChosen();
}

export function startPairing() {
  byId("results").addEventListener("click", async (event) => {
    const link = /** @type {Element} */ (event.target).closest("a");
    if (!link) return;
    event.preventDefault();
    await choose(link.hash);
    panel.querySelector("h3")?.scrollIntoView({ block: "nearest" });
  });
  matrix.addEventListener("keydown", (event) => {
    const [move, cell] = [MOVES[event.key], /** @type {Element} */ (event.target).closest("td")];
    if (!move || !cell || event.altKey) return;
    event.preventDefault();
    const row = /** @type {HTMLTableRowElement} */ (cell.parentElement);
    const next = cell.closest("table")?.rows[row.rowIndex + move[0]]?.cells[cell.cellIndex + move[1]]?.querySelector("a");
    if (next) choose(next.hash);
  });
  events.addEventListener("edited", newWork);
  events.addEventListener("opened", () => ((chosen = ""), newWork()));
}
