// One level in play. Every change can be undone, going back included, and all of it is kept.

import { opening, play } from "./rules.js";
import { fingerprint, recall, remember, watchStore } from "./store.js";

/** @import { Level, Move, Puzzle } from "./puzzle.js" */
/** @import { Moment, Refusal } from "./rules.js" */

/**
 * @typedef {object} Ledger Where a game's moves and their history are kept.
 * @property {readonly Move[]} moves From the start to the present board.
 * @property {boolean} canUndo
 * @property {boolean} canRedo
 * @property {(moves: readonly Move[]) => void} change
 * @property {() => void} undo
 * @property {() => void} redo
 * @property {(listener: () => void, signal: AbortSignal) => void} watch Tells of changes that another tab makes.
 */

/** @typedef {Move | {backTo: number}} Action A move, or a return to the board after so many moves. */
/** @typedef {{actions: Action[], standing: number}} Save The actions after the first `standing` were undone. */

/**
 * The boards of a game from `moment` back to the start.
 * @param {Moment} moment
 * @returns {Generator<Moment>}
 */
export function* lineage(moment) {
  for (let at = /** @type {Moment | undefined} */ (moment); at; at = at.last?.before) yield at;
}

/**
 * How many moves two games begin with alike.
 * @param {readonly Move[]} ours
 * @param {readonly (Move | undefined)[]} theirs
 */
function sharedLength(ours, theirs) {
  const parting = ours.findIndex((move, at) => move.switch !== theirs[at]?.switch || move.times !== theirs[at].times);
  return parting < 0 ? ours.length : parting;
}

/**
 * What a level's game is stored under. Any change to it would lose the games that are saved.
 * @param {Puzzle} puzzle
 * @param {Level} level
 */
function saveKeyOf(puzzle, { name, start, target, targets, formulas }) {
  const clocks = puzzle.clocks.map(({ modulus, overflow }) => [modulus, overflow]);
  const switches = puzzle.switches.map((rule) => (rule.description ? { ...rule, description: undefined } : rule));
  const further = [puzzle.uses.length > 0 && puzzle.uses, puzzle.formulas, formulas].filter(Boolean);
  return `game ${fingerprint([clocks, switches, puzzle.avoid, name, start, target, targets, ...further])}`;
}

/**
 * As much of a save as can be read.
 * @param {string} key
 * @returns {Save}
 */
function readSave(key) {
  const stored = Object(recall(key));
  /** @type {Action[]} */
  const actions = [];
  for (const action of Array.isArray(stored.actions) ? stored.actions : []) {
    const { switch: index, times, backTo } = Object(action);
    if (Number.isInteger(index) && Number.isSafeInteger(times)) actions.push({ switch: index, times });
    else if (Number.isInteger(backTo) && backTo >= 0) actions.push({ backTo });
    else break;
  }
  const standing = Number.isInteger(stored.standing) && stored.standing >= 0 ? stored.standing : Infinity;
  return { actions, standing: Math.min(standing, actions.length) };
}

/** @param {Save} save */
function movesOfSave({ actions, standing }) {
  /** @type {Move[]} */
  const moves = [];
  for (const action of actions.slice(0, standing)) {
    if ("backTo" in action) moves.splice(action.backTo);
    else moves.push(action);
  }
  return moves;
}

/**
 * The game that a `StoredLedger` has of a level: the moves at the start and after each action, and which are present.
 * @param {Puzzle} puzzle
 * @param {Level} level
 */
export function savedGame(puzzle, level) {
  const { actions, standing } = readSave(saveKeyOf(puzzle, level));
  /** @type {Move[][]} */
  const versions = [[]];
  for (const [at, action] of actions.entries()) {
    versions.push("backTo" in action ? versions[at].slice(0, action.backTo) : [...versions[at], action]);
  }
  return { versions, standing };
}

/**
 * A game in the browser's storage. All tabs share it, and each adds to what is stored, so none overwrites another.
 * @implements {Ledger}
 */
export class StoredLedger {
  #key;
  #save;
  #onRefusal;

  /**
   * @param {Puzzle} puzzle
   * @param {Level} level
   * @param {() => void} onRefusal Called when the browser won't store a change.
   */
  constructor(puzzle, level, onRefusal) {
    this.#key = saveKeyOf(puzzle, level);
    this.#save = readSave(this.#key);
    this.#onRefusal = onRefusal;
  }

  get moves() {
    return movesOfSave(this.#save);
  }

  get canUndo() {
    return this.#save.standing > 0;
  }

  get canRedo() {
    return this.#save.standing < this.#save.actions.length;
  }

  /** @param {readonly Move[]} moves */
  change(moves) {
    const stored = readSave(this.#key);
    const earlier = movesOfSave(stored);
    const shared = sharedLength(earlier, moves);
    const retreat = shared < earlier.length ? [{ backTo: shared }] : [];
    const actions = [...stored.actions.slice(0, stored.standing), ...retreat, ...moves.slice(shared)];
    this.#write({ actions, standing: actions.length });
  }

  undo() {
    const { actions, standing } = readSave(this.#key);
    this.#write({ actions, standing: Math.max(standing - 1, 0) });
  }

  redo() {
    const { actions, standing } = readSave(this.#key);
    this.#write({ actions, standing: Math.min(standing + 1, actions.length) });
  }

  /** @type {Ledger["watch"]} */
  watch(listener, signal) {
    const follow = () => {
      this.#save = readSave(this.#key);
      listener();
    };
    watchStore(this.#key, follow, signal);
  }

  /** @param {Save} save */
  #write(save) {
    this.#save = save;
    if (!remember(this.#key, save)) this.#onRefusal();
  }
}

/** The moves of a ledger, played by the rules. So a damaged save or link can't lead to an illegal board. */
export class Game {
  #puzzle;
  #ledger;
  /** @type {Move[]} */
  #moves = [];
  /** @type {Moment[]} The start, and the result of each move. */
  #moments;

  /**
   * @param {Puzzle} puzzle
   * @param {Level} level
   * @param {Ledger} ledger
   */
  constructor(puzzle, level, ledger) {
    this.#puzzle = puzzle;
    this.#ledger = ledger;
    this.#moments = [opening(level.start)];
    this.follow();
  }

  get present() {
    return this.#moments[this.#moves.length];
  }

  /** Catches up with the ledger. */
  follow() {
    const { moves } = this.#ledger;
    this.#keep(sharedLength(this.#moves, moves));
    for (const move of moves.slice(this.#moves.length)) {
      if (!(move.switch in this.#puzzle.switches) || this.#advance(move)) break;
    }
  }

  /**
   * @param {Move} move
   * @returns {Refusal | null}
   */
  make(move) {
    const refusal = this.#advance(move);
    if (!refusal) this.#ledger.change([...this.#moves]);
    return refusal;
  }

  /** @param {number} moveCount */
  goBack(moveCount) {
    this.#keep(moveCount);
    this.#ledger.change([...this.#moves]);
  }

  /** @param {number} moveCount */
  #keep(moveCount) {
    this.#moves.splice(moveCount);
    this.#moments.splice(moveCount + 1);
  }

  /**
   * @param {Move} move
   * @returns {Refusal | null}
   */
  #advance(move) {
    const result = play(this.#puzzle, this.present, move);
    if ("rule" in result) return result;
    this.#moves.push(move);
    this.#moments.push(result);
    return null;
  }
}
