// A* from a board in play, within a fixed amount of work, so that the page never stalls.

import { areEqual, clocksOffTarget, isForbidden, pressOnce } from "./rules.js";

/** @import { Level, Move, Positions, Puzzle, Switch } from "./puzzle.js" */
/** @import { Moment } from "./rules.js" */

/** @typedef {{moves: Move[], cost: bigint}} Way Moves that reach the target. */

/**
 * @typedef {object} Visit
 * @property {Positions} positions
 * @property {bigint[]} left The presses that remain to each capped switch.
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
 * How many clocks one move of a switch can change.
 * @param {Switch} pressed
 */
function reachOf(pressed) {
  const parts = [pressed, ...pressed.also];
  return new Set(parts.flatMap((part) => [part.clocks, part.cycle.flat(), part.set.map(({ clock }) => clock)].flat()))
    .size;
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
    this.#widestReach = Math.max(1, ...switches.map(reachOf));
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
    if (isForbidden(this.#puzzle, from.positions)) return { way: null, isComplete: true };
    const left = this.#capped.map(
      (index) => (this.#puzzle.switches[index].max_presses ?? 0n) - (from.tallies.get(index)?.used ?? 0n),
    );
    const frontier = new Frontier();
    /** @type {Map<string, bigint>} */
    const cheapest = new Map();
    let way = best;

    frontier.push({ positions: from.positions, left, cost: 0n, bound: 0n, last: null });
    for (let visit = frontier.pop(); visit && (!way || visit.bound < way.cost); visit = frontier.pop()) {
      for (const next of this.#successors(visit)) {
        const key = `${next.positions} ${next.left}`;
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
   * switch, so this never overestimates. It is 0 only at the target.
   * @param {Positions} positions
   */
  #estimate(positions) {
    return BigInt(Math.ceil(clocksOffTarget(this.#level, positions) / this.#widestReach)) * this.#lowestPrice;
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
      const cost = before.cost + pressed.cost;
      for (const direction of pressed.turn === "forward" ? [1] : [1, -1]) {
        for (const [positions, times] of this.#amounts(before.positions, pressed, direction)) {
          const last = { move: { switch: index, times }, before };
          yield { positions, left, cost, bound: cost + this.#estimate(positions), last };
        }
      }
    }
  }

  /**
   * Where one move of a switch in one direction can lead, each board with its amount.
   * @param {Positions} start
   * @param {Switch} pressed
   * @param {number} direction
   * @returns {Generator<[Positions, number]>}
   */
  *#amounts(start, pressed, direction) {
    let positions = start;
    for (let times = direction; !this.isSpent; times += direction) {
      this.#work -= start.length + this.#capped.length + 16;
      const after = pressOnce(this.#puzzle, positions, pressed, direction);
      if ("rule" in after || areEqual(after, positions) || areEqual(after, start)) return;
      yield [after, times];
      if (pressed.turn !== "any") return;
      positions = after;
    }
  }
}
