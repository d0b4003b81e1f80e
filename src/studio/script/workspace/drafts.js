// Carrying over the drafts that earlier releases kept in `localStorage`, one for each file name or path.
import { writeOnce } from "studio/workspace/database.js";
import { creation } from "studio/workspace/game.js";
import { storedItems } from "studio/workspace/outbox.js";

const PREFIX = "sizeup ";
const LAST = "sizeup last game";

/**
 * @typedef {{ kind: "set", knob: string, value: string }
 *   | { kind: "switch", is_on: boolean, switch: { rule?: string, option?: string[], move?: string } }
 *   | { kind: "roster", side: Side, cells: string[][] }
 *   | { kind: "list", file: string }} DraftChange
 * @param {DraftChange} change @returns {Change}
 */
function converted(change) {
  switch (change.kind) {
    case "set":
      return change;
    case "list":
      return { kind: "put", path: ["sizes"], value: change.file };
    case "roster": {
      const width = change.cells[0].findLastIndex(Boolean) + 1;
      const line = (/** @type {string[]} */ row) => row.slice(0, width).map((cell) => `"${cell.replaceAll('"', '""')}"`).join("\t");
      return { kind: "paste", side: change.side, row: 0, column: 0, text: change.cells.map(line).join("\n") };
    }
    case "switch": {
      const { rule, option, move = "" } = change.switch;
      const path = option ? ["rule", option[0], "option", option[1]] : rule ? ["rule", rule] : ["move", move];
      return { kind: "put", path: [...path, "off"], value: String(!change.is_on) };
    }
  }
}

/** The drafts stay where they are, for any older copy of the page. The game that was open last comes last. */
export async function migrateDrafts() {
  const drafts = storedItems(PREFIX);
  const lastText = drafts.find(([key]) => key === LAST)?.[1];
  const distinct = drafts.filter(([key, text]) => key !== LAST || drafts.filter(([, other]) => other === text).length === 1);
  for (const [key, text] of distinct.sort(([, one], [, other]) => Number(one === lastText) - Number(other === lastText))) {
    try {
      const { main, files, saved, waiting } = JSON.parse(text);
      const isOfServer = key !== LAST && !key.startsWith(`${PREFIX}game `);
      const id = isOfServer ? `disk ${key.slice(PREFIX.length)}` : key;
      if (main) await writeOnce(key, creation({ id, main, files, saved, waiting: waiting.map(converted), isOnDisk: isOfServer }));
    } catch {
      // It is not a draft, or nothing can be stored. Then it is tried again next time.
    }
  }
}
