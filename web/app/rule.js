// The rules in a sentence, which stays in sight. It is read off the puzzle that is solved, so it can't be stale.

import { button, element } from "../play/dom.js";
import { onlySteps } from "../play/rules.js";
import { counted, labelled, nameOfClock, nounOf, signed } from "../play/words.js";
import { describeFaces } from "./model/faces.js";
import { PATTERNS } from "./model/grid.js";

/** @import { Puzzle, Switch } from "../play/puzzle.js" */

/** @typedef {[down: number, across: number]} Offset */

const MAX_LISTED = 24;
/** The faces whose order is spelt out, and the side of a pattern that is drawn. */
const MAX_SPELT = 8;
const MAX_DRAWN = 7;

/**
 * Whether a press only adds steps, whatever the board shows.
 * @param {Switch} pressed
 */
function isPlain(pressed) {
  return !pressed.if && onlySteps(pressed);
}

/**
 * The pattern of a board on which every tap does the same, with joined edges only if nothing else explains it.
 * @param {Puzzle} puzzle
 * @returns {{words: string, wraps: boolean, offsets: Offset[] | null} | null}
 */
function patternOf({ clocks, switches, picture }) {
  const isTap = (/** @type {Switch} */ tap) => tap.home !== null && isPlain(tap) && tap.steps.every((by) => by === 1);
  if (picture.tiling !== "square" || switches.length === 0 || !switches.every(isTap)) return null;
  const rows = 1 + clocks.reduce((most, { row }) => Math.max(most, row), 0);
  const columns = 1 + clocks.reduce((most, { column }) => Math.max(most, column), 0);
  const clockAt = new Map(clocks.map(({ row, column }, clock) => [row * columns + column, clock]));
  /** @type {(at: number, length: number) => number} */
  const round = (at, length) => ((at % length) + length) % length;

  /** @type {(offsets: Offset[], wraps: boolean) => boolean} */
  const explains = (offsets, wraps) =>
    switches.every((tap) => {
      const { row, column } = clocks[tap.home ?? 0];
      const reached = new Set();
      for (const [down, across] of offsets) {
        const [atRow, atColumn] = [round(row + down, rows), round(column + across, columns)];
        const isOn = wraps || (atRow === row + down && atColumn === column + across);
        if (isOn) reached.add(clockAt.get(atRow * columns + atColumn));
      }
      reached.delete(undefined);
      return reached.size === tap.clocks.length && tap.clocks.every((clock) => reached.has(clock));
    });

  const turnsSelf = switches[0].clocks.includes(switches[0].home ?? 0);
  const span = (/** @type {number} */ length) => Array.from({ length: 2 * length + 1 }, (_, index) => index - length);
  for (const wraps of [false, true]) {
    for (const { words, covers } of Object.values(PATTERNS)) {
      /** @type {Offset[]} */
      const offsets = turnsSelf ? [[0, 0]] : [];
      for (const down of span(rows + 1)) {
        for (const across of span(Math.abs(down) > 2 ? 0 : columns + 1)) {
          if (covers(Math.abs(down), Math.abs(across))) offsets.push([down, across]);
        }
      }
      if (explains(offsets, wraps))
        return { words: turnsSelf ? `it and ${words}` : `only ${words}`, wraps, offsets: null };
    }
  }
  for (const wraps of [false, true]) {
    /** @type {(by: number, length: number) => number} */
    const shortest = (by, length) => (wraps ? round(by + (length >> 1), length) - (length >> 1) : by);
    /** @type {Map<string, Offset>} */
    const seen = new Map();
    for (const tap of switches) {
      const home = clocks[tap.home ?? 0];
      for (const { row, column } of tap.clocks.map((clock) => clocks[clock])) {
        /** @type {Offset} */
        const offset = [shortest(row - home.row, rows), shortest(column - home.column, columns)];
        seen.set(String(offset), offset);
      }
    }
    const offsets = [...seen.values()];
    const isSmall = offsets.flat().every((by) => 2 * Math.abs(by) < MAX_DRAWN);
    if (isSmall && explains(offsets, wraps)) return { words: "the pattern around it", wraps, offsets };
  }
  return null;
}

/** @param {Offset[]} offsets */
function drawPattern(offsets) {
  const reach = Math.max(1, ...offsets.flat().map(Math.abs));
  const span = Array.from({ length: 2 * reach + 1 }, (_, index) => index - reach);
  const marked = new Set(offsets.map(String));
  const cells = span.flatMap((down) =>
    span.map((across) => element("i", { class: marked.has(`${down},${across}`) && "on" })),
  );
  const style = `grid-template-columns: repeat(${span.length}, 1fr)`;
  return element("span", { class: "pattern", style, role: "img", "aria-label": `${offsets.length} cells` }, ...cells);
}

/**
 * How the faces follow one another, where that isn't plain from the board.
 * @param {Puzzle} puzzle
 */
function describeTurning({ clocks, switches }) {
  const { faces, overflow } = clocks[0];
  const areAlike = clocks.every((clock) => clock.overflow === overflow && String(clock.faces) === String(faces));
  if (!faces || faces.length < 3 || !areAlike || !switches.every(isPlain)) return null;
  if (overflow !== "wrap") return `They stop at ${faces[0]} and ${faces.at(-1)}.`;
  return `Faces turn ${faces.length <= MAX_SPELT ? [...faces, faces[0]].join(" → ") : `round ${describeFaces(faces)}`}.`;
}

/** @param {Puzzle} puzzle */
function describeMoves(puzzle) {
  const { clocks, switches, uses, avoid } = puzzle;
  const arePieces = uses.every(({ min, max }) => min === 1 && max === 1);
  if (uses.length > 0 && arePieces && uses.flatMap((quota) => quota.switches).length === switches.length) {
    return `Place ${uses.length === 1 ? "the piece" : `each of ${uses.length} pieces`} once.`;
  }
  const backwards = switches.every(({ turn }) => turn !== "forward") ? ", either way" : "";
  const more = avoid.length + uses.length > 0 || !switches.every(isPlain) ? " The file has further rules." : "";
  return `${counted(switches.length, "switch")} for ${counted(clocks.length, nounOf(puzzle))}${backwards}.${more}`;
}

/**
 * What each switch does, if a short list can say it all.
 * @param {Puzzle} puzzle
 */
function listSwitches(puzzle) {
  const { clocks, switches } = puzzle;
  if (switches.length > MAX_LISTED || !switches.every((pressed) => isPlain(pressed) && pressed.home === null))
    return null;
  const items = switches.map((pressed) => {
    const steps = pressed.clocks.map((clock, wire) => {
      const { modulus, overflow } = clocks[clock];
      const step = pressed.steps[wire];
      const shorter = overflow === "wrap" && step > modulus / 2 ? step - modulus : step;
      return `${nameOfClock(clocks[clock])} by ${signed(shorter)}`;
    });
    return element(
      "li",
      {},
      element("strong", {}, labelled("switch", pressed)),
      ` turns ${steps.join(", ") || "nothing"}`,
    );
  });
  return element("ul", {}, ...items);
}

/**
 * The sentence, which opens to say more, and a way to change the rules.
 * @param {Puzzle} puzzle
 * @param {() => void} change
 */
export function ruleStrip(puzzle, change) {
  const pattern = patternOf(puzzle);
  const tap = pattern && `A tap on a ${nounOf(puzzle)} changes ${pattern.words}.`;
  const edges = (pattern ?? puzzle.picture).wraps && "The edges join up.";
  const sentences = [tap ?? describeMoves(puzzle), edges, describeTurning(puzzle)];
  const rules = sentences.filter(Boolean).join(" ");
  const { description } = puzzle;
  // Where the rules can't be put in a sentence, their author's words say more than a count.
  const brief = pattern || !description ? rules : description;
  const summary = element("summary", {}, pattern?.offsets && drawPattern(pattern.offsets), element("span", {}, brief));
  const details = element("details", {}, summary);
  details.addEventListener("toggle", () => {
    const paragraphs = [description, rules].map((text) => text && element("p", {}, text));
    if (!details.querySelector(".card"))
      details.append(element("div", { class: "card" }, ...paragraphs, listSwitches(puzzle)));
  });
  const changer = button("Change", change, { id: "change-rules", "aria-label": "Change the rules" });
  return element("div", { id: "rule", class: "rule" }, details, changer);
}
