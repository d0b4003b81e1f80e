// The scenario's files: the one thing that every control edits, with its history and its draft.
import { notify } from "studio/notices.js";

const MOST_UNDONE = 200;
/** Within this many milliseconds, more of one gesture is undone with the rest of it. */
const ONE_GESTURE = 1000;

/** @type {Version} */
let now = { main: "", files: {} };
/** What each file held when it was last opened or saved. @type {Texts} */
let saved = {};
/** @type {Version[]} */
const past = [];
/** @type {Version[]} */
const undone = [];
let last = { gesture: "", at: 0 };
let seed = 0;

/** Changes that the engine has yet to write into the files. @type {Change[]} */
export const waiting = [];

/** It sends "editing" when an edit is on its way, and "edited" when the files or their saved forms have changed. */
export const events = new EventTarget();
/** @param {"editing" | "edited"} type */
export const announce = (type) => events.dispatchEvent(new Event(type));

export const current = () => now;
export const forEngine = () => ({ ...now, seed });
export const savedFiles = () => ({ ...now.files, ...Object.fromEntries(Object.entries(saved).filter(([name]) => name in now.files)) });
export const editedFiles = () => Object.keys(now.files).filter((name) => now.files[name] !== saved[name]);
export const can = () => ({ undo: past.length > 0, redo: undone.length > 0 });

/** @param {Version} version @param {string} gesture */
export function commit(version, gesture = "") {
  if (JSON.stringify(version) !== JSON.stringify(now)) {
    const isNew = !gesture || gesture !== last.gesture || Date.now() - last.at > ONE_GESTURE;
    if (isNew && now.main && past.push(now) > MOST_UNDONE) past.shift();
    undone.length = 0;
    last = { gesture, at: Date.now() };
    now = version;
  }
  announce("edited");
}

/** @param {Version[]} from @param {Version[]} to */
function step(from, to) {
  const version = from.pop();
  if (!version) return;
  to.push(now);
  now = version;
  last.gesture = "";
  announce("edited");
}
export const undo = () => step(past, undone);
export const redo = () => step(undone, past);

/** The caller goes on to commit or to announce. @param {Texts} files */
export function markSaved(files) {
  saved = { ...saved, ...files };
}

/** @param {number} chosen */
export function setSeed(chosen) {
  seed = chosen;
  announce("edited");
}

/** @param {string} key @returns {Draft | null} */
export function draftAt(key) {
  try {
    return JSON.parse(localStorage.getItem(`sizeup ${key}`) ?? "null");
  } catch {
    return null;
  }
}

/** @param {Draft} draft */
export function restore({ main, files, saved, waiting: left }) {
  markSaved(saved);
  waiting.push(...left);
  commit({ main, files });
}

/** From now on, every edit is kept under each of these keys. @param {() => string[]} keys */
export function keepDrafts(keys) {
  let isKept = true;
  const keep = () => {
    try {
      const draft = JSON.stringify({ ...now, saved: savedFiles(), waiting });
      keys().forEach((key) => localStorage.setItem(`sizeup ${key}`, draft));
      isKept = true;
    } catch {
      if (isKept) notify("This browser cannot keep your edits across a reload, so save before you leave.");
      isKept = false;
    }
  };
  events.addEventListener("editing", keep);
  events.addEventListener("edited", keep);
  addEventListener("beforeunload", (event) => !isKept && editedFiles().length > 0 && event.preventDefault());
}
