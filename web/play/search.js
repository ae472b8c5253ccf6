// A* from a board in play, within a fixed amount of work, so that the page never stalls.

import { areEqual, clocksInReach, clocksOffTarget, isForbidden, pressOnce } from "./rules.js";
import { quotaIndexOf, unlessFailing, usesOf } from "./rules.js";
import { effort } from "./values.js";

/** @import { Level, Move, Positions, Puzzle, Switch } from "./puzzle.js" */
/** @import { Moment } from "./rules.js" */

/** @typedef {{moves: Move[], cost: bigint}} Way Moves that reach the target. */

/**
 * @typedef {object} Visit
 * @property {Positions} positions
 * @property {bigint[]} left The presses that remain to each capped switch.
 * @property {number[]} uses The presses that each quota has had, as far as they matter.
 * @property {bigint} cost
 * @property {bigint} bound No way through this board costs less.
 * @property {{move: Move, before: Visit} | null} last
 */

/** A binary heap, lowest bound first. Among equals the deepest is first, being nearest to an end. */
class Frontier {
  /** @type {Visit[]} */
  #visits = [];

  /** @param {Visit} visit */
  push(visit) {
    let at = this.#visits.push(visit) - 1;
    while (at > 0 && this.#swapIfBefore(at, (at - 1) >> 1)) at = (at - 1) >> 1;
  }

  pop() {
    const first = this.#visits.at(0);
    const last = this.#visits.pop();
    if (!last || last === first) return first;
    this.#visits[0] = last;
    for (let at = 0; ;) {
      const child = this.#isBefore(2 * at + 2, 2 * at + 1) ? 2 * at + 2 : 2 * at + 1;
      if (!this.#swapIfBefore(child, at)) return first;
      at = child;
    }
  }

  /**
   * @param {number} index
   * @param {number} lower
   */
  #isBefore(index, lower) {
    if (index >= this.#visits.length) return false;
    const ours = this.#visits[index];
    const theirs = this.#visits[lower];
    return ours.bound < theirs.bound || (ours.bound === theirs.bound && ours.cost > theirs.cost);
  }

  /**
   * @param {number} index
   * @param {number} lower
   */
  #swapIfBefore(index, lower) {
    if (!this.#isBefore(index, lower)) return false;
    [this.#visits[index], this.#visits[lower]] = [this.#visits[lower], this.#visits[index]];
    return true;
  }
}

/**
 * The moves that led to a visit.
 * @param {Visit} visit
 */
function movesTo(visit) {
  const moves = [];
  for (let at = visit; at.last; at = at.last.before) moves.push(at.last.move);
  return moves.reverse();
}

export class Search {
  #puzzle;
  #level;
  #work;
  /** The switches that have a cap. */
  #capped;
  /** For each switch, the index of its quota. */
  #quotas;
  #widestReach;
  #lowestPrice;

  /**
   * @param {Puzzle} puzzle
   * @param {Level} level
   * @param {number} work For all calls together. Trying a press takes about one unit per clock.
   */
  constructor(puzzle, level, work) {
    const { switches } = puzzle;
    this.#puzzle = puzzle;
    this.#level = level;
    this.#work = work;
    this.#capped = switches.flatMap(({ max_presses }, index) => (max_presses === null ? [] : [index]));
    this.#quotas = switches.map((_, index) => quotaIndexOf(puzzle, index));
    this.#widestReach = Math.min(
      puzzle.clocks.length,
      Math.max(1, ...switches.map((rule) => clocksInReach(rule)?.size ?? Infinity)),
    );
    this.#lowestPrice = switches.reduce((lowest, { cost }) => (cost < lowest ? cost : lowest), switches[0]?.cost ?? 1n);
  }

  get isSpent() {
    return this.#work <= 0;
  }

  /**
   * Looks for a way cheaper than `best`. If the search is complete, what it returns is the cheapest
   * way, or else there is none.
   * @param {Moment} from
   * @param {Way | null} best
   * @param {(positions: Positions, lead: () => Move[], cost: bigint, best: Way | null) => Way | null} finish
   *   Offers a better way that goes on from a board by other knowledge.
   * @returns {{way: Way | null, isComplete: boolean}}
   */
  improve(from, best, finish) {
    const result = unlessFailing(() => this.#search(from, best, finish));
    return "rule" in result ? { way: best, isComplete: false } : result;
  }

  /** @type {Search["improve"]} */
  #search(from, best, finish) {
    if (isForbidden(this.#puzzle, from.positions)) return { way: null, isComplete: true };
    const left = this.#capped.map(
      (index) => (this.#puzzle.switches[index].max_presses ?? 0n) - (from.tallies.get(index)?.used ?? 0n),
    );
    const uses = this.#puzzle.uses.map((quota) => Math.min(usesOf(quota, from), quota.max ?? quota.min));
    const frontier = new Frontier();
    /** @type {Map<string, bigint>} */
    const cheapest = new Map();
    let way = best;

    frontier.push({ positions: from.positions, left, uses, cost: 0n, bound: 0n, last: null });
    for (let visit = frontier.pop(); visit && (!way || visit.bound < way.cost); visit = frontier.pop()) {
      for (const next of this.#successors(visit)) {
        const key = `${next.positions} ${next.left} ${next.uses}`;
        const earlier = cheapest.get(key);
        if ((earlier !== undefined && earlier <= next.cost) || (way && next.bound >= way.cost)) continue;
        cheapest.set(key, next.cost);
        if (next.bound === next.cost) {
          way = { moves: movesTo(next), cost: next.cost };
        } else {
          way = finish(next.positions, () => movesTo(next), next.cost, way) ?? way;
          frontier.push(next);
        }
      }
      if (this.isSpent) return { way, isComplete: false };
    }
    return { way, isComplete: true };
  }

  /**
   * No move mends more clocks than the widest switch reaches, or costs less than the cheapest
   * switch, and each pays off one quota at most. So this never overestimates. It is 0 only where the game is won.
   * @param {Positions} positions
   * @param {number[]} uses
   */
  #estimate(positions, uses) {
    const stepsBefore = effort.steps;
    const mending = Math.ceil(clocksOffTarget(this.#puzzle, this.#level, positions) / this.#widestReach);
    const owed = this.#puzzle.uses.reduce((sum, { min }, index) => sum + Math.max(0, min - uses[index]), 0);
    this.#work -= effort.steps - stepsBefore;
    return BigInt(Math.max(mending, owed)) * this.#lowestPrice;
  }

  /**
   * @param {Visit} before
   * @returns {Generator<Visit>}
   */
  *#successors(before) {
    for (const [index, pressed] of this.#puzzle.switches.entries()) {
      const slot = pressed.max_presses === null ? -1 : this.#capped.indexOf(index);
      if (before.left[slot] === 0n) continue;
      const left = slot < 0 ? before.left : before.left.with(slot, before.left[slot] - 1n);
      const counted = this.#quotas[index];
      const quota = this.#puzzle.uses[counted];
      if (quota && before.uses[counted] === quota.max) continue;
      const count = quota && Math.min(before.uses[counted] + 1, quota.max ?? quota.min);
      const uses = quota ? before.uses.with(counted, count) : before.uses;
      const cost = before.cost + pressed.cost;
      for (const direction of pressed.turn === "forward" ? [1] : [1, -1]) {
        for (const [positions, times] of this.#amounts(before.positions, pressed, direction, counted >= 0)) {
          const last = { move: { switch: index, times }, before };
          yield { positions, left, uses, cost, bound: cost + this.#estimate(positions, uses), last };
        }
      }
    }
  }

  /**
   * Where one move of a switch in one direction can lead, each board with its amount.
   * @param {Positions} start
   * @param {Switch} pressed
   * @param {number} direction
   * @param {boolean} isCounted A quota may ask for a press that changes nothing.
   * @returns {Generator<[Positions, number]>}
   */
  *#amounts(start, pressed, direction, isCounted) {
    let positions = start;
    for (let times = direction; !this.isSpent; times += direction) {
      const stepsBefore = effort.steps;
      const after = pressOnce(this.#puzzle, positions, pressed, direction);
      this.#work -= start.length + this.#capped.length + this.#puzzle.uses.length + 16 + effort.steps - stepsBefore;
      if ("rule" in after || (!isCounted && (areEqual(after, positions) || areEqual(after, start)))) return;
      yield [after, times];
      if (pressed.turn !== "any") return;
      positions = after;
    }
  }
}
