// Help that leads on from the present board, by what the page has: one solution, and a short search.

import { lineage } from "./game.js";
import { leastCost, solutionOf } from "./puzzle.js";
import { costOfMove, isSolved, play, pressOnce } from "./rules.js";
import { Search } from "./search.js";

/** @import { Level, Move, Positions, Puzzle } from "./puzzle.js" */
/** @import { Moment } from "./rules.js" */
/** @import { Way } from "./search.js" */

/**
 * @typedef {{moves: Move[], cost: bigint, isCheapest: boolean}
 *   | {moves: null, isDeadEnd: boolean, nearest: Moment | null}} Advice
 *   The way on; or else the latest board of this game from which a way is known.
 */

/** @typedef {{advise(from: Moment, signal: AbortSignal): Advice | Promise<Advice>}} Adviser */

/** A fraction of a second on a phone. */
const SEARCH_WORK = 2_500_000;
/** Clocks, over all the boards along the solution that are kept. */
const MAX_KEPT = 4_000_000;

export class Guide {
  #puzzle;
  #level;
  #solution;
  /** @type {Map<string, {run: number, times: number, cost: bigint}>} What is left of the solution at its boards. */
  #route = new Map();

  /**
   * @param {Puzzle} puzzle
   * @param {Level} level
   */
  constructor(puzzle, level) {
    this.#puzzle = puzzle;
    this.#level = level;
    this.#solution = solutionOf(puzzle, level);
  }

  /**
   * @param {Moment} from
   * @returns {Advice}
   */
  advise(from) {
    if (this.#level.status === "unsolvable") return { moves: null, isDeadEnd: true, nearest: null };
    if (this.#puzzle.ordered && this.#route.size === 0) this.#walkSolution();
    const known = this.#knownWay(from);
    if (known && from.cost + known.cost === leastCost(this.#level)) return { ...known, isCheapest: true };

    const { way, isComplete } = this.#searchFrom(from, known, new Search(this.#puzzle, this.#level, SEARCH_WORK));
    if (way) return { ...way, isCheapest: isComplete };
    const search = new Search(this.#puzzle, this.#level, SEARCH_WORK);
    const nearest = [...lineage(from)]
      .slice(1)
      .find((moment) => this.#knownWay(moment) ?? (!search.isSpent && this.#searchFrom(moment, null, search).way));
    return { moves: null, isDeadEnd: isComplete, nearest: nearest ?? null };
  }

  #walkSolution() {
    let positions = this.#level.start;
    let costAhead = this.#level.cost ?? 0n;
    for (const [run, move] of (this.#solution ?? []).entries()) {
      const direction = Math.sign(move.times);
      costAhead -= costOfMove(this.#puzzle, move);
      for (let times = move.times; times !== 0; times -= direction) {
        const cost = costAhead + costOfMove(this.#puzzle, { ...move, times });
        this.#route.set(String(positions), { run, times, cost });
        const after = pressOnce(this.#puzzle, positions, this.#puzzle.switches[move.switch], direction);
        if ("rule" in after || this.#route.size * (positions.length + 16) > MAX_KEPT) return;
        positions = after;
      }
    }
  }

  /**
   * The rest of the solution, from a board along it.
   * @param {Positions} positions
   * @returns {{moves: () => Move[], cost: bigint} | null}
   */
  #restOfSolution(positions) {
    const place = this.#route.size > 0 && this.#route.get(String(positions));
    const solution = this.#solution;
    if (!place || !solution) return null;
    const moves = () => [{ ...solution[place.run], times: place.times }, ...solution.slice(place.run + 1)];
    return { moves, cost: place.cost };
  }

  /**
   * Where order doesn't matter, the solution's counts less the presses made lead to the same end.
   * @param {Moment} from
   * @param {Move[]} solution
   * @returns {Move[]}
   */
  #missingPresses(from, solution) {
    const counts = new Map(solution.map((move) => [move.switch, move.times]));
    return this.#puzzle.switches.flatMap(({ period, turn }, index) => {
      const circle = BigInt(period ?? 1);
      const missing = BigInt(counts.get(index) ?? 0) - (from.tallies.get(index)?.net ?? 0n);
      const forwards = ((missing % circle) + circle) % circle;
      const times = turn !== "forward" && 2n * forwards > circle ? forwards - circle : forwards;
      return times === 0n ? [] : [{ switch: index, times: Number(times) }];
    });
  }

  /**
   * Under quotas every press counts, so this is the solution less the presses made, the earliest first.
   * @param {Moment} from
   * @param {Move[]} solution
   * @returns {Move[]}
   */
  #unmadePresses(from, solution) {
    /** @type {Map<string, number>} By switch and direction. */
    const made = new Map();
    for (const [index, { used, net }] of from.tallies) {
      made.set(`${index} 1`, Number(used + net) / 2).set(`${index} -1`, Number(used - net) / 2);
    }
    return solution.flatMap((move) => {
      const key = `${move.switch} ${Math.sign(move.times)}`;
      const taken = Math.min(made.get(key) ?? 0, Math.abs(move.times));
      made.set(key, (made.get(key) ?? 0) - taken);
      const times = move.times - Math.sign(move.times) * taken;
      return times === 0 ? [] : [{ ...move, times }];
    });
  }

  /**
   * Moves as a way, if playing them wins.
   * @param {Moment} from
   * @param {Move[]} moves
   * @returns {Way | null}
   */
  #ifWinning(from, moves) {
    let moment = from;
    for (const move of moves) {
      const after = play(this.#puzzle, moment, move);
      if ("rule" in after) return null;
      moment = after;
    }
    return isSolved(this.#puzzle, this.#level, moment) ? { moves, cost: moment.cost - from.cost } : null;
  }

  /**
   * A way that takes no search.
   * @param {Moment} from
   * @returns {Way | null}
   */
  #knownWay(from) {
    if (isSolved(this.#puzzle, this.#level, from)) return { moves: [], cost: 0n };
    if (!this.#solution) return null;
    if (this.#puzzle.uses.length > 0) return this.#ifWinning(from, this.#unmadePresses(from, this.#solution));
    const moves = this.#puzzle.ordered
      ? this.#restOfSolution(from.positions)?.moves()
      : this.#missingPresses(from, this.#solution);
    return moves ? this.#withinCaps(from, moves) : null;
  }

  /**
   * @param {Moment} from
   * @param {Way | null} known
   * @param {Search} search
   */
  #searchFrom(from, known, search) {
    return search.improve(from, known, (positions, lead, cost, best) => {
      const rest = this.#restOfSolution(positions);
      if (!rest || (best && cost + rest.cost >= best.cost)) return null;
      const moves = [...lead(), ...rest.moves()];
      return this.#puzzle.uses.length > 0 ? this.#ifWinning(from, moves) : this.#withinCaps(from, moves);
    });
  }

  /**
   * Moves that lead to the target are a way, unless earlier presses have used up a cap.
   * @param {Moment} from
   * @param {Move[]} moves
   * @returns {Way | null}
   */
  #withinCaps(from, moves) {
    const used = new Map([...from.tallies].map(([index, tally]) => [index, tally.used]));
    let cost = 0n;
    for (const move of moves) {
      const presses = (used.get(move.switch) ?? 0n) + BigInt(Math.abs(move.times));
      if (presses > (this.#puzzle.switches[move.switch].max_presses ?? presses)) return null;
      used.set(move.switch, presses);
      cost += costOfMove(this.#puzzle, move);
    }
    return { moves, cost };
  }
}
