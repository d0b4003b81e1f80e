// The box that answers any roll, which can read the scenario's params.
import { byId, inputById } from "studio/dom.js";
import { ask, newestOnly } from "studio/engine/engine.js";
import { events, forEngine } from "studio/workspace/game.js";

/** In milliseconds. */
const PAUSE = 120;
const newWork = newestOnly();

async function showOdds() {
  const [expression, signal] = [inputById("roll").value.trim(), newWork()];
  await new Promise((resolve) => setTimeout(resolve, PAUSE));
  if (signal.aborted) return;
  const { answer, error } = expression ? await ask({ ask: "odds", project: forEngine(), expression }, { signal }) : {};
  if (!signal.aborted) Object.assign(byId("chances"), { textContent: answer ?? error?.text ?? "", hidden: !answer && !error });
}

export function startOdds() {
  inputById("roll").oninput = showOdds;
  events.addEventListener("edited", showOdds);
}
