// With a server: the game is the scenario that it was started with. The page follows the disk, and Save writes it.
import { post } from "studio/engine/served.js";
import { notify } from "studio/notices.js";
import { resume } from "studio/workspace/changes.js";
import { commit, createGame, current, isEdited, loadGame, openGame, replace, undo } from "studio/workspace/game.js";
import { difference, isEmpty, patched } from "studio/workspace/texts.js";

/** In milliseconds. */
const POLL = 1000;

let [stamp, turn] = ["", Promise.resolve()];

/** One at a time, so that what was read before a save is never taken for a change after it. @param {() => Promise<void>} work */
const inTurn = (work) => (turn = turn.then(work));

async function read() {
  /** @type {Reply<{ main: string, files: Texts, path: string, stamp: string }>} */
  const { answer, error } = await post("open", {});
  if (error) notify(error.summary);
  stamp = answer?.stamp ?? stamp;
  return answer;
}

/** Takes each file from the disk unless it has been edited here too, and names those that have. @param {Texts} disk */
function follow(disk) {
  const { files, saved } = current();
  const changed = Object.entries(difference(saved, disk));
  const isFree = (/** @type {[string, string | null]} */ [name, text]) => files[name] === saved[name] || files[name] === text;
  const taken = Object.fromEntries(changed.filter(isFree));
  if (!isEmpty(taken)) replace({ files: patched(files, taken), saved: patched(saved, taken) }, "a change on disk");
  return changed.filter((file) => !isFree(file)).map(([name]) => name);
}

/** @param {string[]} names @param {string} start */
function reportConflicts(names, start = "") {
  if (names.length === 0) return;
  const text = `${start}${names.join(" and ")} changed on disk while you were editing it. The history keeps whichever version you give up.`;
  notify(text, { "Load from disk": revert, "Keep mine": () => revert().then(undo) });
}

async function poll() {
  const { answer, isLost, error } = await post("stamp", {});
  if (isLost && error) return notify(error.summary);
  const disk = answer === stamp ? undefined : await read();
  if (disk) reportConflicts(follow(disk.files));
  await resume();
  setTimeout(() => inTurn(poll), POLL);
}

export async function start() {
  const disk = await read();
  if (!disk) return;
  const id = `disk ${disk.path}`;
  if (!(await loadGame(id))) createGame({ id, main: disk.main, files: disk.files, isOnDisk: true });
  await openGame(id);
  const conflicts = follow(disk.files);
  if (isEdited()) notify("Your unsaved edits are back.", { "Load from disk instead": revert });
  reportConflicts(conflicts);
  await inTurn(poll);
}

/** Undo brings back only the files that were edited here. */
export const revert = () =>
  inTurn(async () => {
    const disk = await read();
    if (!disk) return;
    follow(disk.files);
    commit({ files: disk.files, saved: disk.files }, "a load from disk");
  });

export const save = () =>
  inTurn(async () => {
    const { files, saved } = current();
    const edited = patched({}, difference(saved, files));
    /** @type {Reply<{ changed_on_disk: string[] }>} */
    const { answer, error } = await post("save", { files: edited, saved: patched({}, difference(files, saved)) });
    if (!answer) return notify(`Nothing was saved: ${error?.summary}`);
    if (answer.changed_on_disk.length > 0) return reportConflicts(answer.changed_on_disk, "Nothing was saved: ");
    notify("");
    replace({ saved: { ...current().saved, ...edited } });
  });
