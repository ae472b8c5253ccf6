// The exported page's game, with the real engines behind its help.

import { lineage } from "../../play/game.js";
import { Player } from "../../play/player.js";
import { solutionOf } from "../../play/puzzle.js";
import { ask } from "../solver.js";

/** @import { Advice, Adviser } from "../../play/guide.js" */
/** @import { Moment } from "../../play/rules.js" */
/** @import { PuzzleVisit } from "../visit.js" */

/** Milliseconds for a hint. After that the best way so far serves, marked as unproved. */
const HINT_TIME = 5000;
/** Milliseconds for the least cost that is shown beside the player's. */
const PAR_TIME = 1000;
/** Milliseconds that the board waits for it. */
const PAR_WAIT = 150;

/**
 * @param {PuzzleVisit} visit
 * @param {Moment} from
 */
async function solveFrom({ puzzle, question, signal }, { positions, tallies }) {
  /** @type {[number, number][]} */
  const spent = [];
  for (const [index, { used }] of tallies) {
    if (puzzle.switches[index].max_presses !== null || puzzle.uses.length > 0) spent.push([index, Number(used)]);
  }
  const request = { question: { ...question, start: positions, spent }, milliseconds: HINT_TIME };
  return (await ask("solve", request, signal)).level;
}

/**
 * Whatever a dead end leads to is dead too, so bisection finds the last board that isn't.
 * @param {PuzzleVisit} visit
 * @param {Moment} lost
 */
async function lastHope(visit, lost) {
  const boards = [...lineage(lost)];
  let dead = 0;
  let alive = boards.length;
  while (alive - dead > 1) {
    const middle = (dead + alive) >> 1;
    if ((await solveFrom(visit, boards[middle])).sequence) alive = middle;
    else dead = middle;
  }
  return boards.at(alive) ?? null;
}

/**
 * @param {PuzzleVisit} visit
 * @param {Moment} from
 * @returns {Promise<Advice>}
 */
async function advise(visit, from) {
  const level = await solveFrom(visit, from);
  const moves = solutionOf(visit.puzzle, level);
  if (moves) return { moves, cost: level.cost ?? 0n, isCheapest: level.status === "solved" };
  return { moves: null, isDeadEnd: level.status === "unsolvable", nearest: await lastHope(visit, from) };
}

/** @param {PuzzleVisit} visit */
export async function playScreen(visit) {
  const { puzzle, level, question, signal } = visit;
  /** @type {Adviser} */
  const adviser = { advise: (from, ending) => advise({ ...visit, signal: AbortSignal.any([signal, ending]) }, from) };
  const solving = ask("solve", { question, milliseconds: PAR_TIME }, signal).catch(() => null);
  const player = new Player(puzzle, level, { ledger: visit.game, adviser, nextLevel: visit.nextLevel, signal });
  const learning = solving.then((solved) => solved && solved.level.status !== "stopped" && player.learn(solved.level));
  await Promise.race([learning, new Promise((resolve) => setTimeout(resolve, PAR_WAIT))]);
  return player.element;
}
