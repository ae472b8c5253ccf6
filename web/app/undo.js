// Undo for tapping in a board. It outlasts a reload.

import { fingerprint, recall, remember } from "../play/store.js";

/** @import { Question } from "./solver.js" */

const MAX_UNDONE = 300;

/** What was on the screen before each change, kept for the puzzle that was last tapped in. */
export class UndoStack {
  #puzzle;
  /** @type {Omit<Question, "toml">[]} */
  #earlier;

  /** @param {string} toml */
  constructor(toml) {
    const { puzzle, earlier } = Object(recall("undo"));
    this.#puzzle = fingerprint(toml);
    this.#earlier = puzzle === this.#puzzle ? earlier : [];
  }

  get isEmpty() {
    return this.#earlier.length === 0;
  }

  /** @param {Question} question */
  push({ level, start, target }) {
    this.#earlier = [...this.#earlier.slice(-MAX_UNDONE), { level, start, target }];
    this.#save();
  }

  pop() {
    const last = this.#earlier.pop();
    this.#save();
    return last;
  }

  #save() {
    remember("undo", { puzzle: this.#puzzle, earlier: this.#earlier });
  }
}
