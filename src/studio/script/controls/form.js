// The tabs of forms, kept up with the scenario.
import { entryList, unfolded } from "studio/controls/entries.js";
import { fields, nameOfEntry } from "studio/controls/fields.js";
import { painter } from "studio/controls/painter.js";
import { paramControl } from "studio/controls/params.js";
import { rosterGrid } from "studio/controls/roster.js";
import { lineUp } from "studio/controls/teams.js";
import { byId, componentList, make } from "studio/dom.js";
import { setOwnWords } from "studio/editor/completion.js";

/** @type {Form} */
let form;
/** @type {((form: Form) => void)[]} */
let parts = [];

/** @param {string} name */
const controlOf = (name) => form.params[form.outline.lists.params?.findIndex(({ path }) => path[1] === name) ?? 0];

/** @param {string} heading */
const namesIn = (heading) => (form.outline.lists[heading] ?? []).map(nameOfEntry);

const aroundMoves = () => namesIn("move").flatMap((name) => [`before ${name}`, `after ${name}`]);

/** @param {string} title @param {Component<Outline>} part @param {(outline: Outline) => Outline} pick @returns {Component<Outline>} */
const folded = (title, part, pick) => ({ element: make("details", {}, make("summary", {}, title), part.element), show: (outline) => part.show(pick(outline)) });

/** A section such as [duel], which the scenario may lack. @param {string} heading @returns {(outline: Outline) => Outline} */
const section = (heading) => (outline) => outline.lists[heading]?.[0] ?? { ...outline, path: [heading], values: {}, lists: {} };

/** @returns {Component<Outline>} */
function board() {
  const maps = entryList({ heading: "board.maps", noun: "map", body: () => painter(() => form) });
  const rules = folded("How bodies fill and share squares", fields("board"), section("board"));
  return {
    element: make("div", {}, maps.element, rules.element),
    show(outline) {
      rules.element.hidden = !outline.lists.board;
      maps.show(section("board")(outline));
      rules.show(outline);
    },
  };
}

/** @returns {[panel: string, title: string, part: Component<Outline>][]} */
const sections = () => [
  ["params", "", entryList({ heading: "params", noun: "param", body: () => fields("params", (key) => key !== "value"), quick: () => paramControl(controlOf) })],
  ["roster", "Teams", entryList({ heading: "teams", noun: "team", body: () => lineUp(() => form.rows) })],
  ["roster", "Rivals", entryList({ heading: "rivals", noun: "rival team", body: () => lineUp(() => form.rows) })],
  ["roster", "Series", entryList({ heading: "series", noun: "series", body: () => lineUp(() => namesIn("rivals"), "fight") })],
  ["board", "Maps", board()],
  ["rules", "Rules", entryList({ heading: "rule", noun: "rule", body: () => fields("rule", undefined, { on: aroundMoves }) })],
  ["rules", "Moves", entryList({ heading: "move", noun: "move" })],
  ["rules", "Each fighter’s state", entryList({ heading: "fighter", noun: "value" })],
  ["rules", "Conditions", entryList({ heading: "condition", noun: "condition" })],
  ["rules", "Shared state", entryList({ heading: "field", noun: "shared value" })],
  ["rules", "The whole game", folded("How a fight starts and ends", fields("duel"), section("duel"))],
  ["rules", "", folded("Its title, and which rows fight", fields(""), (outline) => outline)],
  ["targets", "Targets", entryList({ heading: "target", noun: "target" })],
  ["targets", "Measures", entryList({ heading: "measure", noun: "measure" })],
];

/** Nothing of one game's forms is kept for the next. */
export function clearForm() {
  document.querySelectorAll(".form").forEach((part) => part.replaceChildren());
  unfolded.clear();
  setOwnWords([]);
  parts = [];
}

function build() {
  const showGrids = componentList(byId("grids"), rosterGrid);
  parts = [({ rosters }) => showGrids(rosters)];
  for (const [panel, title, part] of sections()) {
    byId(`${panel}-form`).append(title && make("h2", {}, title), part.element);
    parts.push(({ outline }) => part.show(outline));
  }
}

/** With none, the scenario cannot be read, so the forms are out of date and cannot be used. @param {Form | undefined} latest */
export function showForm(latest) {
  document.querySelectorAll(".form").forEach((part) => part.toggleAttribute("inert", !latest));
  if (!latest) return;
  form = latest;
  if (parts.length === 0) build();
  setOwnWords(form.words);
  parts.forEach((show) => show(latest));
}
