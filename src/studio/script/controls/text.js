// The tab with the text of each file.
import { byId, download, showOptions } from "studio/dom.js";
import { codeBox } from "studio/editor/code-box.js";
import { commit, current, events } from "studio/workspace/game.js";

const chooser = /** @type {HTMLSelectElement} */ (byId("file"));
const box = codeBox("The file’s text", () => (chooser.value === current().main || /\.toml$/i.test(chooser.value) ? "toml" : "plain"));
/** @type {Problem | undefined} */
let error;

function draw() {
  const { main, files } = current();
  showOptions(chooser, [main, ...Object.keys(files).filter((name) => name !== main && !/\.(xlsx|xlsm|ods)$/i.test(name))]);
  if (byId("text").hidden) return;
  box.show(files[chooser.value] ?? "");
  box.mark(error?.file === chooser.value ? error.line : null);
}

/** @param {Problem | undefined} found */
export function markError(found) {
  if (!found && !error) return;
  error = found;
  draw();
}

export function goToError() {
  chooser.value = error?.file ?? current().main;
  byId("text-tab").click();
  box.goTo(error?.line ?? 1);
}

/** One key at a time is one gesture. Whatever replaces more than that makes a version of its own. @param {Event} event */
function onInput(event) {
  const [{ files }, name, text] = [current(), chooser.value, box.area.value];
  const kind = event instanceof InputEvent ? event.inputType : "";
  const isOneKey = text.length - files[name].length === (kind.startsWith("delete") ? -1 : 1);
  commit({ files: { ...files, [name]: text } }, `${kind === "insertFromPaste" ? "a paste" : "typing"} in ${name}`, isOneKey ? `${kind} ${name}` : "");
}

export function startText() {
  box.area.id = "source";
  box.area.addEventListener("input", onInput);
  byId("text").append(box.element);
  chooser.onchange = draw;
  byId("download").onclick = () => download(chooser.value, current().files[chooser.value]);
  byId("text-tab").addEventListener("click", draw);
  events.addEventListener("edited", draw);
}
