// All that a player has made of one puzzle: its rules, its board, its games and its file's text.
//
// A work is plain data, and is never changed in place. It is stored: whatever it holds, later releases must read.

import { fingerprint } from "../../play/store.js";
import { ANY, facesOf } from "./faces.js";
import { drawnOver, faultsOfGrid, fileOfGrid, positionsIn } from "./grid.js";
import { faultsOfLock, fileOfLock, tappedStart } from "./lock.js";

/** @import { Positions } from "../../play/puzzle.js" */
/** @import { Question, Target } from "../solver.js" */
/** @import { Grid } from "./grid.js" */
/** @import { Lock } from "./lock.js" */

/** @typedef {Record<string, string>} Games The moves of each game as a link writes them, by its question. */
/** @typedef {Map<string, {text: string, isMissing: boolean}>} Faults What is wrong in a form, or still to be done. */

/**
 * @typedef {object} File A puzzle's text, and what was tapped in on top of it.
 * @property {"file"} kind
 * @property {string} toml
 * @property {number} level
 * @property {Positions | null} start
 * @property {Target | null} target
 * @property {Games} games
 */

/** @typedef {File | Grid | Lock} Work The text of a form's file is worked out from the form, and never kept. */

/**
 * @param {Question} question
 * @param {Games} games
 * @returns {File}
 */
export function fileWork({ toml, level, start, target }, games = {}) {
  return { kind: "file", toml, level: level ?? 0, start: start ?? null, target: target ?? null, games };
}

/**
 * The view in which a work's rules are changed.
 * @param {Work} work
 */
export function rulesViewOf({ kind }) {
  return kind === "file" ? "file" : `new-${kind}`;
}

/**
 * @param {Work} work
 * @returns {Faults}
 */
export function faultsOf(work) {
  if (work.kind === "file") return new Map();
  return work.kind === "lock" ? faultsOfLock(work) : faultsOfGrid(work);
}

/**
 * What is shown, solved, played and linked to. Every screen gets it from here.
 * @param {Work} work
 * @returns {Question | null} Null while a form is unfinished.
 */
export function questionOf(work) {
  if (faultsOf(work).size > 0) return null;
  switch (work.kind) {
    case "file":
      return { toml: work.toml, level: work.level, start: work.start ?? undefined, target: work.target ?? undefined };
    case "lock":
      return { toml: fileOfLock(work), level: 0, start: tappedStart(work) ?? undefined };
    case "board": {
      const start = work.start ? positionsIn(work, work.start).map((position) => position ?? 0) : undefined;
      return { toml: fileOfGrid(work), level: 0, start };
    }
  }
}

/**
 * Equal for two questions if they ask the same in the same words.
 * @param {Question} question
 */
export function textOf({ toml, level, start, target }) {
  return JSON.stringify([toml, level ?? 0, start ?? null, target ?? null]);
}

/**
 * A game belongs to its rules, board and target. It is set aside while one of them differs, and comes back with them.
 * @param {Question} question
 */
export function gameKeyOf(question) {
  return fingerprint(textOf(question));
}

/**
 * @param {Work} work
 * @param {Positions} start
 * @returns {Work}
 */
export function withStart(work, start) {
  switch (work.kind) {
    case "file":
      return { ...work, start };
    case "lock":
      return { ...work, now: start.map((position, dial) => facesOf(work.faces, dial)[position]) };
    case "board":
      return { ...work, start: drawnOver(work, work.start ?? [], start) };
  }
}

/**
 * @param {Work} work
 * @param {Target} target
 * @returns {Work}
 */
export function withTarget(work, target) {
  if (work.kind === "file") return { ...work, target };
  if (target === "same") return { ...work, target };
  const faces = target.map((position, clock) => facesOf(work.faces, clock)[position ?? -1] ?? ANY);
  // One face for all also holds for the cells that a larger board would add.
  if (faces[0] !== ANY && faces.every((face) => face === faces[0])) return { ...work, target: faces[0] };
  if (work.kind === "lock") return { ...work, target: faces };
  return { ...work, target: drawnOver(work, Array.isArray(work.target) ? work.target : [], target) };
}

/**
 * One of the file's own boards, with its target. The file's text stays as it is.
 * @param {Work} work
 * @param {number} level
 * @returns {Work}
 */
export function withLevel(work, level) {
  return work.kind === "file" ? { ...work, level, start: null, target: null } : work;
}

/**
 * A name to list a work by. It needs no solver, so it takes a file's `name` only as most people write it.
 * @param {Work} work
 */
export function titleOf(work) {
  if (work.kind === "lock") return `My lock of ${work.dials} dial${work.dials === 1 ? "" : "s"}`;
  if (work.kind === "board") return `My ${work.rows}×${work.columns} board`;
  const [head] = work.toml.split(/^\s*\[/m, 1);
  return /^\s*name\s*=\s*(["'])(.+?)\1\s*(#.*)?$/m.exec(head)?.[2].replaceAll('\\"', '"') ?? "Puzzle file";
}
