// Colours for a scenario's TOML, and for the scripts in its strings.

const OF_TOML = /(?<text>'''[^]*?(?:'''|$(?![^]))|"""[^]*?(?:"""|$(?![^]))|"(?:[^"\\\n]|\\.)*"|'[^'\n]*')|(?<comment>#.*)|(?<heading>^[ \t]*\[\[?[\w. "-]+\]\]?)|(?<key>[\w-]{1,99}(?=[ \t]*=))|(?<number>-?\b\d[\d_.]*\b|\b(?:true|false)\b)/gm;
const OF_SCRIPT = /(?<comment>#.*)|(?<number>\b\d*d\d+\w*|\b\d+\b)|(?<word>\b(?:let|if|else|for|in|where|take|stop|and|or|not|me|foe)\b)/g;
const SCRIPT_KEY = /\b(?:do|when|value|out|pairs|only|habit|initiative|focus)\s*=\s*$/;

/**
 * @param {string} text @param {RegExp} pattern @param {string} plain
 * @returns {Generator<[piece: string, kind: string]>}
 */
function* pieces(text, pattern, plain) {
  let end = 0;
  for (const { 0: piece, index, groups = {} } of text.matchAll(pattern)) {
    yield [text.slice(end, index), plain];
    const kind = Object.keys(groups).find((name) => groups[name] !== undefined) ?? plain;
    if (kind === "text" && SCRIPT_KEY.test(text.slice(Math.max(0, index - 20), index))) yield* pieces(piece, OF_SCRIPT, kind);
    else yield [piece, kind];
    end = index + piece.length;
  }
  yield [text.slice(end), plain];
}

/** Each line's pieces, with their kinds. @param {string} text @param {boolean} isToml */
export function highlighted(text, isToml) {
  /** @type {[piece: string, kind: string][][]} */
  const lines = [[]];
  for (const [piece, kind] of isToml ? pieces(text, OF_TOML, "") : [[text, ""]]) {
    piece.split("\n").forEach((part, at) => {
      if (at > 0) lines.push([]);
      if (part) lines[lines.length - 1].push([part, kind]);
    });
  }
  return lines;
}
