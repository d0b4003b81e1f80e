// Updates on their way into the database, in order. One that fails stays here, and is tried again with the next.
import { write } from "studio/workspace/database.js";

const JOURNAL = "sizeup-journal-";
/** What `localStorage` can be trusted to take as the page closes, in characters. */
const MOST_JOURNALED = 1_000_000;

/** @type {Update[]} */
const queue = [];
const channel = new BroadcastChannel("sizeup");
let sending = Promise.resolve();
let hasFailed = false;

/** It sends "stored" after each attempt, and "behind" when the database may hold changes that this tab has not seen. */
export const outbox = Object.assign(new EventTarget(), { isEmpty: () => queue.length === 0, hasFailed: () => hasFailed });

export const randomId = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** With no updates, it only waits for those before. @param {Update[]} updates */
export function store(...updates) {
  queue.push(...updates);
  return (sending = sending.then(sendAll));
}

async function sendAll() {
  if (queue.length === 0) return;
  let isBehind = false;
  try {
    for (; queue.length > 0; queue.shift()) isBehind = (await write(queue[0])) || isBehind;
    hasFailed = false;
  } catch {
    hasFailed = true;
  }
  channel.postMessage("");
  outbox.dispatchEvent(new Event("stored"));
  if (isBehind) outbox.dispatchEvent(new Event("behind"));
}

/**
 * A closing page cannot wait for the database, so it leaves what is unwritten in `localStorage` for the next.
 * @param {() => Update[]} lastUpdates @param {() => boolean} isUnsaved
 */
export async function startOutbox(lastUpdates, isUnsaved) {
  channel.onmessage = () => outbox.dispatchEvent(new Event("behind"));
  addEventListener("focus", () => outbox.dispatchEvent(new Event("behind")));
  addEventListener("beforeunload", (event) => (hasFailed ? isUnsaved() : JSON.stringify(queue).length > MOST_JOURNALED) && event.preventDefault());
  addEventListener("pagehide", () => {
    queue.push(...lastUpdates());
    if (queue.length > 0 && !hasFailed) localStorage.setItem(JOURNAL + Date.now() + randomId(), JSON.stringify(queue));
  });
  for (const [key, text] of storedItems(JOURNAL)) {
    await store(...JSON.parse(text));
    if (!hasFailed) localStorage.removeItem(key);
  }
}

/** None if the browser forbids storage. @param {string} prefix @returns {[key: string, text: string][]} */
export function storedItems(prefix) {
  try {
    return Object.entries(localStorage).filter(([key]) => key.startsWith(prefix)).sort();
  } catch {
    return [];
  }
}
