// A list of named entries, each of which unfolds into a form, and can be renamed, moved, switched off or removed.
import { vocabulary } from "studio/assets.js";
import { fields, labelled, nameOfEntry } from "studio/controls/fields.js";
import { button, componentList, make, showValue } from "studio/dom.js";
import { change } from "studio/workspace/changes.js";

/**
 * @typedef {object} ListKind
 * @property {string} heading  Its section in the vocabulary.
 * @property {string} noun
 * @property {() => Component<Outline>} [body]  In place of a box for each key.
 * @property {() => Component<Outline>} [quick]  Controls that are in sight while it is folded.
 * @typedef {{ entry: Outline, next: Outline | undefined, isFirst: boolean }} Placed
 */

/** The paths of the entries that are unfolded, so that one stays so as it moves. */
export const unfolded = new Set();

/** @param {ListKind} kind @returns {Component<Placed>} */
function entryForm({ heading, noun, body, quick }) {
  /** @type {Placed} */
  let placed;
  const name = () => nameOfEntry(placed.entry);
  const rename = make("input", { type: "text", ariaLabel: `The ${noun}’s name`, spellcheck: false });
  rename.onchange = () => {
    const { path } = placed.entry;
    unfolded.add(String(path.with(-1, rename.value.trim())));
    change(`renaming ${name()}`, { kind: "rename", path, name: rename.value });
  };
  const moveUp = (/** @type {Outline | undefined} */ entry) => entry && change(`moving ${name()}`, { kind: "move_up", path: entry.path });
  const [up, down] = [button("Move up", () => moveUp(placed.entry)), button("Move down", () => moveUp(placed.next))];
  const remove = button("Remove", () => change(`removing ${name()}`, { kind: "remove", path: placed.entry.path }));
  const isOn = make("input", { type: "checkbox" });
  isOn.setAttribute("role", "switch");
  isOn.onchange = () => change(`switching ${name()}`, { kind: "put", path: [...placed.entry.path, "off"], value: String(!isOn.checked) });
  const [summary, about, controls] = [make("summary"), make("small"), quick?.()];
  const details = make("details", {}, summary);
  /** Built when it is first unfolded. @type {Component<Outline>[]} */
  let parts = [];
  const showParts = () => {
    if (details.open && parts.length === 0) {
      const inner = ["rule", "move"].includes(heading) ? [entryList({ heading: `${heading}.option`, noun: "option" })] : [];
      parts = [body?.() ?? fields(heading), ...inner];
      details.append(labelled("name", rename), ...parts.map(({ element }) => element), make("p", { className: "tools" }, up, down, remove));
    }
    parts.forEach((part) => part.show(placed.entry));
  };
  summary.onclick = () => unfolded[details.open ? "delete" : "add"](String(placed.entry.path));
  details.ontoggle = showParts;
  const canBeOff = vocabulary.sections[heading]?.some((key) => key.name === "off");
  return {
    element: make("div", { className: "entry" }, details, controls?.element ?? (canBeOff ? isOn : ""), about),
    show(latest) {
      placed = latest;
      const { path, values, is_inherited } = placed.entry;
      [summary.textContent, isOn.ariaLabel, isOn.checked] = [name(), `${name()} is on`, values.off !== "true"];
      about.replaceChildren(values.assumed ? make("b", {}, "Assumed. ") : "", values.about ?? values.assumed ?? "");
      [up.disabled, down.disabled, remove.disabled] = [placed.isFirst, !placed.next, is_inherited];
      remove.title = is_inherited ? "It comes from a file that this one extends." : "";
      details.open = unfolded.has(String(path));
      showValue(rename, name());
      controls?.show(placed.entry);
      showParts();
    },
  };
}

/** It is shown the entry that holds the list. A new entry comes unfolded. @param {ListKind} kind @returns {Component<Outline>} */
export function entryList(kind) {
  const [key, list] = [kind.heading.split(".").at(-1) ?? "", make("div")];
  const showEntries = componentList(list, () => entryForm(kind));
  /** @type {Outline} */
  let parent;
  let lengthBeforeAdding = Infinity;
  const add = button(`Add ${/^[aeiou]/.test(kind.noun) ? "an" : "a"} ${kind.noun}`, () => {
    lengthBeforeAdding = list.childElementCount;
    change(`adding a new ${kind.noun}`, { kind: "add", path: [...parent.path, key] });
  });
  return {
    element: make("div", { className: `entries of-${key}` }, list, make("p", {}, add)),
    show(latest) {
      parent = latest;
      const entries = parent.lists[key] ?? [];
      const added = entries.length > lengthBeforeAdding ? entries.at(-1) : undefined;
      if (added) unfolded.add(String(added.path));
      showEntries(entries.map((entry, at) => ({ entry, next: entries[at + 1], isFirst: at === 0 })));
      if (!added) return;
      lengthBeforeAdding = Infinity;
      list.lastElementChild?.querySelector("input")?.select();
    },
  };
}
