// Keeping the picture up with the text: a preview at once, and then ever closer looks.
import { clearForm, showForm } from "studio/controls/form.js";
import { byId, fill, make } from "studio/dom.js";
import { ask, newestOnly } from "studio/engine/engine.js";
import { showError } from "studio/results/error.js";
import { openChosen, showMatrix } from "studio/results/pairing.js";
import { showPinned } from "studio/results/pinned.js";
import { showWorthChoices } from "studio/results/studies.js";
import { isWriting } from "studio/workspace/changes.js";
import { current, describe, events, forEngine, isEdited } from "studio/workspace/game.js";
import { isEmpty } from "studio/workspace/texts.js";

/** A preview this young is let finish, or a slider that never rests would never be followed. In milliseconds. */
const PATIENCE = 300;
/** The closer looks wait this long, in case another edit is coming. */
const REST = 150;

const results = byId("results");
const newWork = newestOnly();
/** While a preview is awaited: when it began, and whether the text has changed since. @type {{ began: number, isBehind: boolean } | null} */
let preview = null;

/** Nothing of one game is left on show for the next. */
function clear() {
  newWork();
  preview = null;
  results.querySelectorAll("#verdict, #method, #matrix, #pairing, #moved, #findings, #warnings, #study, #details").forEach((part) => part.replaceChildren());
  byId("key").hidden = true;
  showError(undefined);
  clearForm();
}

/** @param {Picture} picture */
function show({ verdict, tone, method, is_rough, has_duel, parts: { matrix, ...parts }, warnings }) {
  Object.assign(byId("verdict"), { textContent: verdict, className: `verdict ${tone}` });
  byId("method").textContent = method;
  byId("key").hidden = !has_duel;
  results.dataset.figures = is_rough ? "rough" : "good";
  showMatrix(matrix);
  Object.entries(parts).forEach(([id, html]) => fill(byId(id), html));
  if (warnings) byId("warnings").replaceChildren(...warnings.map((warning) => make("pre", {}, warning)));
  showError(undefined);
}

/** @param {string} doing */
function showWork(doing) {
  byId("working").textContent = doing;
  results.ariaBusy = String(doing !== "");
}

async function look() {
  const [signal, project, mine] = [newWork(), forEngine(), { began: Date.now(), isBehind: false }];
  preview = mine;
  showWork("Working…");
  results.querySelectorAll("#moved, #details, #pairing").forEach((part) => part.classList.add("old"));
  const { answer, error = answer?.error, isLost } = await ask({ ask: "preview", project }, { signal });
  if (signal.aborted) return;
  preview = null;
  if (answer?.picture) show(answer.picture);
  if (mine.isBehind) return look();
  if (isWriting()) return;
  if (!isLost) showForm(answer?.form);
  if (answer) showWorthChoices(answer.form);
  if (answer && answer.form.title !== current().title) describe({ title: answer.form.title });
  if (error) showError(error);
  else await refine(project, signal);
  if (!signal.aborted) showWork("");
}

const comparedWith = () => (!isEmpty(current().pinned) ? current().pinned : isEdited() ? current().saved : null);

/** @param {Project} project @param {AbortSignal} signal */
async function refine(project, signal) {
  await new Promise((resolve) => setTimeout(resolve, REST));
  for (const [stage, doing] of /** @type {const} */ ([["fine", "Refining"], ["full", "Testing the findings"]])) {
    if (signal.aborted) return;
    showWork(`${doing}…`);
    const saved = stage === "fine" ? comparedWith() : null;
    const onProgress = (/** @type {number} */ percent) => showWork(`${doing}… ${percent < 100 ? `${percent}%` : ""}`);
    const { answer, error } = await ask({ ask: "look", project, stage, saved }, { signal, onProgress });
    if (signal.aborted) return;
    if (!answer) return showError(error);
    show(answer);
    if (stage !== "fine") return;
    openChosen();
    await showPinned(signal);
  }
}

export function startPicture() {
  events.addEventListener("opened", clear);
  events.addEventListener("editing", () => preview || newWork());
  events.addEventListener("edited", () => {
    const awaited = preview;
    if (!awaited) return look();
    if (!awaited.isBehind) setTimeout(() => preview === awaited && look(), awaited.began + PATIENCE - Date.now());
    awaited.isBehind = true;
  });
}
