// A solution drawn on the board, to be followed press by press.

import { button, element, enable, fill, listenForKeys } from "../../play/dom.js";
import { motionOf } from "../../play/motion.js";
import { opening, play, splitNext } from "../../play/rules.js";
import { fingerprint, recall, remember } from "../../play/store.js";
import { describeAmount, describeMove, describeRefusal, effectMarks, instructionFor } from "../../play/words.js";
import { labelled, phraseOf, signed } from "../../play/words.js";

/** @import { Board, Mark } from "../../play/board.js" */
/** @import { Move, Positions, Puzzle } from "../../play/puzzle.js" */
/** @import { PuzzleVisit } from "../visit.js" */

/**
 * @typedef {object} Step What the player does at a time.
 * @property {number} id Its place in the solver's order.
 * @property {Move} move
 * @property {number} run
 * @property {number} ordinal Its place in that run, from 1.
 */

/** So many runs are listed at a time, around the present one. */
const MAX_LISTED = 400;

/**
 * For each run that moves one thing, what a player would call it.
 * @param {Puzzle} puzzle
 * @param {Positions} start
 * @param {Move[]} runs
 */
function namesOfRuns(puzzle, start, runs) {
  let positions = start;
  return (puzzle.ordered || puzzle.uses.length > 0 ? runs : []).map((run) => {
    const name = phraseOf(puzzle, positions, run)?.what;
    const after = play(puzzle, opening(positions), run);
    if (!("rule" in after)) positions = after.positions;
    return name;
  });
}

export class Walkthrough {
  #puzzle;
  #board;
  #runs;
  #names;
  #key;
  /** @type {Step[]} Those that are done come first, in the order in which they were. */
  #steps = [];
  #done = 0;
  #start;
  /** @type {Positions} */
  #positions;
  #previous = button("Back", () => this.#goTo(this.#done - 1), { id: "previous" });
  #next = button("Next press", () => this.#goTo(this.#done + 1), { id: "next", class: "primary wide" });
  #restart = button("Restart", () => this.#goTo(0));

  status = element("p", { id: "status", class: "status instruction", role: "status" });
  list = element("ol", { id: "moves", class: "moves" });
  toolbar = element("div", { class: "toolbar" }, this.#restart, this.#previous, this.#next);

  /**
   * @param {PuzzleVisit} visit
   * @param {Board} board
   * @param {Move[]} runs
   */
  constructor({ puzzle, level, question, signal }, board, runs) {
    this.#puzzle = puzzle;
    this.#board = board;
    this.#runs = runs;
    this.#names = namesOfRuns(puzzle, level.start, runs);
    this.#start = this.#positions = level.start;
    this.#key = fingerprint([question.toml, level.start, runs]);
    for (const [run, whole] of runs.entries()) {
      let rest = [whole];
      for (let ordinal = 1; rest.length > 0; ordinal++) {
        const [move, later] = splitNext(puzzle, rest);
        this.#steps.push({ id: this.#steps.length, move, run, ordinal });
        rest = later;
      }
    }
    const forwards = () => this.#next.click();
    listenForKeys({ n: forwards, arrowright: forwards, arrowleft: () => this.#previous.click() }, signal);
    board.element.addEventListener("click", ({ target }) => {
      const control = target instanceof Element && target.closest(".clock");
      if (control instanceof HTMLElement) this.#tap(board.controls.indexOf(control));
    });
    this.#resume();
  }

  #resume() {
    const { key, ids } = Object(recall("walkthrough"));
    /** @type {Set<number>} */
    const done = new Set(key === this.#key ? ids : []);
    this.#steps = [...[...done].map((id) => this.#steps[id]), ...this.#steps.filter(({ id }) => !done.has(id))];
    this.#goTo(done.size);
  }

  /**
   * Makes the press that sits on a clock, or the next one if it moves what is there.
   * @param {number} clock
   */
  #tap(clock) {
    const next = this.#steps.at(this.#done);
    const flows = (next && motionOf(this.#puzzle, this.#positions, next.move)?.flows) ?? [];
    if (flows.some(({ from }) => from === clock)) this.#goTo(this.#done + 1);
    else this.#tickOff(({ move }) => this.#puzzle.switches[move.switch].home === clock);
  }

  /**
   * Makes the first such step that is left, unless the order matters and another comes before it.
   * @param {(step: Step) => boolean} isWanted
   */
  #tickOff(isWanted) {
    const ahead = this.#steps.slice(this.#done).findIndex(isWanted);
    if (ahead < 0 || (ahead > 0 && this.#puzzle.ordered)) return;
    const [step] = this.#steps.splice(this.#done + ahead, 1);
    this.#steps.splice(this.#done, 0, step);
    this.#goTo(this.#done + 1);
  }

  /** @param {number} wanted The number of steps that are done. */
  #goTo(wanted) {
    const only = wanted === this.#done + 1 && this.#steps.at(this.#done);
    const flows = only ? motionOf(this.#puzzle, this.#positions, only.move)?.flows : null;
    if (wanted < this.#done) {
      this.#done = 0;
      this.#positions = this.#start;
    }
    for (const { move } of this.#steps.slice(this.#done, wanted)) {
      const after = play(this.#puzzle, opening(this.#positions), move);
      if ("rule" in after) return fill(this.status, describeRefusal(this.#puzzle, move, after));
      this.#positions = after.positions;
      this.#done++;
    }
    remember("walkthrough", { key: this.#key, ids: this.#steps.slice(0, this.#done).map(({ id }) => id) });
    this.#show();
    this.#board.glide(flows ?? []);
  }

  #show() {
    const step = this.#steps.at(this.#done);
    const isOver = step === undefined;
    if (step) this.#instruct(step);
    else if (this.#steps.length > 0) fill(this.status, "Done: the board shows the target.");
    else fill(this.status, "The board already shows the target.");
    this.#board.element.classList.toggle("solved", isOver);
    this.#board.show(this.#positions);
    this.#board.mark(step ? this.#marks(step.move) : []);
    this.#listRuns(step?.run ?? this.#runs.length);
    enable(this.#restart, this.#done > 0);
    enable(this.#previous, this.#done > 0);
    enable(this.#next, !isOver);
  }

  /** @param {Step} step */
  #instruct({ move, run, ordinal }) {
    const pressed = this.#puzzle.switches[move.switch];
    const isSingle = pressed.turn !== "any" && Math.abs(move.times) === 1;
    const direction = move.times < 0 ? " backwards" : "";
    const what = isSingle ? labelled("switch", pressed) + direction : describeMove(this.#puzzle, move);
    const { times } = this.#runs[run];
    const share = times !== move.times && ` (${ordinal} of ${Math.abs(times)})`;
    const order = this.#puzzle.ordered ? "Keep to this order." : "Any order works.";
    const count = element("small", {}, `Step ${this.#done + 1} of ${this.#steps.length}. ${order}`);
    const phrase = phraseOf(this.#puzzle, this.#positions, move) ?? { verb: "Press", what };
    const instruction = instructionFor(this.#puzzle, move);
    const named = element("span", {}, `${phrase.verb} `, element("strong", {}, phrase.what), share);
    // A switch's description says it all, and its name would only be in the way.
    if (pressed.description)
      fill(this.status, element("strong", { class: "how" }, `${instruction}.`), share, " ", count);
    else fill(this.status, named, " ", instruction && element("span", {}, `${instruction}. `), count);
  }

  /**
   * The presses that are left, on their cells. A switch beside the board shows what it will turn.
   * @param {Move} next
   * @returns {Mark[]}
   */
  #marks(next) {
    const { switches, ordered } = this.#puzzle;
    if (switches[next.switch].home === null) {
      return [...effectMarks(this.#puzzle, this.#positions, next)].map(([clock, text]) => [clock, "effect", text]);
    }
    /** @type {Map<number, number>} */
    const counts = new Map();
    for (const { move } of this.#steps.slice(this.#done, ordered ? this.#done + 1 : undefined)) {
      counts.set(move.switch, (counts.get(move.switch) ?? 0) + move.times);
    }
    return [...counts].flatMap(([index, times]) => {
      const { home, turn } = switches[index];
      const text = turn === "forward" ? `×${times}` : signed(times);
      return home === null ? [] : [[home, index === next.switch ? "next" : "press", text]];
    });
  }

  /** @param {number} present */
  #listRuns(present) {
    const first = Math.floor(Math.min(present, this.#runs.length - 1) / MAX_LISTED) * MAX_LISTED;
    const unfinished = new Set(this.#steps.slice(this.#done).map(({ run }) => run));
    const items = this.#runs.slice(first, first + MAX_LISTED).map((move, offset) => {
      const run = first + offset;
      const attributes = { class: unfinished.has(run) ? "" : "done", "aria-current": run === present && "step" };
      const amount = element("strong", {}, describeAmount(this.#puzzle, move));
      const name = labelled("switch", this.#puzzle.switches[move.switch]);
      const item = element("li", attributes, ...(this.#names[run] ? [this.#names[run]] : [name, " ", amount]));
      item.addEventListener("click", () => this.#tickOff((step) => step.run === run));
      return item;
    });
    const later = this.#runs.length - first - MAX_LISTED;
    fill(this.list, ...items, later > 0 && element("li", {}, `and ${later} more`));
    this.list.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  }
}
