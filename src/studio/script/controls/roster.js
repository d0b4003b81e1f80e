// A roster as a grid, with a blank row and a blank column to grow by.
import { make, reshape, showValue } from "studio/dom.js";
import { change } from "studio/workspace/changes.js";

/** @type {Record<string, string>} */
const TITLES = { sizes: "Sizes", opponents: "Opponents" };
/** @type {Record<string, number>} */
const STEPS = { ArrowUp: -1, ArrowDown: 1, Enter: 1 };

/** @param {Roster} roster @returns {Component<Roster>} */
export function rosterGrid({ side }) {
  const frame = make("div", { className: "scroll" });
  const boxes = () => [...frame.querySelectorAll("tr")].map((row) => [...row.querySelectorAll("input")]);
  /** The cells on show. It is forgotten at an edit, so that one that is refused is taken off the grid. */
  let shown = "";

  /** @param {string} label @param {Change} edit */
  const edit = (label, edit) => ((shown = ""), change(label, edit));

  /** @param {number} row @param {number} column */
  function cell(row, column) {
    const box = make("input", { type: "text", spellcheck: false });
    box.onchange = () => edit(`a change of ${box.ariaLabel}`, { kind: "cell", side, row, column, value: box.value });
    box.addEventListener("keydown", ({ key }) => key in STEPS && boxes()[row + STEPS[key]]?.[column].focus());
    box.onpaste = (event) => {
      const text = event.clipboardData?.getData("text/plain") ?? "";
      if (!/[\t\n]/.test(text.trim())) return;
      event.preventDefault();
      edit("a paste", { kind: "paste", side, row, column, text });
    };
    return make("td", {}, box);
  }

  /** @param {number} row */
  function removeButton(row) {
    // The second click of a double-click would land on the next row.
    const onclick = (/** @type {MouseEvent} */ { detail }) => detail < 2 && shown && edit("removing a row", { kind: "remove_row", side, row });
    return make("button", { type: "button", ariaLabel: `Remove row ${row}`, onclick }, "×");
  }

  /** @param {string[][]} cells */
  function table(cells) {
    const line = (/** @type {number} */ row) => [...cells[0], ""].map((_, column) => cell(row, column));
    const rows = [...cells, []].map((_, row) => make("tr", {}, ...line(row), make("td", {}, row > 0 && row < cells.length ? removeButton(row) : "")));
    return make("table", { className: "grid" }, ...rows);
  }

  /** @param {Roster} roster */
  function show({ cells }) {
    if (shown === (shown = JSON.stringify(cells))) return;
    const [held] = boxes().flatMap((line, row) => line.flatMap((box, column) => (box === document.activeElement ? [{ row, column, box }] : [])));
    reshape(frame, [cells?.length, cells?.[0].length], () => [cells ? table(cells) : make("p", {}, "This roster is JSON, a workbook, or too large for a grid. Edit it in its own file.")]);
    boxes().forEach((line, row) =>
      line.forEach((box, column) => {
        showValue(box, cells?.[row]?.[column]?.replaceAll("\n", " ") ?? "");
        box.placeholder = row === 0 && column === line.length - 1 ? "new column" : row === cells?.length && column === 0 ? "new row" : "";
        box.size = Math.min(24, Math.max(2, box.placeholder.length, box.value.length));
        box.ariaLabel = row === 0 ? `heading ${column + 1}` : `${cells?.[0][column] ?? "a new column"} of ${cells?.[row]?.[0] ?? "a new row"}`;
      }),
    );
    if (held && !held.box.isConnected) boxes()[held.row]?.[held.column]?.focus();
  }

  return { element: make("div", {}, make("h2", {}, TITLES[side]), frame), show };
}
