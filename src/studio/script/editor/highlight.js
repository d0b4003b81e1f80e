// Splitting a scenario's TOML, and the scripts in its strings, into pieces of each kind.
import { vocabulary } from "studio/assets.js";

const OF_TOML = /(?<text>'''[^]*?(?:'''|$(?![^]))|"""[^]*?(?:"""|$(?![^]))|"(?:[^"\\\n]|\\.)*"?|'[^'\n]*'?)|(?<comment>#.*)|(?<heading>^[ \t]*\[\[?[\w. "-]+\]\]?)|(?<key>[\w-]{1,99}(?=[ \t]*=))|(?<number>-?\b\d[\d_.]*\b|\b(?:true|false)\b)/gm;
const KEYWORDS = vocabulary.words.filter(({ kind }) => kind === "keyword" || kind === "function").map(({ text, kind }) => (kind === "function" ? `${text}(?=\\()` : text));
const OF_SCRIPT = new RegExp(`(?<comment>#.*)|(?<number>\\b\\d*d\\d+\\w*|\\b\\d+\\b)|(?<word>\\b(?:${KEYWORDS.join("|")})\\b)`, "g");

/**
 * @typedef {"toml" | "script" | "plain"} Language
 * @typedef {{ text: string, kind: string, heading: string, key?: KeyInfo, isScript: boolean }} Piece
 */

/** @param {string} heading */
export const keysUnder = (heading) => vocabulary.sections[heading] ?? vocabulary.sections[heading.split(".")[0]] ?? [];

/** @param {string} text @param {RegExp} pattern @param {string} plain @returns {Generator<[text: string, kind: string]>} */
function* split(text, pattern, plain) {
  let end = 0;
  for (const { 0: piece, index, groups = {} } of text.matchAll(pattern)) {
    yield [text.slice(end, index), plain];
    yield [piece, Object.keys(groups).find((name) => groups[name] !== undefined) ?? plain];
    end = index + piece.length;
  }
  yield [text.slice(end), plain];
}

/** Each piece knows its section and its key. A string under a name of the user's own is a formula. @param {string} whole @param {Language} language @returns {Generator<Piece>} */
export function* pieces(whole, language) {
  let [heading, key] = ["", /** @type {KeyInfo | undefined} */ (undefined)];
  for (const [text, kind] of language === "toml" ? split(whole, OF_TOML, "") : [[whole, ""]]) {
    if (kind === "heading") heading = text.replace(/[[\]\s]/g, "");
    if (kind === "key") key = keysUnder(heading).find(({ name }) => name === text);
    const isScript = language === "script" || (kind === "text" && (key?.input ?? "script") === "script");
    for (const [part, own] of isScript ? split(text, OF_SCRIPT, kind) : [[text, kind]]) yield { text: part, kind: own, heading, key, isScript };
  }
}
