// Which words can stand at a place in a text, and what each means.
import { vocabulary } from "studio/assets.js";
import { keysUnder, pieces } from "studio/editor/highlight.js";

/** @typedef {{ text: string, about: string, after?: string }} Completion */

/** @type {Word[]} */
let ownWords = [];

/** @param {Word[]} words */
export const setOwnWords = (words) => void (ownWords = words);

/** @param {string} before @param {string} whole @returns {Completion[]} */
function inScript(before, whole) {
  const kinds = /\bfield\.$/.test(before) ? ["shared"] : /[^.]\.$/.test(before) ? ["member", "param"] : ["param", "table", "function", "keyword"];
  const words = kinds.flatMap((kind) => [...ownWords, ...vocabulary.words].filter((word) => word.kind === kind));
  const locals = kinds.includes("keyword") ? new Set([...whole.matchAll(/\b(?:let|for) +(\w+) +(?:=|in\b)/g)].map(([, name]) => name)) : [];
  return [...[...locals].map((text) => ({ text, about: "A name from let or for." })), ...words.map((word) => ({ ...word, after: word.kind === "function" ? "(" : "" }))];
}

/** @param {string} line @param {string} heading @returns {Completion[]} */
function inToml(line, heading) {
  const [, brackets, parent] = line.match(/^\s*(\[\[?)(?:(\w+)\.)?$/) ?? [];
  if (brackets) {
    const sections = keysUnder(parent ?? "").filter(({ input }) => input === (brackets === "[" ? "table" : "list"));
    return sections.map(({ name, about }) => ({ text: name, about, after: "]".repeat(brackets.length) }));
  }
  const isKey = heading === "params" ? /\{(.*,)?\s*$/.test(line) : /(^|[{,])\s*$/.test(line);
  return isKey ? keysUnder(heading).map(({ name, about }) => ({ text: name, about, after: " = " })) : [];
}

/**
 * The part of a word before the caret, and every word that could stand there.
 * @param {string} text @param {number} caret @param {import("studio/editor/highlight.js").Language} language
 */
export function wordsAt(text, caret, language) {
  const lineSoFar = text.slice(text.lastIndexOf("\n", caret - 1) + 1, caret);
  const typed = lineSoFar.slice(-100).match(/[\p{L}\p{N}_]*$/u)?.[0] ?? "";
  const line = lineSoFar.slice(0, lineSoFar.length - typed.length);
  const piece = [...pieces(text.slice(0, caret), language)].findLast(({ text }) => text !== "");
  const { kind = "", heading = "", key = undefined, isScript = language === "script" } = piece ?? {};
  /** @type {Completion[]} */
  let words = [];
  if (language === "plain" || kind === "comment") words = [];
  else if (isScript) words = inScript(line, text);
  else if (kind === "text") words = key?.choices.map((choice) => ({ text: choice, about: key.about })) ?? [];
  else words = inToml(line, heading);
  return { typed, words, followsDot: isScript && /[\p{L}\]]\.$/u.test(lineSoFar) };
}
