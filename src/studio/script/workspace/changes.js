// A control's change, on its way into the text. The engine writes it, so that comments and layout stay.
import { ask } from "studio/engine/engine.js";
import { notify } from "studio/notices.js";
import { takeWaiting } from "studio/workspace/database.js";
import { announce, commit, current, forEngine } from "studio/workspace/game.js";
import { store } from "studio/workspace/outbox.js";
import { difference } from "studio/workspace/texts.js";

/** Each group is undone together. @type {{ label: string, changes: Change[], gesture: string }[]} */
const queue = [];
/** @type {Promise<void> | null} */
let writing = null;

export const isWriting = () => queue.length > 0;

/** `label` completes "Before …" in the history. @param {string} label @param {Change[]} changes */
export const change = (label, ...changes) => enqueue({ label, changes, gesture: "" });

/** Of the places that a slider has passed, only the last is worth writing. @param {string} knob @param {string} value */
export function slide(knob, value) {
  if (queue.length > 1 && queue.at(-1)?.gesture === knob) queue.pop();
  return enqueue({ label: `a change of ${knob}`, changes: [{ kind: "set", knob, value }], gesture: knob });
}

/** @param {typeof queue[0]} group */
function enqueue(group) {
  notify("");
  queue.push(group);
  announce("editing", "status");
  return written();
}

/** Once every change is in the text, has been refused, or is stored for later. */
export const written = () => (writing ??= writeAll().finally(() => (writing = null)));

async function writeAll() {
  while (queue.length > 0) {
    const [before, { label, changes, gesture }] = [current(), queue[0]];
    const { answer = before.files, error, isLost } = await ask({ ask: "edit", project: forEngine(), changes });
    if (error) notify(isLost ? error.summary : `That change was not made: ${error.summary}.`);
    if (isLost) {
      current().waiting = [...(current().waiting ?? []), ...queue.flatMap((group) => group.changes)];
      store(...unwritten());
      return announce("status");
    }
    if (current().id !== before.id) store({ id: before.id, waiting: queue.splice(0).flatMap((group) => group.changes) });
    if (current().files !== before.files) continue;
    queue.shift();
    commit({ files: answer }, label, gesture);
    const parents = Object.keys(difference(before.files, answer)).filter((name) => name !== before.main && /\.toml$/i.test(name));
    if (parents.length > 0) notify(`This changed ${parents.join(" and ")} too. Other scenarios that extend it may need the same change.`);
  }
}

/** Gives up the changes that the engine has not written, so that they can be stored. @returns {Update[]} */
export const unwritten = () => queue.splice(0).map(({ changes }) => ({ id: current().id, waiting: changes }));

/** Makes the changes that were stored for later. */
export async function resume() {
  if (!current().waiting?.length) return;
  const changes = await takeWaiting(current().id).catch(() => current().waiting ?? []);
  current().waiting = [];
  await Promise.all(changes.map((each) => change("a change made while the studio was stopped", each)));
}
