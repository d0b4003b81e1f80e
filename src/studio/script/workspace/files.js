// With no server: opening the user's files, and a download in place of saving.
import { confirmDraft } from "studio/controls/draft.js";
import { button, byId, download, inputById, make } from "studio/dom.js";
import { ask } from "studio/engine/engine.js";
import { MOST_BYTES, fromBase64, toBase64 } from "studio/engine/packing.js";
import { notify } from "studio/notices.js";
import { written } from "studio/workspace/changes.js";
import { commit, createGame, current, describe, forEngine, openGame, replace } from "studio/workspace/game.js";

/** The files of a folder that may belong to a game. */
const OF_A_GAME = /(^|\/)[^./][^/]*\.(toml|csv|tsv|json|txt|map|xlsx|xlsm|ods)$/i;

/** @param {File[]} files @returns {Promise<EncodedFile[]>} */
async function encoded(files) {
  if (files.reduce((sum, file) => sum + file.size, 0) > MOST_BYTES) throw new Error(`the files are past the limit of ${MOST_BYTES >> 20} MB`);
  return Promise.all(files.map(async (file) => ({ path: file.webkitRelativePath || file.name, base64: await toBase64(file) })));
}

/** @param {Error} error */
const reportFailure = (error) => notify(`Nothing was opened: ${error.message}.`);

/** It always makes a new game. @param {File[]} picked */
export const openFiles = (picked) => encoded(picked).then((files) => openEncoded(files, null)).catch(reportFailure);

/** @param {EncodedFile[]} files @param {string | null} main */
async function openEncoded(files, main) {
  /** @param {string[]} columns */
  async function opened(columns) {
    const { answer, error } = await ask({ ask: "open", files, main, columns });
    if (!answer) throw new Error(error?.summary);
    return answer;
  }
  const first = await opened([]);
  const accepted = first.draft ? await confirmDraft(first, opened) : first;
  if (!accepted) return;
  const { choices, draft, ...game } = accepted;
  const dialog = /** @type {HTMLDialogElement} */ (byId("choose"));
  if (choices.length > 0) {
    const choice = (/** @type {string} */ path) => button(path, () => (dialog.close(), openEncoded(files, path).catch(reportFailure)));
    byId("choices").replaceChildren(...choices.map((path) => make("li", {}, choice(path))));
    return dialog.showModal();
  }
  await written();
  await openGame(createGame({ ...game, isOnDisk: !draft }));
  if (draft) notify("This is a draft. Check each line marked GUESS in its text, and then write your game’s own rules.");
}

/** Files that the open game lacks, or else a new roster for it. @param {File[]} picked */
export async function addFiles(picked) {
  try {
    const files = await encoded(picked);
    await written();
    const { answer, error } = await ask({ ask: "add_files", project: forEngine(), files });
    if (!answer) throw new Error(error?.summary);
    commit({ files: answer.files, originals: { ...current().originals, ...answer.originals } }, `adding ${picked[0].name}`);
  } catch (error) {
    reportFailure(/** @type {Error} */ (error));
  }
}

export function startFiles() {
  /** @type {Record<string, (files: File[]) => unknown>} */
  const pickers = { files: openFiles, folder: (files) => openFiles(files.filter((file) => OF_A_GAME.test(file.name))), added: addFiles };
  for (const [id, take] of Object.entries(pickers)) {
    const input = inputById(id);
    input.onchange = async () => {
      await take([...(input.files ?? [])]);
      input.value = "";
    };
    document.querySelectorAll(`[data-picks="${id}"]`).forEach((opener) => opener.addEventListener("click", () => input.click()));
  }
}

export const revert = () => commit({ files: current().saved }, "a revert");

export async function save() {
  const { id, files, originals } = current();
  const { answer, error } = await ask({ ask: "download", project: forEngine(), originals });
  if (!answer) return notify(`Nothing was saved: ${error?.summary}`);
  download(answer.path, fromBase64(answer.base64));
  if (current().id !== id) return;
  replace({ saved: files });
  describe({ isOnDisk: true });
}
