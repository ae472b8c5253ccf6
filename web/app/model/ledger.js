// The game of one question, as the Player reads and changes it. Its moves are steps of the project's history.

import { readMoves, writeMoves } from "./link.js";
import { gameKeyOf } from "./work.js";

/** @import { Ledger } from "../../play/game.js" */
/** @import { Move } from "../../play/puzzle.js" */
/** @import { Question } from "../solver.js" */
/** @import { Project, Step } from "./project.js" */

const WHAT = "a move in your game";
/** So many moves at a time are made into steps. */
const MAX_BACKDATED = 50;

/**
 * @param {Project} project
 * @param {Question} question
 * @param {{versions: Move[][], standing: number}} saved The game that release 2 kept, after each of its actions.
 *   It stands until the work has a game of its own.
 * @returns {Ledger}
 */
export function ledgerOf(project, question, { versions, standing }) {
  const key = gameKeyOf(question);
  /** @type {{text: string | undefined, moves: Move[]} | null} */
  let read = null;
  const present = () => {
    const text = project.work.games[key];
    if (!read || read.text !== text) read = { text, moves: text === undefined ? versions[standing] : readMoves(text) };
    return read.moves;
  };
  /** @param {readonly Move[]} moves */
  const workWith = (moves) => ({ ...project.work, games: { ...project.work.games, [key]: writeMoves(moves) } });
  /** @param {Step | undefined} step */
  const isMove = (step) => step?.what === WHAT && Object(step.fields.games)[key] !== project.work.games[key];
  const isAsSaved = () => project.work.games[key] === undefined;
  /** @param {readonly Move[]} moves */
  const change = (moves) => project.change(workWith(moves), WHAT, "play");

  return {
    get moves() {
      return present();
    },
    get canUndo() {
      return isMove(project.nextUndo) || (isAsSaved() ? standing : present().length) > 0;
    },
    get canRedo() {
      return isMove(project.nextRedo) || (isAsSaved() && standing + 1 < versions.length);
    },
    change,
    undo() {
      // Moves that came with a link, or that lie behind other changes, are taken back like any others.
      if (!isMove(project.nextUndo)) {
        const moves = present();
        const counts = [...Array(isAsSaved() ? standing : moves.length).keys()].slice(-MAX_BACKDATED);
        const earlier = counts.map((count) => workWith(isAsSaved() ? versions[count] : moves.slice(0, count)));
        if (earlier.length === 0) return;
        project.backdate(earlier, WHAT, "play");
      }
      project.undo();
    },
    redo() {
      if (isMove(project.nextRedo)) return project.redo();
      const undone = isAsSaved() ? versions.slice(standing + 1) : [];
      undone.forEach(change);
      for (let ahead = undone.length; ahead > 1 && isMove(project.nextUndo); ahead--) project.undo();
    },
    // While the game is on the screen, nothing else changes it.
    watch() {},
  };
}
