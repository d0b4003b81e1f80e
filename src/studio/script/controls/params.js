// A slider, a switch or a box for a param's value.
import { nameOfEntry } from "studio/controls/fields.js";
import { make, showValue } from "studio/dom.js";
import { change, slide } from "studio/workspace/changes.js";

/** @param {(name: string) => Control} controlOf @returns {Component<Outline>} */
export function paramControl(controlOf) {
  let knob = "";
  const set = (/** @type {string} */ value) => change(`a change of ${knob}`, { kind: "set", knob, value });
  const box = make("input", { type: "text", spellcheck: false, onchange: () => set(box.value.trim() || controlOf(knob).value) });
  const isOn = make("input", { type: "checkbox", onchange: () => set(String(isOn.checked)) });
  const slider = make("input", { type: "range", oninput: () => slide(knob, (box.value = slider.value)) });
  const element = make("span", {}, slider, box, isOn);
  isOn.setAttribute("role", "switch");
  return {
    element,
    show(entry) {
      knob = nameOfEntry(entry);
      const { kind, value, slider: reach } = controlOf(knob);
      element.className = `param ${kind}`;
      [slider.hidden, box.hidden, isOn.hidden, box.disabled] = [kind !== "slider", kind === "switch", kind !== "switch", kind === "across"];
      [slider.ariaLabel, box.ariaLabel, isOn.ariaLabel] = [knob, `The value of ${knob}`, knob];
      [isOn.checked, box.title] = [value === "true", kind === "across" ? "Every one of these values is played." : ""];
      showValue(box, value);
      // Its ends stay put while it is held.
      const isHeld = slider === document.activeElement && Number(value) >= Number(slider.min) && Number(value) <= Number(slider.max);
      if (reach && !isHeld) [slider.min, slider.max, slider.step] = reach.map(String);
      slider.value = value;
    },
  };
}
