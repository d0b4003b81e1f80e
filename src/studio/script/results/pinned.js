// The pinned version's matrix, beside the present one.
import { pin } from "studio/controls/history.js";
import { byId, fill } from "studio/dom.js";
import { ask } from "studio/engine/engine.js";
import { current, events, forEngine } from "studio/workspace/game.js";
import { isEmpty } from "studio/workspace/texts.js";

/** What is on show. @type {{ files: Texts, seed: number } | undefined} */
let shown;

/** @param {AbortSignal} signal */
export async function showPinned(signal) {
  const project = { ...forEngine(), files: current().pinned };
  if (isEmpty(project.files) || (shown?.files === project.files && shown.seed === project.seed)) return;
  const { answer, error } = await ask({ ask: "look", project, stage: "fine", saved: null }, { signal });
  if (signal.aborted) return;
  shown = project;
  byId("pinned-verdict").textContent = answer?.verdict ?? `That version cannot be played: ${error?.summary}`;
  fill(byId("pinned-matrix"), answer?.parts.matrix ?? "");
  byId("pinned-matrix").querySelectorAll("a").forEach((link) => link.replaceWith(...link.childNodes));
}

export function startPinned() {
  byId("unpin").onclick = () => pin({}, "");
  events.addEventListener("status", () => {
    const { pinned, pinnedLabel } = current();
    byId("pinned").hidden = byId("now").hidden = isEmpty(pinned);
    byId("pinned-label").textContent = `Pinned: ${pinnedLabel}`;
    byId("since").textContent = isEmpty(pinned) ? "Since the last save" : "Since the pinned version";
    if (pinned === shown?.files) return;
    shown = undefined;
    ["pinned-verdict", "pinned-matrix"].forEach((id) => byId(id).replaceChildren());
  });
}
