// A board that was typed. Its faces go to the clocks in the order in which those are drawn.

import { counted, nameOfClock, nounOf } from "../play/words.js";
import { ANY, describeFaces, positionOf } from "./model/faces.js";

/** @import { Clock, Puzzle } from "../play/puzzle.js" */

/** Cells. Columns that are further apart than this belong to two drawings, side by side. */
const GAP = 1.6;

/**
 * @param {Clock[]} clocks
 * @param {number[]} some
 */
function inRows(clocks, some) {
  const at = (/** @type {number} */ clock) => clocks[clock].picture;
  const sorted = some.toSorted((ours, theirs) => at(ours).y - at(theirs).y || at(ours).x - at(theirs).x);
  return [...Map.groupBy(sorted, (clock) => at(clock).y).values()];
}

/**
 * A graph, a pile of discs, jugs, and clocks that fold to fit the screen have no rows to speak of.
 * @param {Puzzle} puzzle
 */
function hasRows({ clocks, picture }) {
  const isUneven = picture.pegs.length > 0 || clocks.some((clock) => clock.picture.look === "jug");
  return !picture.folds && picture.edges.length === 0 && !isUneven;
}

/**
 * The rows as they are drawn. Where drawings stand side by side, those of the left one come first.
 * @param {Puzzle} puzzle
 * @returns {number[][]}
 */
export function drawnRows(puzzle) {
  const { clocks, picture } = puzzle;
  const all = [...clocks.keys()];
  if (!hasRows(puzzle)) return [all];
  const xs = [...new Set(clocks.map((clock) => clock.picture.x))].sort((ours, theirs) => ours - theirs);
  const cuts = picture.tiling === "loose" ? xs.filter((x, index) => x - xs[index - 1] > GAP) : [];
  const sides = Map.groupBy(all, (clock) => cuts.filter((cut) => cut <= clocks[clock].picture.x).length);
  const drawings = [...sides].sort(([ours], [theirs]) => ours - theirs).map(([, side]) => inRows(clocks, side));
  // Single columns, or single rows, are one drawing with gaps in it.
  const areApart = drawings.every((rows) => rows.length > 1 && rows.some((row) => row.length > 1));
  return areApart ? drawings.flat() : inRows(clocks, all);
}

/**
 * @param {Clock} clock
 * @param {string} text
 * @returns {number} −1 if it is none of the clock's faces.
 */
export function readFace({ faces, modulus }, text) {
  if (faces) return positionOf(faces, text);
  return /^\d+$/.test(text) && Number(text) < modulus ? Number(text) : -1;
}

/**
 * @param {Clock} clock
 * @param {string} text
 */
export function noSuchFace(clock, text) {
  const faces = clock.faces ? describeFaces(clock.faces) : `0 to ${clock.modulus - 1}`;
  return `“${text}” is not a face of ${nameOfClock(clock)}, which has ${faces}.`;
}

/**
 * Which clock each typed face is for. Rows may also run across drawings that stand side by side.
 * @param {Puzzle} puzzle
 * @param {string[][]} rows
 */
function clocksFor(puzzle, rows) {
  const { clocks } = puzzle;
  const drawn = drawnRows(puzzle);
  const widths = (/** @type {unknown[][]} */ rows) => rows.map((row) => row.length).join(", ");
  const count = rows.flat().length;
  const ways = [drawn, inRows(clocks, [...clocks.keys()])];
  const fitting = rows.length === 1 ? drawn : ways.find((way) => widths(way) === widths(rows));
  if (count === clocks.length && (fitting || !hasRows(puzzle))) return (fitting ?? drawn).flat();
  const shape = drawn.length > 1 && drawn.length <= 12 ? `, in rows of ${widths(drawn)}` : "";
  const typed = count === clocks.length ? `rows of ${widths(rows)}` : counted(count, "face");
  throw new Error(`you typed ${typed}, but the board has ${counted(clocks.length, nounOf(puzzle))}${shape}`);
}

/**
 * @param {Puzzle} puzzle
 * @param {string} text
 * @param {boolean} isTarget
 * @returns {(number | null)[] | "same"}
 * @throws If it is no board of this puzzle.
 */
export function readBoard(puzzle, text, isTarget) {
  const { clocks } = puzzle;
  if (isTarget && text.trim().toLowerCase() === "same") return "same";
  /** @type {(clock: Clock, word: string) => number | null} */
  const read = (clock, word) => (isTarget && word === ANY ? null : readFace(clock, word));
  const lines = text.split(/[/\n]|\]\s*,?\s*\[/).map((line) => line.match(/[^\s,;|[\](){}]+/g) ?? []);
  /** @type {string[][]} */
  let rows = lines.filter((words) => words.length > 0);
  const words = rows.flat();
  const isForAll = words.length === 1 && clocks.every((clock) => read(clock, words[0]) !== -1);
  if (isForAll && (clocks.length === 1 || !/^0\d/.test(words[0]))) return clocks.map((clock) => read(clock, words[0]));

  const areShort = clocks.every(({ faces }) => faces?.every((face) => [...face].length === 1));
  if (areShort && words.length !== clocks.length) rows = rows.map((row) => [...row.join("")]);
  const faces = rows.flat();
  /** @type {(number | null)[]} */
  const positions = [];
  for (const [index, clock] of clocksFor(puzzle, rows).entries()) {
    positions[clock] = read(clocks[clock], faces[index]);
    if (positions[clock] === -1) throw new Error(noSuchFace(clocks[clock], faces[index]));
  }
  return positions;
}
