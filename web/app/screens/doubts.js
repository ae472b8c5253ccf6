// Help in finding a slip, where a board is unsolvable or an answer doesn't work in the real game.

import { button, element, fill } from "../../play/dom.js";
import { faceInWords, nameOfClock, nounOf } from "../../play/words.js";
import { knownOf } from "../answers.js";
import { describeSteps, stepsOf, switchesOf, withCheck } from "../model/lock.js";
import { ask } from "../solver.js";
import { movesTiles } from "./entry.js";

/** @import { Board } from "../../play/board.js" */
/** @import { Puzzle } from "../../play/puzzle.js" */
/** @import { Mends } from "../solver.js" */
/** @import { PuzzleVisit } from "../visit.js" */

/** Milliseconds to look for single changes. */
const MEND_TIME = 3000;
const MAX_NAMED = 3;

/**
 * @param {Puzzle} puzzle
 * @param {Mends} mends
 */
function describeMends(puzzle, { changes, is_complete }) {
  const noun = nounOf(puzzle);
  const rest = "Compare the whole board with your game, and then the target and the rules.";
  if (changes.length === 0 && !is_complete) return `Was something copied wrongly? ${rest}`;
  if (changes.length === 0 && movesTiles(puzzle)) return `Were two tiles mixed up? ${rest}`;
  if (changes.length === 0) return `No change of one ${noun} alone would make it solvable. ${rest}`;
  const ways = changes.map(([index, position]) => {
    const clock = puzzle.clocks[index];
    return `${nameOfClock(clock)} were ${faceInWords(clock, position)}`;
  });
  const which =
    changes.length <= MAX_NAMED
      ? ways.join(", or if ")
      : `any one of the ${changes.length} ${noun}s marked “?” were different`;
  const others = is_complete ? "" : " There may be others.";
  return `Was something copied wrongly? It could be solved if ${which}.${others}`;
}

/**
 * Marks the clocks whose change alone would make an unsolvable board solvable, and says so.
 * @param {PuzzleVisit} visit
 * @param {Board} board
 */
export function slipFinder({ puzzle, question, signal }, board) {
  const known = knownOf(question);
  const advice = element("p", { id: "advice", "aria-busy": "true" }, "Looking for a slip in the board…");
  /** @param {Mends} mends */
  const show = (mends) => {
    board.mark(mends.changes.map(([clock]) => [clock, "effect", "?"]));
    fill(advice, describeMends(puzzle, mends));
    advice.ariaBusy = "false";
  };
  const find = async () => (known.mends ??= await ask("mend", { question, milliseconds: MEND_TIME }, signal));
  find().then(show, () => show({ changes: [], is_complete: false }));
  return advice;
}

/**
 * For a lock that was taught: what each switch was taken to do, and an offer to try each again.
 * @param {PuzzleVisit} visit
 */
export function switchChecks({ project, go }) {
  const lock = project.work;
  if (lock.kind !== "lock") return null;
  const items = switchesOf(lock).map(([name, index]) => {
    const check = () => {
      project.change(withCheck(lock, name), `a check of switch ${name}`, "new-lock");
      go("new-lock");
    };
    const text = element(
      "span",
      {},
      element("strong", {}, name),
      ` turns ${describeSteps(stepsOf(lock, index) ?? [])}`,
    );
    return element("li", {}, text, button("Press again", check, { "aria-label": `Press ${name} again` }));
  });
  return element(
    "div",
    { id: "checks", class: "stack" },
    element("p", {}, "This is what your readings say. To check a switch, press it again and copy the dials."),
    element("ul", { class: "checks" }, ...items),
    element(
      "div",
      { class: "row" },
      button("Back to the readings", () => go("new-lock"), { id: "readings" }),
    ),
  );
}
