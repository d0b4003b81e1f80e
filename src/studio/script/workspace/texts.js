// Differences between sets of texts, and between two edits of one text.

/** @param {Texts} from @param {Texts} to @returns {Patch} */
export function difference(from, to) {
  const names = Object.keys({ ...from, ...to }).filter((name) => from[name] !== to[name]);
  return Object.fromEntries(names.map((name) => [name, to[name] ?? null]));
}

/** @param {Texts} texts @param {Patch} patch @returns {Texts} */
export const patched = (texts, patch) => Object.fromEntries(Object.entries({ ...texts, ...patch }).flatMap(([name, text]) => (text === null ? [] : [[name, text]])));

/** @param {object} patch */
export const isEmpty = (patch) => Object.keys(patch).length === 0;

/** The one run of lines that differs. @param {string[]} from @param {string[]} to */
function changedLines(from, to) {
  let [start, end] = [0, 0];
  const most = Math.min(from.length, to.length);
  while (start < most && from[start] === to[start]) start++;
  while (end < most - start && from.at(-1 - end) === to.at(-1 - end)) end++;
  return { start, end: from.length - end, lines: to.slice(start, to.length - end) };
}

/**
 * Both edits of `base` if they touch different lines, and otherwise `mine`.
 * @param {string | null} base @param {string | null} theirs @param {string | null} mine
 */
export function merged(base, theirs, mine) {
  if (base === theirs || theirs === mine || base === null || theirs === null || mine === null) return mine;
  const lines = base.split("\n");
  const [first, second] = [theirs, mine].map((text) => changedLines(lines, text.split("\n"))).sort((one, other) => one.start - other.start || one.end - other.end);
  if (first.end > second.start) return mine;
  return [...lines.slice(0, first.start), ...first.lines, ...lines.slice(first.end, second.start), ...second.lines, ...lines.slice(second.end)].join("\n");
}
