// The long work: Explain, Tune, Fit, Worth and the report, one at a time, with its progress and a way to stop.
import { button, byId, download, fill, inputById, make, showOptions } from "studio/dom.js";
import { ask, newestOnly } from "studio/engine/engine.js";
import { notify } from "studio/notices.js";
import { change, written } from "studio/workspace/changes.js";
import { current, events, forEngine } from "studio/workspace/game.js";

const [running, study] = [byId("running"), byId("study")];
const bar = /** @type {HTMLProgressElement} */ (byId("progress"));
const weighed = /** @type {HTMLSelectElement[]} */ ([byId("worth-a"), byId("worth-b")]);
const newWork = newestOnly();
/** The version that is being studied, or was. */
let studied = current();

function stop() {
  running.hidden = true;
  return newWork();
}

/**
 * @template {"explain" | "tune" | "fit" | "worth" | "report"} K
 * @param {K} kind @param {string} doing
 */
async function run(kind, doing) {
  await written();
  const signal = stop();
  studied = current();
  running.hidden = false;
  byId("doing").textContent = doing;
  bar.removeAttribute("value");
  const vary = inputById("vary").value.split(";").map((knob) => knob.trim()).filter(Boolean);
  // What is left at the end is not counted.
  const onProgress = (/** @type {number} */ percent) => (percent < 100 ? (bar.value = percent) : bar.removeAttribute("value"));
  const [a, b] = weighed.map(({ value }) => value);
  const question = /** @type {Question} */ ({ ask: kind, project: forEngine(), vary, record: inputById("record").value, names: a && b ? [a, b] : null });
  const reply = /** @type {Reply<Extract<Answer, { ask: K }>["answer"]>} */ (await ask(question, { signal, onProgress }));
  if (!signal.aborted) running.hidden = true;
  return reply;
}

/** @param {"explain" | "tune" | "fit" | "worth"} kind @param {string} doing */
async function runStudy(kind, doing) {
  const { answer, error } = await run(kind, doing);
  if (!answer && !error) return;
  fill(study, answer?.html ?? "");
  if (error) study.append(make("pre", { className: "bad" }, error.text.replace(/`--vary ([^`]*)`/g, "`$1` among the knobs to tune")));
  const offers = answer?.offers.map(({ label, is_met, changes }) =>
    make("li", {}, button("Apply", () => change("a tuned answer", ...changes)), ` ${label}${is_met ? "" : " (it misses)"}`),
  );
  if (offers?.length) study.firstElementChild?.after(make("ul", { className: "offers" }, ...offers));
  study.firstElementChild?.scrollIntoView({ block: "center" });
}

async function downloadReport() {
  const { answer, error } = await run("report", "Writing the report");
  if (answer) download(`${studied.main.replace(/\.toml$/i, "")}-report.html`, answer);
  if (error) notify(error.summary);
}

/** @param {Form} form */
export function showWorthChoices({ rows, outline }) {
  const teams = ["teams", "rivals"].flatMap((key) => outline.lists[key] ?? []).map(({ path }) => path[1]);
  weighed.forEach((select) => showOptions(select, ["", ...new Set([...teams, ...rows])], "each"));
}

export function startStudies() {
  byId("explain").onclick = () => runStudy("explain", "Explaining");
  byId("tune").onclick = () => runStudy("tune", "Tuning");
  byId("fit").onclick = () => runStudy("fit", "Fitting");
  byId("worth").onclick = () => runStudy("worth", "Weighing");
  byId("report").onclick = downloadReport;
  byId("stop").onclick = stop;
  events.addEventListener("opened", stop);
  events.addEventListener("edited", () => {
    study.classList.toggle("old", current().files !== studied.files);
    if (current().files === studied.files || running.hidden) return;
    stop();
    notify(`${byId("doing").textContent} was stopped by your edit.`);
  });
}
