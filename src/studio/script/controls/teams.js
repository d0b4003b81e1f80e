// A team's line-up: which rows, and how many of each. A series is a line-up of fights, with no counts.
import { nameOfEntry } from "studio/controls/fields.js";
import { button, componentList, make, showOptions, showValue } from "studio/dom.js";
import { change } from "studio/workspace/changes.js";

/** As TOML, whose strings are written as JSON's are. @param {[row: string, count: string]} member */
function written([row, count]) {
  return count.trim() ? `{ ${JSON.stringify(row)} = ${/^\d+$/.test(count.trim()) ? Number(count) : JSON.stringify(count)} }` : JSON.stringify(row);
}

/** @param {() => string[]} rows @param {"fighter" | "fight"} noun @returns {Component<Outline>} */
export function lineUp(rows, noun = "fighter") {
  /** @type {Outline} */
  let team;
  const put = (/** @type {Outline["members"]} */ members) =>
    change(`a change of ${nameOfEntry(team)}`, { kind: "put", path: team.path, value: `[${members.map(written).join(", ")}]` });
  const list = make("div");
  const showMembers = componentList(list, (/** @type {number} */ at) => {
    const onchange = () => put(team.members.with(at, [row.value, count.value]));
    const row = make("select", { ariaLabel: `Which is ${noun} ${at + 1}`, onchange });
    const count = make("input", { type: "text", size: 8, placeholder: "1", ariaLabel: `How many of fighter ${at + 1}`, onchange });
    return {
      element: make("p", { className: "tools" }, row, ...(noun === "fighter" ? ["×", count] : []), button("Drop", () => put(team.members.toSpliced(at, 1)))),
      show() {
        showOptions(row, [...new Set([...rows(), team.members[at][0]])]);
        row.value = team.members[at][0];
        showValue(count, team.members[at][1]);
      },
    };
  });
  return {
    element: make("div", {}, list, button(`Add a ${noun}`, () => put([...team.members, [rows()[0], ""]]))),
    show: (latest) => showMembers([...(team = latest).members.keys()]),
  };
}
