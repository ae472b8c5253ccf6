// What was found out about the latest questions, so that coming back to an answer never searches again.

import { fingerprint, recall, remember } from "../play/store.js";
import { textOf } from "./model/work.js";

/** @import { Mends, Progress, Question, Solved } from "./solver.js" */

/**
 * @typedef {object} Known
 * @property {Solved} [solved]
 * @property {{progress: Progress | null, timeToBest: number}} [cancelled] What the search had when it was ended.
 * @property {boolean} [searchesOn] Whether the player has just asked for more than is known.
 * @property {Mends} [mends]
 */

const MAX_KNOWN = 20;
const BEST_SO_FAR = "best so far";

/** @type {Map<string, Known>} */
const known = new Map();

/**
 * The record of a question, to read and to add to.
 * @param {Question} question
 * @returns {Known}
 */
export function knownOf(question) {
  const text = textOf(question);
  const record = known.get(text) ?? { solved: storedBest(text) };
  known.delete(text);
  known.set(text, record);
  if (known.size > MAX_KNOWN) known.delete([...known.keys()][0]);
  return record;
}

/**
 * A search may not find an unproved solution again, and a player may be half through it. So it outlasts a reload.
 * @param {Question} question
 * @param {Solved} solved
 */
export function storeBest(question, { level, ...words }) {
  remember(BEST_SO_FAR, {
    key: fingerprint(textOf(question)),
    ...words,
    level: { ...level, cost: String(level.cost) },
  });
}

/**
 * @param {string} text
 * @returns {Solved | undefined}
 */
function storedBest(text) {
  const { key, verdict, rest, level } = Object(recall(BEST_SO_FAR));
  if (!key || key !== fingerprint(text)) return undefined;
  return { verdict, rest, level: { ...level, cost: BigInt(level.cost) } };
}
