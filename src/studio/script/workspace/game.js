// The game that is open: the one thing that every control edits, with its undo.
import { LAYERS, ONE_GESTURE, readGame } from "studio/workspace/database.js";
import { outbox, randomId, store } from "studio/workspace/outbox.js";
import { difference, isEmpty, merged, patched } from "studio/workspace/texts.js";

const MOST_UNDONE = 200;
const TAB = randomId();

/** @typedef {{ before: Patch, after: Patch }} Step */
/** @typedef {{ game: Game, past: Step[], undone: Step[] }} Session */

/** @type {Session} */
const NONE = { game: { id: "", main: "", title: "", files: {}, saved: {}, originals: {}, pinned: {} }, past: [], undone: [] };
/** Each game that this tab has had open. If the browser stores nothing, this is all that there is. @type {Map<string, Session>} */
export const sessions = new Map();
let open = NONE;
let last = { gesture: "", time: 0 };

/**
 * "opened": another game is open, or none. "editing": an edit is on its way. "edited": the picture is out of date.
 * "status": anything about the game may have changed.
 */
export const events = new EventTarget();
/** @param {("opened" | "editing" | "edited" | "status")[]} types */
export const announce = (...types) => types.forEach((type) => events.dispatchEvent(new Event(type)));

export const current = () => open.game;
/** @returns {Project} */
export const forEngine = () => ({ main: open.game.main, files: open.game.files, seed: open.game.seed ?? 0 });
export const isEdited = (game = open.game) => !isEmpty(difference(game.saved, game.files));
export const can = () => ({ undo: open.past.length > 0, redo: open.undone.length > 0 });
/** @param {GameInfo} game */
export const nameOf = (game) => game.name || game.title;

/** @param {Partial<Game> & Pick<Game, "main" | "files">} game @returns {Update} */
export function creation({ id = randomId(), files, saved = files, originals = {}, pinned = {}, waiting, ...info }) {
  return { id, info: { title: info.main, ...info }, files, saved, originals, pinned, waiting };
}

/** @param {Partial<Game> & Pick<Game, "main" | "files">} game */
export function createGame({ id = randomId(), ...game }) {
  sessions.set(id, { game: { ...NONE.game, id, title: game.main, saved: game.files, ...game }, past: [], undone: [] });
  store(creation({ id, ...game }));
  return id;
}

/** As it is stored, unless this tab knows better. @param {string} id */
export async function loadGame(id) {
  await store();
  const stored = await readGame(id).catch(() => undefined);
  return outbox.isEmpty() ? stored : (sessions.get(id)?.game ?? stored);
}

/** With no such game, none is open. @param {string} id */
export async function openGame(id) {
  const game = await loadGame(id);
  open = game && !game.isRemoved ? { past: [], undone: [], ...sessions.get(id), game } : NONE;
  if (open !== NONE) sessions.set(id, open);
  last.gesture = "";
  announce("opened", "status");
  if (open !== NONE) announce("edited");
  return open !== NONE;
}

/** Takes in what other tabs have done. */
async function catchUp() {
  const known = open.game;
  const stored = known.id ? await loadGame(known.id) : known;
  if (!outbox.isEmpty() || known.id !== open.game.id) return;
  if (known !== open.game) return catchUp();
  if (!stored || stored.isRemoved) return void openGame("");
  const changed = LAYERS.filter((layer) => !isEmpty(difference(known[layer], stored[layer])));
  open.game = { ...stored, ...Object.fromEntries(LAYERS.filter((layer) => !changed.includes(layer)).map((layer) => [layer, known[layer]])) };
  announce("status");
  if (changed.length > 0 || stored.seed !== known.seed) announce("edited");
}
outbox.addEventListener("behind", catchUp);

/** Changes a game's name, seed or the like. @param {Partial<GameInfo>} info */
export function describe(info, id = open.game.id) {
  const session = sessions.get(id);
  if (session) session.game = { ...session.game, ...info };
  announce("status");
  return store({ id, info });
}

/**
 * Replaces some layers of the open game. `label` names the edit in its history.
 * @param {Partial<Record<Layer, Texts>>} layers @param {string} label @param {string} gesture
 */
export function replace(layers, label = "", gesture = "") {
  const { game } = open;
  const changed = LAYERS.filter((layer) => layers[layer] && !isEmpty(difference(game[layer], layers[layer])));
  const patches = Object.fromEntries(changed.map((layer) => [layer, difference(game[layer], layers[layer] ?? {})]));
  const base = difference(layers.files ?? game.files, game.files);
  if (changed.length > 0) {
    open.game = { ...game, ...Object.fromEntries(changed.map((layer) => [layer, layers[layer]])) };
    store({ id: game.id, ...patches, base, label, gesture: gesture && `${TAB} ${gesture}` });
  }
  announce("status", "edited");
}

/** An edit that Undo takes back. @param {Partial<Record<Layer, Texts>> & { files: Texts }} layers @param {string} label */
export function commit(layers, label, gesture = "") {
  const step = { before: difference(layers.files, open.game.files), after: difference(open.game.files, layers.files) };
  if (!isEmpty(step.after)) {
    const earlier = gesture && gesture === last.gesture && Date.now() - last.time < ONE_GESTURE ? open.past.pop() : undefined;
    open.past = [...open.past.slice(-MOST_UNDONE), { before: { ...step.before, ...earlier?.before }, after: { ...earlier?.after, ...step.after } }];
    [open.undone, last] = [[], { gesture, time: Date.now() }];
  }
  replace(layers, label, gesture);
}

/** It touches only the files of that step, and keeps what has been done to other lines since. @param {Step[]} from @param {Step[]} to @param {string} label */
function takeBack(from, to, label) {
  const step = from.pop();
  if (!step) return;
  const { files } = open.game;
  to.push({ before: step.after, after: step.before });
  last.gesture = "";
  const patch = Object.entries(step.before).map(([name, text]) => [name, merged(step.after[name], files[name] ?? null, text)]);
  replace({ files: patched(files, Object.fromEntries(patch)) }, label);
}
export const undo = () => takeBack(open.past, open.undone, "an undo");
export const redo = () => takeBack(open.undone, open.past, "a redo");
