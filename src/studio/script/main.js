// Starts each part of the page, and gives the bar at the top its work.
import { standalone } from "studio/assets.js";
import { startHistory } from "studio/controls/history.js";
import { startText } from "studio/controls/text.js";
import { asTabs, byId, finishTyping, inputById, isTyping } from "studio/dom.js";
import { notify } from "studio/notices.js";
import { startOdds } from "studio/results/odds.js";
import { startPairing } from "studio/results/pairing.js";
import { startPicture } from "studio/results/picture.js";
import { startPinned } from "studio/results/pinned.js";
import { startStudies } from "studio/results/studies.js";
import { isWriting, unwritten, written } from "studio/workspace/changes.js";
import * as disk from "studio/workspace/disk.js";
import { migrateDrafts } from "studio/workspace/drafts.js";
import * as files from "studio/workspace/files.js";
import { announce, can, current, describe, events, isEdited, nameOf, redo, sessions, undo } from "studio/workspace/game.js";
import * as library from "studio/workspace/library.js";
import { outbox, startOutbox } from "studio/workspace/outbox.js";

const { save, revert } = standalone ? files : disk;

/** Each waits for what is on its way into the text. @type {Record<string, () => unknown>} */
const ACTIONS = { undo, redo, save, revert };
/** @type {Record<string, string>} */
const KEYS = { z: "undo", "shift z": "redo", y: "redo", s: "save" };

/** @param {KeyboardEvent} event */
function onShortcut(event) {
  const action = (event.ctrlKey || event.metaKey) && !event.altKey && KEYS[(event.shiftKey ? "shift " : "") + event.key.toLowerCase()];
  // A box that is no part of the scenario, or is still being typed in, has the browser's own undo.
  const hasOwnUndo = isTyping() || (event.target instanceof HTMLInputElement && event.target.closest("#results"));
  if (!action || !current().id || (action !== "save" && hasOwnUndo)) return;
  event.preventDefault();
  finishTyping();
  written().then(ACTIONS[action]);
}

const unsavedGames = () => [...sessions.values()].map(({ game }) => game).filter((game) => isEdited(game) || !game.isOnDisk);

function showStatus() {
  const game = current();
  document.body.dataset.screen = game.id || !standalone ? "game" : "home";
  byId("title").textContent = nameOf(game) || "sizeup studio";
  document.title = game.id ? `${nameOf(game)}: sizeup studio` : "sizeup studio";
  inputById("seed").valueAsNumber = game.seed ?? 0;
  Object.entries(can()).forEach(([id, isPossible]) => (byId(id).ariaDisabled = String(!isPossible)));
  byId("state").textContent = isEdited() || isWriting() || game.waiting?.length ? "Not saved" : game.isOnDisk ? "Saved" : "No edits";
  const atRisk = outbox.hasFailed() ? unsavedGames().map((each) => `“${nameOf(each)}”`) : [];
  byId("at-risk").textContent = atRisk.length > 0 ? `This browser cannot store your work. Save ${atRisk.join(" and ")} before you leave this page.` : "";
}

function setSeed() {
  describe({ seed: Math.min(Math.abs(Math.trunc(inputById("seed").valueAsNumber || 0)), Number.MAX_SAFE_INTEGER) });
  announce("edited");
}

/** On a narrow screen, the rarer buttons fold away. @param {boolean} isOpen */
const showMenu = (isOpen) => void (byId("menu").ariaExpanded = String(isOpen));

document.body.classList.toggle("standalone", standalone !== null);
asTabs(byId("tabs"));
Object.entries(ACTIONS).forEach(([id, act]) => (byId(id).onclick = () => written().then(act)));
byId("menu").onclick = () => showMenu(byId("menu").ariaExpanded !== "true");
byId("more").onclick = () => showMenu(false);
inputById("seed").onchange = setSeed;
addEventListener("keydown", onShortcut);
events.addEventListener("opened", () => current().id && notify(""));
events.addEventListener("status", showStatus);
outbox.addEventListener("stored", showStatus);
[startText, startHistory, startPairing, startPinned, startPicture, startStudies, startOdds].forEach((start) => start());
await migrateDrafts();
await startOutbox(() => (finishTyping(), unwritten()), () => unsavedGames().length > 0);
await (standalone ? library : disk).start();
