// Painting a map with the pointer or the keyboard, with one size's body shown on it.
import { labelled, nameOfEntry } from "studio/controls/fields.js";
import { button, make, reshape } from "studio/dom.js";
import { change } from "studio/workspace/changes.js";

/** Each letter's name and colour. @type {Record<string, [string, string]>} */
const BRUSHES = { ".": ["Floor", "#f4f4f2"], "#": ["Wall", "#4a525c"], "~": ["Difficult", "#e8cf9c"], a: ["Start of a", "#9cc4e8"], b: ["Start of b", "#f4b982"] };
/** @type {Record<string, number[]>} */
const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const LONGEST_SIDE = 128;

/** @param {number} width @param {number} height @param {(x: number, y: number) => string} letter */
const drawn = (width, height, letter) => Array.from({ length: height }, (_, y) => Array.from({ length: width }, (_, x) => letter(x, y)));

/** The sides start at the two ends. @param {number} width @param {number} height @param {number} depth @param {(x: number, y: number) => boolean} isWall */
const room = (width, height, depth, isWall = () => false) => drawn(width, height, (x, y) => (x < depth ? "a" : x >= width - depth ? "b" : isWall(x, y) ? "#" : "."));

/** Each is given the space of the largest body, and leaves room for it to start. @type {Record<string, (space: number) => string[][]>} */
const STARTING_POINTS = {
  "Open field": (space) => room(2 * space + 14, space + 10, space + 1),
  "Room with pillars": (space) => room(2 * space + 14, space + 8, space + 1, (x, y) => [4, 9].includes(x - space) && [2, space + 5].includes(y)),
  Corridor: (space) => room(2 * space + 18, Math.max(space, 2), space + 4),
  Doorway: (space) => room(2 * space + 13, space + 7, space + 1, (x, y) => x === space + 6 && y !== Math.floor((space + 7) / 2)),
};

/** @param {() => Form} form @returns {Component<Outline>} */
export function painter(form) {
  /** @type {Outline} */
  let entry;
  let [rows, brush, cursor, isPainting, unwritten] = [[["."]], "#", [0, 0], false, 0];
  const canvas = make("canvas", { className: "painter", tabIndex: 0, role: "application", ariaLabel: "The map. Arrow keys move, and Space or a map’s letter paints." });
  const status = make("p", { className: "note", role: "status" });
  const body = make("select", { ariaLabel: "The body to show", onchange: draw });
  const sides = ["Width", "Height"].map((ariaLabel) => make("input", { type: "number", min: "1", max: String(LONGEST_SIDE), ariaLabel, onchange: resize }));
  const brushes = Object.entries(BRUSHES).map(([letter, [name, colour]]) => {
    const choice = button(name, () => ((brush = letter), draw()));
    choice.style.borderLeft = `.8rem solid ${colour}`;
    return Object.assign(choice, { value: letter });
  });

  function draw() {
    const [width, height, space] = [rows[0].length, rows.length, Number(body.value) || 1];
    const square = Math.ceil(640 / Math.max(width, height));
    const pen = /** @type {CanvasRenderingContext2D} */ (Object.assign(canvas, { width: width * square, height: height * square }).getContext("2d"));
    /** @param {number} x @param {number} y */
    const fits = (x, y) => x + space <= width && y + space <= height && rows.slice(y, y + space).every((row) => !row.slice(x, x + space).includes("#"));
    const covered = rows.map((row) => row.map((letter) => letter === "#"));
    rows.forEach((row, y) => row.forEach((_, x) => fits(x, y) && covered.slice(y, y + space).forEach((line) => line.fill(true, x, x + space))));
    rows.forEach((row, y) =>
      row.forEach((letter, x) => {
        pen.fillStyle = BRUSHES[letter][1];
        pen.fillRect(x * square, y * square, square - 1, square - 1);
        pen.fillStyle = "#ad3e00";
        if (!covered[y][x]) pen.fillRect((x + 0.35) * square, (y + 0.35) * square, 0.3 * square, 0.3 * square);
      }),
    );
    const [x, y] = (cursor = [Math.max(0, Math.min(cursor[0], width - 1)), Math.max(0, Math.min(cursor[1], height - 1))]);
    pen.fillStyle = fits(x, y) ? "#009e7380" : "#ad3e0080";
    pen.fillRect(x * square, y * square, space * square, space * square);
    pen.lineWidth = 3;
    pen.strokeRect(x * square, y * square, square, square);
    status.textContent = `Column ${x + 1}, row ${y + 1}: ${BRUSHES[rows[y][x]][0].toLowerCase()}. The body ${fits(x, y) ? "fits" : "does not fit"} here.`;
    status.append(covered.flat().includes(false) ? " It can never be on a marked square." : "");
    brushes.forEach((choice) => (choice.ariaPressed = String(choice.value === brush)));
    sides.forEach((box, axis) => box !== document.activeElement && (box.valueAsNumber = [width, height][axis]));
  }

  /** Strokes that are on their way into the text stay on show. */
  function load() {
    if (!isPainting && unwritten === 0) rows = (form().maps[nameOfEntry(entry)] ?? ".").trim().split("\n").map((line) => [...line]);
    draw();
  }

  /** @param {string[][]} painted */
  async function write(painted) {
    const value = (rows = painted).map((row) => row.join("")).join("\n");
    draw();
    unwritten += 1;
    const before = entry;
    await change(`a change of ${nameOfEntry(entry)}`, { kind: "put", path: entry.path, value });
    unwritten -= 1;
    // A map with no start is refused, and is taken off the canvas.
    if (entry !== before || !value.includes("a") || !value.includes("b")) load();
  }

  /** Columns and rows come and go in the middle, so that the starts stay at the ends. */
  function resize() {
    const [width, height] = sides.map((box) => Math.max(1, Math.min(Math.trunc(box.valueAsNumber) || 1, LONGEST_SIDE)));
    /** @param {number} at @param {number} length @param {number} old */
    const source = (at, length, old) => (at < length / 2 ? Math.min(at, Math.floor(old / 2)) : Math.max(at + old - length, Math.floor(old / 2)));
    write(drawn(width, height, (x, y) => rows[source(y, height, rows.length)][source(x, width, rows[0].length)]));
  }

  /** @param {PointerEvent} event */
  function point({ offsetX, offsetY }) {
    const [from, to] = [cursor, [(offsetX / canvas.clientWidth) * rows[0].length, (offsetY / canvas.clientHeight) * rows.length].map(Math.floor)];
    // A quick stroke passes over squares between two events.
    const steps = Math.max(1, Math.abs(to[0] - from[0]), Math.abs(to[1] - from[1]));
    for (let step = 1; isPainting && step <= steps; step++) {
      const [x, y] = [0, 1].map((axis) => Math.round(from[axis] + ((to[axis] - from[axis]) * step) / steps));
      if (rows[y]?.[x]) rows[y][x] = brush;
    }
    cursor = to;
    draw();
  }

  canvas.onpointerdown = (event) => {
    point(event);
    canvas.setPointerCapture(event.pointerId);
    isPainting = event.button === 0;
    point(event);
  };
  canvas.onpointermove = point;
  canvas.onpointerup = canvas.onpointercancel = () => isPainting && ((isPainting = false), write(rows));
  canvas.onkeydown = (event) => {
    const [move, letter] = [MOVES[event.key], event.key === " " ? brush : event.key];
    if (event.ctrlKey || event.metaKey || event.altKey || !(move || letter in BRUSHES)) return;
    event.preventDefault();
    if (move) cursor = [cursor[0] + move[0], cursor[1] + move[1]];
    if (move) draw();
    else write(rows.with(cursor[1], rows[cursor[1]].with(cursor[0], letter)));
  };

  const largest = () => Math.max(1, ...form().spaces.map(([space]) => space));
  const startingPoints = Object.entries(STARTING_POINTS).map(([name, map]) => button(name, () => write(map(largest()))));
  const tools = (/** @type {(Node | string)[]} */ ...children) => make("p", { className: "tools" }, ...children);
  return {
    element: make("div", {}, tools(...brushes), canvas, status, labelled("Show the body of", body), labelled("Squares", tools(sides[0], "×", sides[1])), labelled("Start again from", tools(...startingPoints))),
    show(latest) {
      entry = latest;
      const { spaces } = form();
      reshape(body, spaces, () => spaces.map(([space, row]) => make("option", { value: String(space), selected: true }, `${row}: ${space} × ${space}`)));
      load();
    },
  };
}
