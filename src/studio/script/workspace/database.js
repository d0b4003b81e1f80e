// The games, in IndexedDB. A write keeps whatever it replaces, in the same transaction, so no tab can lose another's work.
import { isEmpty, merged } from "studio/workspace/texts.js";

/** Within this many milliseconds, more of one gesture makes no further version. */
export const ONE_GESTURE = 1000;

/** @type {Layer[]} */
export const LAYERS = ["files", "saved", "originals", "pinned"];

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const result = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

/** @type {Promise<IDBDatabase> | undefined} */
let connection;

async function connect() {
  const opening = indexedDB.open("sizeup", 1);
  opening.onupgradeneeded = () => {
    opening.result.createObjectStore("games", { keyPath: "id" });
    opening.result.createObjectStore("texts", { keyPath: ["game", "layer", "name"] });
    opening.result.createObjectStore("versions", { keyPath: "id", autoIncrement: true }).createIndex("game", "game");
    opening.result.createObjectStore("migrated");
  };
  return result(opening);
}

/**
 * It resolves once all is stored.
 * @template T
 * @param {IDBTransactionMode} mode @param {(stores: Record<string, IDBObjectStore>) => Promise<T>} work
 */
async function transact(mode, work) {
  try {
    const database = await (connection ??= connect());
    const names = [...database.objectStoreNames];
    const transaction = database.transaction(names, mode);
    const ended = new Promise((resolve, reject) => Object.assign(transaction, { oncomplete: resolve, onabort: () => reject(transaction.error) }));
    const working = work(Object.fromEntries(names.map((name) => [name, transaction.objectStore(name)])));
    working.catch(() => transaction.error ?? transaction.abort());
    return (await Promise.all([working, ended]))[0];
  } catch (error) {
    connection = undefined;
    throw error;
  }
}

/** @param {string} id */
const textsOf = (id) => IDBKeyRange.bound([id], [id, []]);

/** @returns {Promise<GameInfo[]>} */
export const allGames = () => transact("readonly", ({ games }) => result(games.getAll()));

/** @param {Record<string, IDBObjectStore>} stores @param {string} id @returns {Promise<Game | undefined>} */
async function gameIn({ games, texts }, id) {
  const [info, all] = await Promise.all([result(games.get(id)), result(texts.getAll(textsOf(id)))]);
  const layer = (/** @type {Layer} */ wanted) => Object.fromEntries(all.filter(({ layer }) => layer === wanted).map(({ name, text }) => [name, text]));
  return info && { ...info, ...Object.fromEntries(LAYERS.map((name) => [name, layer(name)])) };
}

/** @param {string} id */
export const readGame = (id) => transact("readonly", (stores) => gameIn(stores, id));

/** The files as they are stored, and the versions before them, newest first. @param {string} id */
export const readHistory = (id) =>
  transact("readonly", async (stores) => {
    /** @type {Version[]} */
    const versions = await result(stores.versions.index("game").getAll(id));
    return { files: (await gameIn(stores, id))?.files ?? {}, versions: versions.reverse() };
  });

/** Says whether another tab had changed one of the files first. @param {Update} update */
export const write = (update) => transact("readwrite", (stores) => writeIn(stores, update));

/** @param {Record<string, IDBObjectStore>} stores @param {Update} update */
async function writeIn({ games, texts, versions }, { id, info, base = {}, waiting = [], label = "", gesture = "", ...layers }) {
  /** @type {GameInfo | undefined} */
  const old = await result(games.get(id));
  if (!old && !info?.main) return false;
  /** @type {Patch} */
  const before = {};
  let wasBehind = false;
  for (const layer of LAYERS) {
    for (let [name, text] of Object.entries(layers[layer] ?? {})) {
      if (layer === "files") {
        const stored = (await result(texts.get([id, layer, name])))?.text ?? null;
        if (stored === text) continue;
        wasBehind ||= stored !== (base[name] ?? null);
        [before[name], text] = [stored, merged(base[name] ?? null, stored, text)];
      }
      if (text === null) texts.delete([id, layer, name]);
      else texts.put({ game: id, layer, name, text });
    }
  }
  const edit = { time: Date.now(), gesture: gesture && `${gesture} ${Object.keys(before)}` };
  const goesOn = edit.gesture && !wasBehind && edit.gesture === old?.lastEdit?.gesture && edit.time - old.lastEdit.time < ONE_GESTURE;
  if (old && !isEmpty(before) && !goesOn) versions.add({ game: id, time: edit.time, label, before });
  games.put({ ...old, ...info, id, waiting: [...(old?.waiting ?? []), ...waiting], ...(isEmpty(before) ? {} : { lastEdit: edit }) });
  return wasBehind;
}

/** Each key is carried over only once, whatever becomes of its game. @param {string} key @param {Update} update */
export const writeOnce = (key, update) =>
  transact("readwrite", async (stores) => {
    if (await result(stores.migrated.get(key))) return;
    stores.migrated.put(true, key);
    await writeIn(stores, update);
  });

/** Only one tab gets them. @param {string} id */
export const takeWaiting = (id) =>
  transact("readwrite", async ({ games }) => {
    /** @type {GameInfo | undefined} */
    const info = await result(games.get(id));
    if (info?.waiting?.length) games.put({ ...info, waiting: [] });
    return info?.waiting ?? [];
  });

/** @param {string} id */
export const deleteGame = (id) =>
  transact("readwrite", async ({ games, texts, versions }) => {
    games.delete(id);
    texts.delete(textsOf(id));
    (await result(versions.index("game").getAllKeys(id))).forEach((key) => versions.delete(key));
  });
