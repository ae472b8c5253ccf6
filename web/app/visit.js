// What a screen is given. It shows the project, and changes it only on the player's own action.

import { button, enable, listenForKeys } from "../play/dom.js";
import { notify } from "./frame.js";

/** @import { Ledger } from "../play/game.js" */
/** @import { Positions } from "../play/puzzle.js" */
/** @import { Project, Step } from "./model/project.js" */
/** @import { Shelf } from "./model/shelf.js" */
/** @import { Work } from "./model/work.js" */
/** @import { Opened, Question } from "./solver.js" */

/**
 * @typedef {object} Ways
 * @property {AbortSignal} signal Aborted when the screen is left.
 * @property {Shelf} shelf
 * @property {(view: string, project?: Project) => void} go To another screen, from which Back returns.
 * @property {(view: string) => void} replace The same, in place of this screen. It may be this one, built anew.
 */

/**
 * @typedef {object} OfProject
 * @property {Project} project
 * @property {string} view
 * @property {(work: Work, what: string, burst?: string) => void} change One step of the project's history.
 */

/**
 * @typedef {object} OfPuzzle
 * @property {Question} question As it was when the screen was built.
 * @property {boolean} needsBoard Whether this screen stands in for one that has no board to work on.
 * @property {Ledger} game
 * @property {{name: string, open: () => void}} [nextLevel]
 * @property {(start: Positions, what: string, view: string) => void} takeBoard Makes it the board, and goes there.
 */

/** @typedef {Ways & OfProject} Visit */
/** @typedef {Visit & Opened & OfPuzzle} PuzzleVisit */

/**
 * Undo and Redo. A step that was made on another screen leads there, so that nothing changes out of sight.
 * @param {Visit} visit
 */
export function historyTools({ project, view, replace, signal }) {
  /** @type {(step: Step | undefined, way: "undo" | "redo", verb: string) => void} */
  const travel = (step, way, verb) => {
    if (!step) return;
    // This screen ends first, lest it answer the change by building itself anew.
    if (step.view !== view) replace(step.view);
    project[way]();
    notify(`${verb}: ${step.what}.`);
  };
  const undo = button("Undo", () => travel(project.nextUndo, "undo", "Undone"), { id: "undo" });
  const redo = button("Redo", () => travel(project.nextRedo, "redo", "Redone"), { id: "redo" });
  const show = () => {
    enable(undo, project.nextUndo !== undefined);
    enable(redo, project.nextRedo !== undefined);
  };
  show();
  project.watch(show, signal);
  listenForKeys({ u: () => undo.click(), y: () => redo.click() }, signal);
  return [undo, redo];
}

/**
 * Single keys that add text are one step, and so are those that delete it. A paste is a step of its own.
 * @param {string} field
 * @param {string} before
 * @param {string} after
 */
export function burstOf(field, before, after) {
  const growth = after.length - before.length;
  return Math.abs(growth) === 1 ? `${field} ${growth}` : undefined;
}
