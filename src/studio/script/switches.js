// A switch for each rule, option and move.
import { change } from "studio/changes.js";
import { byId, make, reshape } from "studio/dom.js";

/** @param {RuleSwitch} rule @param {number} at */
function control({ switch: which, label, about }, at) {
  const box = make("input", { type: "checkbox", role: "switch", id: `switch-${at}` });
  box.onchange = () => change({ kind: "switch", switch: which, is_on: box.checked });
  const note = about ? make("small", {}, about) : "";
  return make("div", { className: "param switch" }, make("label", { htmlFor: box.id }, label), box, note);
}

/** @param {RuleSwitch[]} switches */
export function showSwitches(switches) {
  const panel = byId("rules");
  reshape(panel, switches.map(({ label, about }) => [label, about]), () => switches.map(control));
  panel.querySelectorAll("input").forEach((box, at) => (box.checked = switches[at].is_on));
}
