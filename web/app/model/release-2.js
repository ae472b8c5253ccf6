// Takes up what release 2 kept in storage: the last puzzle with its Undo, and the two half-filled forms.
//
// Its saved games are read when their level is played. Its own keys are left as they are.

import { fingerprint, recall, remember } from "../../play/store.js";
import { ANY, blankFaces } from "./faces.js";
import { blankGrid } from "./grid.js";
import { blankLock } from "./lock.js";
import { fileWork, rulesViewOf } from "./work.js";

/** @import { Question } from "../solver.js" */
/** @import { Grid } from "./grid.js" */
/** @import { Lock } from "./lock.js" */
/** @import { Shelf } from "./shelf.js" */
/** @import { Work } from "./work.js" */

/**
 * @typedef {object} OldLock Readings are positions. Where a press has none, the dial stayed as it was.
 * @property {number} dials
 * @property {number} lowest
 * @property {number[]} highest
 * @property {boolean} blocks
 * @property {boolean} goesBothWays
 * @property {string} target
 * @property {(number | null)[]} first
 * @property {{name: string, isBackwards: boolean, shown: (number | null)[]}[]} presses
 */

/**
 * @param {OldLock} old
 * @returns {Lock}
 */
function lockOf({ dials, lowest, highest, blocks, goesBothWays, target, first, presses }) {
  let last = Array(dials).fill(String(lowest));
  /** @param {(number | null)[]} shown */
  const next = (shown) =>
    (last = last.map((face, dial) => {
      const position = shown[dial] ?? null;
      return position === null ? face : String(Math.min(position + lowest, highest[dial] ?? highest[0]));
    }));
  const words = target.match(/[^\s,;/|[\]]+/g) ?? [];
  const isRunTogether = words.length === 1 && words[0].length === dials && Math.max(...highest) < 10;
  const wanted = isRunTogether && /^[\d?]+$/.test(target) ? [...target] : words;
  return {
    ...blankLock(),
    dials,
    faces: { ...blankFaces("numbers", highest.join(" ")), lowest },
    blocks,
    goesBothWays,
    target: wanted.length > 1 || wanted[0] === ANY ? wanted : (wanted[0]?.toLowerCase() ?? null),
    first: next(first),
    presses: presses.map(({ name, isBackwards, shown }) => ({ name, isBackwards, before: null, after: next(shown) })),
  };
}

/**
 * @param {Partial<Grid> & {colours: number}} old
 * @returns {Grid}
 */
function gridOf({ colours, ...rest }) {
  const faces = { ...blankFaces(colours === 2 ? "lamps" : "numbers", String(colours - 1)), lowest: 0 };
  return { ...blankGrid(), ...rest, faces, target: "0" };
}

/**
 * @param {{question: Question}} place
 * @returns {Work[]}
 */
function boardsOf({ question }) {
  const { puzzle, earlier } = Object(recall("undo"));
  /** @type {Omit<Question, "toml">[]} */
  const boards = puzzle === fingerprint(question.toml) ? earlier : [];
  return [...boards, question].map((board) => fileWork({ ...board, toml: question.toml }));
}

/** @type {Record<string, (stored: any) => Work[]>} By key, the versions of a work, with the present one last. */
const READERS = {
  "new board": (draft) => [gridOf(draft)],
  "new lock": (versions) => versions.map(lockOf),
  "last place": boardsOf,
};

/** @param {Shelf} shelf */
export function takeUpRelease2(shelf) {
  for (const [key, read] of Object.entries(READERS)) {
    const mark = `${key} taken up`;
    if (recall(key) === null || recall(mark)) continue;
    try {
      const versions = read(recall(key));
      const [work] = versions.splice(-1);
      const view = work.kind === "file" ? "board" : rulesViewOf(work);
      const project = shelf.begin(work);
      project.backdate(versions, "an earlier change", view);
      // What there is no room for now is tried again on the next visit.
      if (shelf.keep(project)) remember(mark, true);
    } catch {
      // It is not what release 2 wrote, so there is nothing to take up.
    }
  }
}
