// A box for code. A clear text area lies over a coloured copy, under which a list of completions opens.
import { make, showValue } from "studio/dom.js";
import { wordsAt } from "studio/editor/completion.js";
import { pieces } from "studio/editor/highlight.js";

/** A longer text is shown plain. */
const MOST_COLOURED = 200_000;
let boxes = 0;

/** @param {string} ariaLabel @param {() => import("studio/editor/highlight.js").Language} languageOf */
export function codeBox(ariaLabel, languageOf) {
  const area = make("textarea", { ariaLabel, spellcheck: false, autocapitalize: "off", rows: 1 });
  const [copy, meaning] = [make("div", { className: "coloured", ariaHidden: "true" }), make("small", { className: "meaning" })];
  const list = make("ul", { className: "completions", id: `completions-${++boxes}`, hidden: true, ariaLabel: "Completions", tabIndex: -1 });
  const element = make("div", { className: "code" }, copy, area, list, meaning);
  const language = () => (area.value.length > MOST_COLOURED ? "plain" : languageOf());
  /** @type {import("studio/editor/completion.js").Completion[]} */
  let offered = [];
  let [chosen, drawn] = [0, /** @type {string | undefined} */ (undefined)];
  list.setAttribute("role", "listbox");
  area.setAttribute("aria-autocomplete", "list");
  area.setAttribute("aria-controls", list.id);

  function draw() {
    if (drawn === (drawn = area.value)) return;
    const lines = [make("div")];
    const isPlain = element.classList.toggle("plain", area.value.length > MOST_COLOURED);
    for (const { text, kind } of isPlain ? [] : pieces(area.value, language())) {
      text.split("\n").forEach((part, at) => {
        if (at > 0) lines.push(make("div"));
        if (part) lines[lines.length - 1].append(kind ? make("span", { className: `is-${kind}` }, part) : part);
      });
    }
    copy.replaceChildren(...lines);
  }

  /** @param {typeof offered} completions */
  function offer(completions, at = 0) {
    [offered, chosen, list.hidden] = [completions, at, completions.length === 0];
    const item = (/** @type {typeof offered[0]} */ completion, /** @type {number} */ place) => {
      const option = make("li", { id: `${list.id}-${place}`, ariaSelected: String(place === at) }, make("code", {}, completion.text), make("small", {}, completion.about));
      option.setAttribute("role", "option");
      option.onmousedown = (event) => (event.preventDefault(), accept(completion));
      return option;
    };
    list.replaceChildren(...completions.map(item));
    area.setAttribute("aria-activedescendant", list.children[at]?.id ?? "");
    const line = copy.children[area.value.slice(0, area.selectionStart).split("\n").length - 1];
    if (line instanceof HTMLElement) list.style.top = `${line.offsetTop + line.offsetHeight}px`;
    list.children[at]?.scrollIntoView({ block: "nearest" });
  }

  /** A word that is already whole gets no list, so that Enter starts a line. @param {boolean} isAsked */
  function complete(isAsked) {
    const { typed, words, followsDot } = wordsAt(area.value, area.selectionStart, language());
    const isWanted = isAsked || ((typed || followsDot) && words.every(({ text }) => text !== typed));
    offer(isWanted ? words.filter(({ text }) => text.toLowerCase().startsWith(typed.toLowerCase())) : []);
  }

  /** @param {typeof offered[0]} completion */
  function accept({ text, after = "" }) {
    const caret = area.selectionStart;
    const ending = area.value.slice(caret).trimStart().startsWith(after.trim()) ? "" : after;
    area.setRangeText(text + ending, caret - wordsAt(area.value, caret, language()).typed.length, caret, "end");
    area.dispatchEvent(new Event("input", { bubbles: true }));
  }

  function explain() {
    const end = area.selectionStart + (area.value.slice(area.selectionStart, area.selectionStart + 100).match(/^\w*/)?.[0].length ?? 0);
    const { typed, words } = wordsAt(area.value, end, language());
    const word = words.find(({ text }) => text === typed);
    meaning.textContent = word ? `${typed}: ${word.about}` : "";
  }

  area.addEventListener("input", (event) => {
    draw();
    if (event instanceof InputEvent && event.inputType === "insertText") complete(false);
    else offer([]);
  });
  area.onkeydown = (event) => {
    const step = (/** @type {number} */ by) => offer(offered, (chosen + by + offered.length) % offered.length);
    const take = () => accept(offered[chosen]);
    /** @type {Record<string, (() => void) | undefined>} */
    const keys = offered.length > 0 ? { ArrowDown: () => step(1), ArrowUp: () => step(-1), Enter: take, Tab: take, Escape: () => offer([]) } : {};
    const act = event.ctrlKey && event.key === " " ? () => complete(true) : keys[event.key];
    if (!act) return offer([]);
    event.preventDefault();
    act();
  };
  area.onkeyup = explain;
  area.onclick = () => (offer([]), explain());
  area.onblur = () => offer([]);

  return {
    element,
    area,
    /** The caret goes to the change, which after an undo is where the eye is. @param {string} text */
    show(text) {
      const old = area.value;
      showValue(area, text);
      let caret = 0;
      while (area.value !== old && caret < text.length && text[caret] === old[caret]) caret++;
      if (area.value !== old) area.selectionStart = area.selectionEnd = caret;
      draw();
    },
    /** @param {number | null} line */
    mark: (line) => [...copy.children].forEach((each, at) => each.classList.toggle("wrong", at + 1 === line)),
    /** @param {number} line */
    goTo(line) {
      area.selectionStart = area.selectionEnd = area.value.split("\n").slice(0, line - 1).reduce((sum, each) => sum + each.length + 1, 0);
      area.focus({ preventScroll: true });
      copy.children[line - 1]?.scrollIntoView({ block: "center" });
    },
  };
}
