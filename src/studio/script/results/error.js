// The scenario's error, with a button for each way to fix it.
import { standalone } from "studio/assets.js";
import { goToError, markError } from "studio/controls/text.js";
import { button, byId, make } from "studio/dom.js";
import { change } from "studio/workspace/changes.js";
import { commit, current } from "studio/workspace/game.js";

/** @param {string} name */
function waysToAdd(name) {
  const example = standalone?.examples.slice(1).find(({ files }) => name in files);
  const useExample = () => commit({ files: { ...example?.files, ...current().files } }, `adding ${name}`);
  return [button(`Add ${name}…`, () => byId("added").click()), ...(example ? [button("Use the example of that name", useExample)] : [])];
}

/** The last good picture stays. @param {Problem | null | undefined} error */
export function showError(error) {
  markError(error ?? undefined);
  if (!error) return byId("error").replaceChildren();
  const actions = [
    ...error.fixes.map((fix) => button(fix.label, () => change("a fix", fix.change))),
    ...(error.missing_file && standalone ? waysToAdd(error.missing_file) : []),
    error.line ? button(`Go to line ${error.line}`, goToError) : "",
    byId("verdict").textContent ? "The picture below is old: it is from before this edit." : "",
  ];
  byId("error").replaceChildren(make("pre", {}, error.text), make("p", { className: "tools" }, ...actions));
  byId("results").dataset.figures = "old";
}
