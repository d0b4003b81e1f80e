// A box for each key of an entry, as the engine's vocabulary describes it.
import { vocabulary } from "studio/assets.js";
import { make, showOptions, showValue } from "studio/dom.js";
import { codeBox } from "studio/editor/code-box.js";
import { change } from "studio/workspace/changes.js";

/** These have controls of their own, or are set by reordering. */
const ELSEWHERE = ["name", "off", "before", "format"];

/** @param {Outline} entry */
export const nameOfEntry = ({ path }) => path.at(-1) ?? "the game";

/** @param {string} text @param {HTMLElement} control @param {string} about */
export const labelled = (text, control, about = "") => make("div", { className: "field" }, make("b", {}, text), control, make("small", {}, about));

/** @param {KeyInfo} key @param {(value: string) => void} put @param {() => string[]} moreChoices @returns {Component<string>} */
function control({ name, input, choices }, put, moreChoices = () => []) {
  const ariaLabel = name || "value";
  if (input === "script") {
    const box = codeBox(ariaLabel, () => "script");
    box.area.onchange = () => put(box.area.value);
    return box;
  }
  if (input === "switch") {
    const box = make("input", { type: "checkbox", ariaLabel, onchange: () => put(String(box.checked)) });
    return { element: box, show: (value) => (box.checked = value === "true") };
  }
  const box = choices.length > 0 ? make("select") : make("input", { type: "text", placeholder: input === "bounds" ? "low, high" : "" });
  Object.assign(box, { ariaLabel, onchange: () => put(box.value) });
  return {
    element: box,
    show(value) {
      if (box instanceof HTMLSelectElement) showOptions(box, [...new Set(["", ...choices, ...moreChoices(), value])], "the default");
      showValue(box, value);
    },
  };
}

/**
 * An entry of a section with no keys is one value. `moreChoices` has, by key, those that depend on the scenario.
 * @param {string} heading @param {(key: string) => boolean} isShown @param {Record<string, () => string[]>} moreChoices
 * @returns {Component<Outline>}
 */
export function fields(heading, isShown = () => true, moreChoices = {}) {
  /** @type {Outline} */
  let entry;
  const keys = vocabulary.sections[heading] ?? [{ name: "", about: "What it starts as.", input: "script", choices: [] }];
  const shown = keys.filter(({ name, input }) => isShown(name) && !ELSEWHERE.includes(name) && input !== "table" && input !== "list");
  const controls = shown.map((key) =>
    control(key, (value) => change(`a change of ${nameOfEntry(entry)}`, { kind: "put", path: [...entry.path, key.name].filter(Boolean), value }), moreChoices[key.name]),
  );
  return {
    element: make("div", {}, ...shown.map(({ name, about }, at) => labelled(name || "value", controls[at].element, about))),
    show(latest) {
      entry = latest;
      shown.forEach(({ name }, at) => controls[at].show(entry.values[name] ?? ""));
    },
  };
}
