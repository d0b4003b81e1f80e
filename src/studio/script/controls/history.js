// The game's earlier versions, each of which can be restored or pinned.
import { button, byId, make } from "studio/dom.js";
import { written } from "studio/workspace/changes.js";
import { readHistory } from "studio/workspace/database.js";
import { commit, current, describe, events, replace } from "studio/workspace/game.js";
import { outbox } from "studio/workspace/outbox.js";
import { patched } from "studio/workspace/texts.js";

const PAGE = 100;
let shown = PAGE;

/** @param {Texts} files @param {string} label */
export function pin(files, label) {
  describe({ pinnedLabel: label });
  replace({ pinned: files });
}

/** @param {number} time */
const moment = (time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "medium" });

/** @param {Version} version @param {Texts} files */
function row({ time, label }, files) {
  const restore = button("Restore", () => written().then(() => commit({ files }, "a restore")));
  const compare = button("Pin", () => pin(files, `before ${label}`));
  return make("li", {}, make("span", {}, `Before ${label}`, make("small", {}, moment(time))), restore, compare);
}

async function showHistory() {
  if (byId("history").hidden) return;
  const { id } = current();
  let { files, versions } = await readHistory(id).catch(() => ({ files: {}, versions: [] }));
  if (id !== current().id) return;
  byId("versions").replaceChildren(...versions.slice(0, shown).map((version) => row(version, (files = patched(files, version.before)))));
  byId("older").hidden = versions.length <= shown;
}

export function startHistory() {
  byId("pin").onclick = () => written().then(() => pin(current().files, moment(Date.now())));
  byId("older").onclick = () => ((shown += PAGE), showHistory());
  byId("history-tab").addEventListener("click", showHistory);
  events.addEventListener("opened", () => (byId("versions").replaceChildren(), showHistory()));
  ["stored", "behind"].forEach((type) => outbox.addEventListener(type, showHistory));
}
