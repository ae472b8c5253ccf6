// What a press does and what it costs, as docs/format.md defines it.

import { formulaHolds, workedOut } from "./formula.js";
import { FormulaFailure, effort } from "./values.js";

/** @import { Clock, Condition, Formula, Level, Move, Part, Pattern, Positions, Puzzle } from "./puzzle.js" */
/** @import { Quota, Scope, Switch, Term } from "./puzzle.js" */

/**
 * @typedef {{rule: "backwards"}
 *   | {rule: "cap", cap: bigint}
 *   | {rule: "uses", quota: Quota}
 *   | {rule: "failure", message: string}
 *   | {rule: "end", clock: number}
 *   | {rule: "if", condition: Condition, positions: Positions}
 *   | {rule: "avoid" | "forbidden start", pattern: Pattern}
 *   | {rule: "too long"}} Refusal Why a move is not allowed.
 */

/**
 * @typedef {object} Moment A board, and the play that led to it. It never changes.
 * @property {Positions} positions
 * @property {bigint} cost
 * @property {ReadonlyMap<number, Tally>} tallies By switch, for those that were pressed.
 * @property {number} moveCount
 * @property {{move: Move, before: Moment} | null} last
 */

/** @typedef {{used: bigint, net: bigint}} Tally Presses in both directions, and forwards less backwards. */

/** Presses that are played one by one, times clocks, and steps of formulas, before a move is refused as too long. */
const PATIENCE = 30_000_000;
/** Help shows a longer run of presses as one move. */
const MAX_SINGLE_PRESSES = 12;

/**
 * What `work` gives, unless a formula fails in it.
 * @template T
 * @param {() => T} work
 * @returns {T | {rule: "failure", message: string}}
 */
export function unlessFailing(work) {
  try {
    return work();
  } catch (error) {
    if (error instanceof FormulaFailure) return { rule: "failure", message: error.message };
    throw error;
  }
}

/**
 * @param {Scope} scope
 * @param {Term | Formula} term
 * @param {Positions} positions
 */
export function meets(scope, term, positions) {
  if ("formula" in term) return formulaHolds(scope, term, positions);
  return term.ranges.some(([first, last]) => first <= positions[term.clock] && positions[term.clock] <= last);
}

/**
 * @param {Scope} scope
 * @param {Condition} condition
 * @param {Positions} positions
 */
function matchingPattern(scope, condition, positions) {
  return condition.find((pattern) => pattern.every((term) => meets(scope, term, positions)));
}

/**
 * The parts of a switch that act when it is pressed on this board, with their formulas worked out.
 * @param {Puzzle} puzzle
 * @param {Switch} pressed
 * @param {Positions} positions
 * @returns {Part[]}
 */
export function actingParts(puzzle, pressed, positions) {
  const further = pressed.also.filter((part) => !part.if || matchingPattern(puzzle, part.if, positions));
  return [pressed, ...further].map((part) => workedOut(puzzle, part, positions));
}

/** @param {Switch} pressed */
export function onlySteps({ cycle, set, also, computed }) {
  return !computed && cycle.length + set.length + also.length === 0;
}

/**
 * The clocks that a switch may change. Null if only a formula can tell.
 * @param {Switch} pressed
 */
export function clocksInReach(pressed) {
  const parts = [pressed, ...pressed.also];
  if (parts.some((part) => part.computed)) return null;
  return new Set(parts.flatMap((part) => [part.clocks, part.cycle.flat(), part.set.map(({ clock }) => clock)].flat()));
}

/**
 * The sum of the steps of some parts, by clock.
 * @param {Part[]} parts
 */
export function summedSteps(parts) {
  /** @type {Map<number, number>} */
  const sums = new Map();
  for (const { clocks, steps } of parts) {
    clocks.forEach((clock, index) => sums.set(clock, (sums.get(clock) ?? 0) + steps[index]));
  }
  return sums;
}

/**
 * Where a clock ends after `times` steps, or null if it blocks.
 * @param {Clock} clock
 * @param {number} position
 * @param {number} step
 * @param {number} times
 * @returns {number | null}
 */
function turned({ modulus, overflow }, position, step, times) {
  // Past 2^53 this is rounded, but then it is far beyond either end in any case.
  const arrival = position + step * times;
  switch (overflow) {
    case "block":
      return arrival >= 0 && arrival < modulus ? arrival : null;
    case "clamp":
      return Math.min(Math.max(arrival, 0), modulus - 1);
    case "wrap": {
      const isExact = Number.isSafeInteger(step * times) && Number.isSafeInteger(arrival);
      const residue = isExact ? arrival : position + Number((BigInt(step) * BigInt(times)) % BigInt(modulus));
      return ((residue % modulus) + modulus) % modulus;
    }
  }
}

/**
 * Adds steps to `positions`, in place.
 * @param {Puzzle} puzzle
 * @param {number[]} positions
 * @param {Map<number, number>} steps
 * @param {number} times
 * @returns {Refusal | null}
 */
function addSteps(puzzle, positions, steps, times) {
  for (const [clock, step] of steps) {
    const arrival = turned(puzzle.clocks[clock], positions[clock], step, times);
    if (arrival === null) return { rule: "end", clock };
    positions[clock] = arrival;
  }
  return null;
}

/**
 * Each clock's position goes to the next clock, and the last one's to the first.
 * @param {number[]} cycle
 * @param {number[]} positions
 */
function passAlong(cycle, positions) {
  const carried = cycle.map((clock) => positions[clock]);
  carried.forEach((position, index) => (positions[cycle[(index + 1) % cycle.length]] = position));
}

/**
 * One press, ignoring caps and quotas. A formula that fails throws.
 * @param {Puzzle} puzzle
 * @param {Positions} before
 * @param {Switch} pressed
 * @param {number} direction 1 or −1.
 * @returns {Positions | Refusal}
 */
export function pressOnce(puzzle, before, pressed, direction) {
  if (pressed.if && !matchingPattern(puzzle, pressed.if, before)) {
    return { rule: "if", condition: pressed.if, positions: before };
  }
  const parts = actingParts(puzzle, pressed, before);
  const after = [...before];
  if (direction > 0) {
    for (const part of parts) {
      for (const cycle of part.cycle) passAlong(cycle, after);
      for (const { clock, position } of part.set) after[clock] = position;
    }
  }
  const refusal = addSteps(puzzle, after, summedSteps(parts), direction);
  if (refusal) return refusal;
  // Only a switch without `set` and `also` can go backwards.
  if (direction < 0) {
    for (const cycle of pressed.cycle.toReversed()) passAlong(cycle.toReversed(), after);
  }
  const pattern = matchingPattern(puzzle, puzzle.avoid, after);
  return pattern ? { rule: "avoid", pattern } : after;
}

/**
 * @param {Positions} ours
 * @param {Positions} theirs
 */
export function areEqual(ours, theirs) {
  return ours.every((position, clock) => position === theirs[clock]);
}

/**
 * All presses of a move, in the same way.
 * @param {Puzzle} puzzle
 * @param {Positions} start
 * @param {Switch} pressed
 * @param {number} times
 * @returns {Positions | Refusal}
 */
function pressRepeatedly(puzzle, start, pressed, times) {
  const pattern = matchingPattern(puzzle, puzzle.avoid, start);
  if (pattern) return { rule: "forbidden start", pattern };
  const hasEffects =
    pressed.if || pressed.computed || pressed.cycle.length + pressed.set.length + pressed.also.length > 0;
  if (!hasEffects && puzzle.avoid.length === 0) {
    // A clock moves one way throughout such a move, so it is enough to look at where it ends.
    const after = [...start];
    return addSteps(puzzle, after, summedSteps([pressed]), times) ?? after;
  }
  // Once a board comes round again, whole rounds can be skipped. This is Brent's method.
  let positions = start;
  let earlier = { played: 0, positions };
  let left = Math.abs(times);
  const stepsBefore = effort.steps;
  for (let played = 1; left > 0; played++) {
    if (played * (start.length + 16) + effort.steps - stepsBefore > PATIENCE) return { rule: "too long" };
    const after = pressOnce(puzzle, positions, pressed, Math.sign(times));
    if ("rule" in after) return after;
    positions = after;
    left--;
    if (areEqual(positions, earlier.positions)) left %= played - earlier.played;
    else if (played >= 2 * earlier.played) earlier = { played, positions };
  }
  return positions;
}

/**
 * @param {Puzzle} puzzle
 * @param {Move} move
 */
export function costOfMove(puzzle, move) {
  const { turn, cost } = puzzle.switches[move.switch];
  return turn === "any" ? cost : cost * BigInt(Math.abs(move.times));
}

/**
 * @param {Positions} positions
 * @returns {Moment}
 */
export function opening(positions) {
  return { positions, cost: 0n, tallies: new Map(), moveCount: 0, last: null };
}

/**
 * @param {Quota} quota
 * @param {number} index Of a switch.
 */
function isCountedBy({ switches }, index) {
  return switches[0] <= index && index < switches[0] + switches.length;
}

/**
 * Which quota counts a switch, or −1.
 * @param {Puzzle} puzzle
 * @param {number} index
 */
export function quotaIndexOf(puzzle, index) {
  return puzzle.uses.findIndex((quota) => isCountedBy(quota, index));
}

/**
 * The presses that a quota has had.
 * @param {Quota} quota
 * @param {Moment} moment
 */
export function usesOf(quota, { tallies }) {
  return [...tallies].reduce((sum, [index, { used }]) => sum + (isCountedBy(quota, index) ? Number(used) : 0), 0);
}

/**
 * Makes a move of one press or more.
 * @param {Puzzle} puzzle
 * @param {Moment} before
 * @param {Move} move
 * @returns {Moment | Refusal}
 */
export function play(puzzle, before, move) {
  const pressed = puzzle.switches[move.switch];
  if (move.times < 0 && pressed.turn === "forward") return { rule: "backwards" };
  const earlier = before.tallies.get(move.switch) ?? { used: 0n, net: 0n };
  const tally = { used: earlier.used + BigInt(Math.abs(move.times)), net: earlier.net + BigInt(move.times) };
  if (pressed.max_presses !== null && tally.used > pressed.max_presses) {
    return { rule: "cap", cap: pressed.max_presses };
  }
  const quota = puzzle.uses[quotaIndexOf(puzzle, move.switch)];
  if (quota && usesOf(quota, before) + Math.abs(move.times) > (quota.max ?? Infinity)) return { rule: "uses", quota };

  const positions = unlessFailing(() => pressRepeatedly(puzzle, before.positions, pressed, move.times));
  if ("rule" in positions) return positions;
  return {
    positions,
    cost: before.cost + costOfMove(puzzle, move),
    tallies: new Map(before.tallies).set(move.switch, tally),
    moveCount: before.moveCount + 1,
    last: { move, before },
  };
}

/**
 * Parts some moves into the one that a player makes next, and the rest.
 * @param {Puzzle} puzzle
 * @param {Move[]} moves At least one.
 * @returns {[Move, Move[]]}
 */
export function splitNext(puzzle, [run, ...rest]) {
  const presses = Math.abs(run.times);
  if (puzzle.switches[run.switch].turn === "any" || presses === 1 || presses > MAX_SINGLE_PRESSES) return [run, rest];
  const times = Math.sign(run.times);
  return [{ ...run, times }, [{ ...run, times: run.times - times }, ...rest]];
}

/**
 * The fewest clocks that must change before a level's target is met. A formula that is false counts as one.
 * @param {Puzzle} puzzle
 * @param {Level} level
 * @param {Positions} positions
 */
export function clocksOffTarget({ clocks }, { target, targets = [], formulas }, positions) {
  if (target === "same") {
    /** @type {Map<number, number>} */
    const counts = new Map();
    for (const position of positions) counts.set(position, (counts.get(position) ?? 0) + 1);
    return positions.length - Math.max(...counts.values());
  }
  if (target) return target.filter((wanted, clock) => wanted !== null && wanted !== positions[clock]).length;
  let fewest = positions.length;
  for (const pattern of targets) {
    // An earlier item guards a later formula.
    if (fewest === 0) break;
    fewest = Math.min(fewest, pattern.filter((term) => !meets({ clocks, formulas }, term, positions)).length);
  }
  return fewest;
}

/**
 * @param {Puzzle} puzzle
 * @param {Positions} positions
 */
export function isForbidden(puzzle, positions) {
  return matchingPattern(puzzle, puzzle.avoid, positions) !== undefined;
}

/**
 * Whether a game is won; or what keeps that from being so, where the board doesn't show it.
 * @param {Puzzle} puzzle
 * @param {Level} level
 * @param {Moment} moment
 * @returns {boolean | {rule: "failure", message: string} | {rule: "uses", quota: Quota}}
 */
export function standingOf(puzzle, level, moment) {
  const { positions } = moment;
  const shows = unlessFailing(() => !isForbidden(puzzle, positions) && clocksOffTarget(puzzle, level, positions) === 0);
  const quota = shows === true && puzzle.uses.find((quota) => usesOf(quota, moment) < quota.min);
  return quota ? { rule: "uses", quota } : shows;
}

/**
 * @param {Puzzle} puzzle
 * @param {Level} level
 * @param {Moment} moment
 */
export function isSolved(puzzle, level, moment) {
  return standingOf(puzzle, level, moment) === true;
}
