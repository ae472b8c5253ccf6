// Tapping in what the game shows, or what it should show in the end.

import { Board } from "../../play/board.js";
import { button, element, enable, fill, listenForKeys } from "../../play/dom.js";
import { faceInWords, faceOf, labelled } from "../../play/words.js";
import { dropdown, field, textField } from "../frame.js";
import { ask, messageOf } from "../solver.js";
import { UndoStack } from "../undo.js";

/** @import { PuzzleVisit } from "../main.js" */
/** @import { Question, Target } from "../solver.js" */

/** A clock with more positions is typed in, since tapping round it takes too long. */
const MAX_TAPPED = 12;

class Entry {
  #visit;
  #view;
  #question;
  #undoStack;
  #board;
  /** @type {(number | null)[]} Null is a clock that the target leaves free. */
  #shown;
  /** The clocks that the proof of an unsolvable board counts. They stay marked while single clocks are mended. */
  #suspects;
  /** Solving waits for it, lest it answer for the board from before the typing. */
  #isTypedTextRead = Promise.resolve(true);
  #status = element("p", { id: "status", class: "status", role: "status" });
  #picker = element("div", { class: "row" });
  /** Once a board is changed it names no level, so that the same one can be loaded again. */
  #levels;
  #undo = button("Undo", () => this.#takeBack(), { id: "undo" });

  /**
   * @param {PuzzleVisit} visit
   * @param {"board" | "target"} view
   */
  constructor(visit, view) {
    const { puzzle, level, question } = visit;
    this.#visit = visit;
    this.#view = view;
    this.#question = question;
    this.#suspects = visit.suspects;
    this.#undoStack = new UndoStack(question.toml);
    const wanted = Array.isArray(level.target) ? level.target : puzzle.clocks.map(() => null);
    this.#shown = [...(view === "board" ? level.start : wanted)];

    /** @type {[string, string][]} */
    const names = puzzle.levels.map(({ name }, index) => [String(index), name]);
    const loaded = question.start ? "" : String(question.level ?? 0);
    this.#levels = dropdown([["", "Choose…"], ...names], loaded, (index) => index && this.#takeLevel(Number(index)));
    this.#levels.id = "level";

    this.#board = new Board(puzzle, () => true);
    if (view === "board") this.#board.showTarget(level);
    this.#board.show(this.#shown);
    this.#mark([]);
    for (const [clock, control] of this.#board.controls.entries()) {
      // Undo builds the screen anew, and the focus finds its way back by this.
      control.id = `clock-${clock}`;
      control.addEventListener("click", (event) => this.#tap(clock, event.shiftKey ? -1 : 1));
      control.addEventListener("keydown", (event) => this.#type(clock, event));
    }

    const solve = async () => {
      if (!(await this.#isTypedTextRead)) return;
      // A blank board is a start too, once it is asked for.
      const start = this.#question.start ?? (visit.has_start ? undefined : level.start);
      visit.go({ view: "answer", question: { ...this.#question, start } });
    };
    const blank = puzzle.clocks.map(() => 0);
    const clear = () => this.#change(blank, "Cleared.");
    const segments = [this.#segment("board", "Your board"), this.#segment("target", "The target")];
    const panel = element(
      "div",
      { class: "panel" },
      element("div", { class: "segments" }, ...segments),
      this.#status,
      element("div", { class: "scroller stack tall" }, this.#picker, ...this.#otherWays()),
      element(
        "div",
        { class: "toolbar" },
        this.#undo,
        button("Clear", clear, { id: "clear" }),
        button("Solve", solve, { id: "solve", class: "primary wide" }),
      ),
    );
    this.element = element("div", { class: "screen" }, this.#board.element, panel);
    listenForKeys({ u: () => this.#undo.click() }, visit.signal);
    const task = `Tap the board until it matches ${view === "board" ? "your game" : "the target"}.`;
    if (visit.suspects.length > 0) this.#say("Hold those marked “?” against your game, and tap any that differ.");
    else if (visit.needsBoard) this.#say(`There is nothing to solve or play yet. ${task}`, "refused");
    else this.#say(`${task} ${level.goal}`);
  }

  /** @param {number[]} chosen */
  #mark(chosen) {
    /** @type {[number, "effect" | "chosen", string][]} */
    const marks = this.#suspects.map((clock) => [clock, "effect", "?"]);
    for (const clock of chosen) marks.push([clock, "chosen", ""]);
    this.#board.mark(marks);
  }

  /**
   * @param {"board" | "target"} view
   * @param {string} label
   */
  #segment(view, label) {
    const turn = () => this.#isTypedTextRead.then(() => this.#visit.replace({ view, question: this.#question }));
    return button(label, turn, { id: `enter-${view}`, "aria-pressed": String(view === this.#view) });
  }

  #otherWays() {
    const { puzzle } = this.#visit;
    const example = puzzle.clocks.slice(0, 5).map((clock, index) => faceOf(clock, (index + 1) % clock.modulus));
    const typed = textField("", (text) => this.#startReading(text), {
      id: "typed",
      placeholder: `${example.join(" ")} …`,
    });
    const typing = field("Or type it, row by row", typed);
    if (this.#view === "target") {
      const [first] = puzzle.clocks;
      /** @type {[string, string][]} */
      const faces = (first.faces ?? []).slice(0, MAX_TAPPED).map((face, at) => [face, `All ${faceInWords(first, at)}`]);
      const presets = dropdown([["", "Choose…"], ...faces, ["same", "All the same"]], "", (text) =>
        this.#startReading(text),
      );
      return [field("Or set all at once", presets), typing];
    }
    return [typing, puzzle.levels.length > 1 && field("Or load a board from the puzzle's file", this.#levels)];
  }

  /**
   * @param {number} index
   * @param {number} direction
   */
  #tap(index, direction) {
    const { modulus } = this.#visit.puzzle.clocks[index];
    if (modulus <= MAX_TAPPED) this.#turn(index, direction);
    else this.#mark([index]);
    this.#offerPicker(index, modulus > MAX_TAPPED);
  }

  /**
   * In a target, "any" comes between the last face and the first.
   * @param {number} index
   * @param {number} direction
   */
  #turn(index, direction) {
    const { modulus } = this.#visit.puzzle.clocks[index];
    const stops = this.#view === "target" ? modulus + 1 : modulus;
    const stop = ((this.#shown[index] ?? modulus) + direction + stops) % stops;
    this.#set(index, stop === modulus ? null : stop);
  }

  /**
   * Buttons to turn the chosen clock either way, and a field for its face.
   * @param {number} index
   * @param {boolean} takesFocus
   */
  #offerPicker(index, takesFocus) {
    const clock = this.#visit.puzzle.clocks[index];
    if (clock.modulus === 2) return fill(this.#picker);
    const name = labelled("clock", clock);
    const showFace = () => (input.value = this.#board.controls[index].dataset.face ?? "");
    const input = textField("", (text) => this.#setFace(index, text) || this.#refuseFace(index, text), {
      id: "face",
      "aria-label": name,
      inputmode: /^\d+$/.test(faceOf(clock, 0)) ? "numeric" : "text",
    });
    /** @param {number} direction */
    const turn = (direction) => () => {
      this.#turn(index, direction);
      showFace();
    };
    const less = button("−", turn(-1), { "aria-label": `${name}: back` });
    const more = button("+", turn(1), { "aria-label": `${name}: on` });
    fill(this.#picker, element("span", {}, `${name} shows`), element("span", { class: "stepper" }, less, input, more));
    showFace();
    if (!takesFocus) return;
    input.focus();
    input.select();
  }

  /**
   * @param {number} index
   * @param {string} text
   * @returns {boolean} Whether the clock has that face.
   */
  #setFace(index, text) {
    const { faces, modulus } = this.#visit.puzzle.clocks[index];
    const isFree = text === "?" && this.#view === "target";
    const position = faces?.indexOf(text) ?? (/^\d+$/.test(text) ? Number(text) : -1);
    if (!isFree && (position < 0 || position >= modulus)) return false;
    this.#set(index, isFree ? null : position);
    return true;
  }

  /**
   * @param {number} index
   * @param {string} text
   */
  #refuseFace(index, text) {
    const clock = this.#visit.puzzle.clocks[index];
    const range = `${faceOf(clock, 0)} to ${faceOf(clock, clock.modulus - 1)}`;
    this.#isTypedTextRead = Promise.resolve(false);
    this.#say(`“${text}” is not a face of ${labelled("clock", clock)}, which goes from ${range}.`, "refused");
  }

  /**
   * Where each face is one character, its key sets a clock and moves on to the next.
   * @param {number} index
   * @param {KeyboardEvent} event
   */
  #type(index, event) {
    const isShort = this.#visit.puzzle.clocks[index].faces?.every((face) => face.length === 1);
    if (!isShort || event.ctrlKey || event.metaKey || event.altKey || !this.#setFace(index, event.key)) return;
    event.preventDefault();
    fill(this.#picker);
    this.#board.controls[index + 1]?.focus();
  }

  /**
   * @param {number} index
   * @param {number | null} position
   */
  #set(index, position) {
    const clock = this.#visit.puzzle.clocks[index];
    const face = position === null ? "free: any face will do" : faceInWords(clock, position);
    this.#change(this.#shown.with(index, position), `Now ${labelled("clock", clock)} is ${face}.`);
  }

  /**
   * @param {Target} entered
   * @param {string} report
   */
  #change(entered, report) {
    const positions = entered === "same" ? this.#shown.map(() => null) : entered;
    const change =
      this.#view === "target" ? { target: entered } : { start: positions.map((position) => position ?? 0) };
    this.#undoStack.push(this.#question);
    this.#question = { ...this.#question, ...change };
    this.#visit.keep(this.#question);
    this.#isTypedTextRead = Promise.resolve(true);

    const changed = positions.flatMap((position, clock) => (position === this.#shown[clock] ? [] : [clock]));
    this.#shown = positions;
    this.#levels.value = "";
    this.#board.show(positions);
    if (changed.length > 1) this.#suspects = [];
    this.#mark(changed.length === 1 ? changed : []);
    this.#say(report);
  }

  /** @param {string} text */
  #startReading(text) {
    this.#isTypedTextRead = this.#read(text);
    this.#visit.hold(this.#isTypedTextRead);
  }

  /**
   * @param {string} text
   * @returns {Promise<boolean>} False if it is no state or target of this puzzle.
   */
  async #read(text) {
    if (text === "") return true;
    try {
      const request = { question: this.#question, text, is_target: this.#view === "target" };
      const entered = await ask("read", request, this.#visit.signal);
      fill(this.#picker);
      this.#change(entered, entered === "same" ? "Any face will do, if all are the same." : "The board is set.");
      return true;
    } catch (error) {
      this.#say(messageOf(error), "refused");
      return false;
    }
  }

  /** @param {number} level */
  #takeLevel(level) {
    this.#undoStack.push(this.#question);
    this.#visit.replace({ view: this.#view, question: { toml: this.#question.toml, level } });
  }

  #takeBack() {
    const question = { toml: this.#question.toml, ...this.#undoStack.pop() };
    this.#visit.replace({ view: this.#view, question, suspects: this.#suspects });
  }

  /**
   * @param {string} message
   * @param {"plain" | "refused"} tone
   */
  #say(message, tone = "plain") {
    fill(this.#status, message);
    this.#status.dataset.tone = tone;
    enable(this.#undo, !this.#undoStack.isEmpty);
  }
}

/** @param {PuzzleVisit} visit */
export function boardScreen(visit) {
  return new Entry(visit, "board").element;
}

/** @param {PuzzleVisit} visit */
export function targetScreen(visit) {
  return new Entry(visit, "target").element;
}
