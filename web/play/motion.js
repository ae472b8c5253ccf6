// What a move looks like on the board: which things travel, and which way. It is read off the rules.

import { actingParts, opening, play, summedSteps } from "./rules.js";

/** @import { Clock, Move, Part, Point, Positions, Puzzle } from "./puzzle.js" */

/**
 * @typedef {object} Flow A thing that travels. A disc or a slider stays its own clock.
 * @property {number} from
 * @property {number} to
 * @property {Point} way How far it is seen to go. What leaves a row at one end goes on as the rest do.
 */

/**
 * @typedef {object} Motion
 * @property {Move} move
 * @property {Positions} after
 * @property {number[]} touched The clocks that change, or whose faces are passed on.
 * @property {Flow[]} flows
 * @property {boolean} isPure Whether the flows tell all that a player needs to know.
 */

/** A rewrite of more cells is no journey that the eye could follow. */
const MAX_REWRITTEN = 64;

/**
 * Where a clock is drawn. A disc lies on those below it on its peg, and a slider's knob is at its stop.
 * @param {Pick<Puzzle, "clocks" | "picture">} puzzle
 * @param {readonly (number | null)[]} positions
 * @param {number} clock
 * @returns {Point}
 */
export function centreIn({ clocks, picture }, positions, clock) {
  const { x, y, width = 1, height = 1, look, rank = 0 } = clocks[clock].picture;
  const position = positions[clock];
  if (position === null) return { x, y };
  if (look === "slider") return { x: x + width * ((position + 0.5) / clocks[clock].modulus - 0.5), y };
  if (look !== "disc") return { x, y };
  const below = clocks.filter((other, at) => positions[at] === position && (other.picture.rank ?? 0) > rank);
  return { x: picture.pegs[position].x, y: picture.pegs[position].y - height * (below.length + 0.5) };
}

/** @param {Point} way */
export function magnitude({ x, y }) {
  return Math.hypot(x, y);
}

/**
 * The cosine of the angle between two ways.
 * @param {Point} ours
 * @param {Point} theirs
 */
export function agreement(ours, theirs) {
  return (ours.x * theirs.x + ours.y * theirs.y) / (magnitude(ours) * magnitude(theirs));
}

/**
 * @param {Puzzle} puzzle
 * @param {number} from
 * @param {number} to
 * @returns {Flow}
 */
function flowBetween({ clocks }, from, to) {
  const [start, end] = [clocks[from].picture, clocks[to].picture];
  return { from, to, way: { x: end.x - start.x, y: end.y - start.y } };
}

/**
 * @param {Puzzle} puzzle
 * @param {Positions} before
 * @param {number[]} cycle
 */
function flowsRound(puzzle, before, cycle) {
  const flows = cycle.map((from, index) => flowBetween(puzzle, from, cycle[(index + 1) % cycle.length]));
  if (cycle.length === 2) return flows.filter(({ from }) => before[from] !== puzzle.clocks[from].picture.blank);
  return flows.map((flow, index) => {
    const { way } = flows[(index + flows.length - 1) % flows.length];
    const wrapsRound = magnitude(flow.way) > 1.5 * magnitude(way) && agreement(flow.way, way) < -0.9;
    return wrapsRound ? { ...flow, way } : flow;
  });
}

/** @param {Clock} clock */
function emptyPosition({ picture }) {
  return picture.lit === undefined ? picture.blank : 1 - picture.lit;
}

/**
 * Each face that arrives somewhere has come from the farthest place that lost it. A nearer one was jumped over.
 * @param {Puzzle} puzzle
 * @param {Positions} before
 * @param {Positions} after
 * @param {number[]} changed
 */
function flowsOfRewrite(puzzle, before, after, changed) {
  const sources = new Set(changed);
  return changed.flatMap((to) => {
    if (after[to] === emptyPosition(puzzle.clocks[to])) return [];
    const flows = [...sources]
      .filter((from) => before[from] === after[to])
      .map((from) => flowBetween(puzzle, from, to));
    const farthest = flows.sort((ours, theirs) => magnitude(theirs.way) - magnitude(ours.way)).slice(0, 1);
    for (const { from } of farthest) sources.delete(from);
    return farthest;
  });
}

/**
 * @param {Puzzle} puzzle
 * @param {Positions} before
 * @param {Positions} after
 * @param {number[]} changed
 * @param {Part[]} parts
 * @returns {Flow[]}
 */
function flowsOfChange(puzzle, before, after, changed, parts) {
  const areAll = (/** @type {string[]} */ ...looks) =>
    changed.every((clock) => looks.includes(puzzle.clocks[clock].picture.look));
  if (areAll("disc", "slider")) {
    return changed.map((clock) => {
      const way = { x: centreIn(puzzle, after, clock).x - centreIn(puzzle, before, clock).x, y: 0 };
      return { from: clock, to: clock, way };
    });
  }
  if (areAll("jug")) {
    const [giver, taker] = [-1, 1].map((sign) => changed.find((at) => Math.sign(after[at] - before[at]) === sign));
    return changed.length === 2 && giver !== undefined && taker !== undefined
      ? [flowBetween(puzzle, giver, taker)]
      : [];
  }
  const isRewrite = areAll("tile", "peg", "lamp") && summedSteps(parts).size === 0 && changed.length <= MAX_REWRITTEN;
  return isRewrite ? flowsOfRewrite(puzzle, before, after, changed) : [];
}

/**
 * @param {Puzzle} puzzle
 * @param {Positions} before
 * @param {Move} move
 * @returns {Motion | null} Null if this board refuses the move.
 */
export function motionOf(puzzle, before, move) {
  const moment = play(puzzle, opening(before), move);
  if ("rule" in moment) return null;
  const after = moment.positions;
  const parts = actingParts(puzzle, puzzle.switches[move.switch], before);
  const changed = [...before.keys()].filter((clock) => before[clock] !== after[clock]);
  const cycles = parts.flatMap(({ cycle }) => cycle).map((cycle) => (move.times < 0 ? cycle.toReversed() : cycle));
  if (cycles.length === 0) {
    const flows = flowsOfChange(puzzle, before, after, changed, parts);
    // Faces that are merely set may look as if they had travelled, but then they leave no empty place behind.
    const isTold = (/** @type {number} */ clock) =>
      flows.some(({ to }) => to === clock) || after[clock] === puzzle.clocks[clock].picture.blank;
    const isPour = flows.length > 0 && puzzle.clocks[flows[0].from].picture.look === "jug";
    return { move, after, touched: changed, flows, isPure: isPour || (flows.length > 0 && changed.every(isTold)) };
  }
  const flows = cycles.flatMap((cycle) => flowsRound(puzzle, before, cycle));
  const isPure = parts.every(({ set, clocks }) => set.length + clocks.length === 0);
  return { move, after, touched: [...new Set([...cycles.flat(), ...changed])], flows, isPure };
}
