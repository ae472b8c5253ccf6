// Tapping in what the game shows, or what it should show in the end.

import { Board } from "../../play/board.js";
import { button, element, fill } from "../../play/dom.js";
import { faceInWords, faceOf, goalOf, nameOfClock, nounOf } from "../../play/words.js";
import { knownOf } from "../answers.js";
import { dropdown, field, offer, textField } from "../frame.js";
import { ANY, COLOURS } from "../model/faces.js";
import { questionOf, textOf, withLevel, withStart, withTarget } from "../model/work.js";
import { messageOf } from "../solver.js";
import { drawnRows, noSuchFace, readBoard, readFace } from "../typed.js";
import { historyTools } from "../visit.js";
import { Picker } from "./picker.js";

/** @import { Clock, Puzzle } from "../../play/puzzle.js" */
/** @import { Work } from "../model/work.js" */
/** @import { Target } from "../solver.js" */
/** @import { PuzzleVisit } from "../visit.js" */

/** A tap turns a clock of so few positions on by one. With more, it takes too long to tap round. */
const MAX_TAPPED = 4;
const MAX_TAPPED_COLOURS = 6;
/** Letters. A target that takes more to say is left to its marks on the board. */
const LONGEST_GOAL = 30;

/**
 * Whether presses only move tiles about. Its boards are then all shuffles of one another.
 * @param {Puzzle} puzzle
 */
export function movesTiles({ clocks, switches }) {
  const parts = switches.flatMap((pressed) => [pressed, ...pressed.also]);
  const areAlike = clocks.every(
    ({ faces, modulus }) => modulus === clocks[0].modulus && `${faces}` === `${clocks[0].faces}`,
  );
  const areTiles = clocks.every(({ picture }) => picture.look === "tile");
  return areTiles && parts.every((part) => part.clocks.length === 0) && clocks[0].modulus > MAX_TAPPED && areAlike;
}

/**
 * The same clocks, each with only a sign on it.
 * @param {Puzzle} puzzle
 * @param {string} sign
 */
function signedAll(puzzle, sign) {
  // Discs lie too close for signs, so theirs stand in a row.
  const isPile = puzzle.picture.pegs.length > 0;
  /** @type {Clock[]} */
  const clocks = puzzle.clocks.map((clock, index) => {
    const { x, y } = isPile ? { x: index + 0.5, y: 0.5 } : clock.picture;
    return { ...clock, modulus: 1, faces: [sign], picture: { x, y, place: clock.picture.place, look: "tile" } };
  });
  const row = isPile && { width: clocks.length, height: 1, pegs: [], labels: [], name_lines: 0 };
  return { clocks, picture: { ...puzzle.picture, ...row } };
}

class Entry {
  #visit;
  #puzzle;
  #isTarget;
  /** Whether the target is a rule, such as "all the same", which no tap may turn into a picture. */
  #isRule;
  #movesTiles;
  #order;
  #board;
  #picker;
  /** @type {(number | null)[]} Null is a clock that the target leaves free. */
  #shown;
  /** The clock that the picker sets. */
  #chosen;
  /** Whether the chosen tile was tapped, so that a tap on another swaps them. */
  #isHeld = false;
  /** @type {number[]} Clocks whose change alone would make the board solvable. */
  #suspects;
  #isOwnChange = false;
  /** While a field holds what was refused, Solve waits, lest it answer for another board than was meant. */
  #refusal = "";
  #status = element("p", { id: "status", class: "brief", role: "status" });
  #typed = textField({ id: "typed", "aria-label": "Type it, row by row as it is drawn" });
  #levels = dropdown("level", (index) => index && this.#takeLevel(Number(index)));

  /** @param {PuzzleVisit} visit */
  constructor(visit) {
    const { puzzle, level, question, view } = visit;
    this.#visit = visit;
    this.#puzzle = puzzle;
    this.#isTarget = view === "target";
    this.#isRule = this.#isTarget && !Array.isArray(level.target);
    this.#movesTiles = movesTiles(puzzle);
    this.#order = drawnRows(puzzle).flat();
    this.#chosen = this.#order[0];
    this.#suspects = this.#isTarget ? [] : (knownOf(question).mends?.changes.map(([clock]) => clock) ?? []);
    const wanted = Array.isArray(level.target) ? level.target : puzzle.clocks.map(() => 0);
    this.#shown = [...(this.#isTarget ? wanted : level.start)];

    this.#board = new Board(this.#isRule ? signedAll(puzzle, level.target ? "=" : "…") : puzzle, () => true);
    // On a tile, a small copy of another tile would be taken for part of the board.
    if (!this.#isTarget && !this.#movesTiles) this.#board.showTarget(level);
    for (const [clock, control] of this.#board.controls.entries()) {
      // Where the screen is built anew, the focus finds its way back by this.
      control.id = `clock-${clock}`;
      control.addEventListener("click", (event) => this.#tap(clock, event));
      control.addEventListener("keydown", (event) => this.#type(clock, event));
    }
    this.#picker = new Picker(this.#isTarget, {
      pick: (position) => this.#pick(position),
      turn: (direction) => this.#turn(this.#chosen, direction),
      type: (text) => this.#typeFace(text),
    });
    this.#picker.element.hidden = this.#isRule || puzzle.clocks.every(({ modulus }) => modulus === 2);

    const segments = [this.#segment("board", "Your board"), this.#segment("target", "The target")];
    const panel = element(
      "div",
      { class: "panel" },
      element("div", { class: "segments" }, ...segments),
      this.#picker.element,
      element("div", { class: "scroller stack ways-in" }, this.#status, ...this.#otherWays()),
      element(
        "div",
        { class: "toolbar" },
        ...historyTools(visit),
        button(this.#sorted ? "Sort" : "Clear", () => this.#clear(), { id: "clear" }),
        button("Solve", () => this.#solve(), { id: "solve", class: "primary wide" }),
      ),
    );
    this.element = element("div", { class: "screen" }, this.#board.element, panel);
    visit.project.watch(() => this.#isOwnChange || this.#follow(), visit.signal);
    this.#draw(false);
    this.#introduce();
  }

  #introduce() {
    const { level, needsBoard } = this.#visit;
    const noun = nounOf(this.#puzzle);
    const model = this.#isTarget ? "the board that you want" : "your game";
    let task = `Tap the ${noun}s until they match ${model}.`;
    if (this.#movesTiles) task = `To match ${model}, tap two tiles to swap them, or pick each face in turn.`;
    else if (!this.#isTappedRound(this.#chosen)) task = `Pick what each ${noun} shows in ${model}, or tap one first.`;

    const goal = goalOf(this.#puzzle, level);
    const isGoalTold =
      !Array.isArray(level.target) || (goal.length <= LONGEST_GOAL && !this.#movesTiles && !this.#isTarget);
    if (this.#isRule) this.#say(this.#describeRule());
    else if (this.#suspects.length > 0) this.#say("Compare those marked “?” with your game, and correct them.");
    else if (needsBoard) this.#say(`There is nothing to solve or play yet. ${task}`, "refused");
    else this.#say(isGoalTold ? `${task} ${goal}` : task);
  }

  #describeRule() {
    const { level } = this.#visit;
    const rule = level.target === "same" ? "The target is all the same, on any face." : goalOf(this.#puzzle, level);
    return `${rule} To tap in a picture instead, set all to one face below.`;
  }

  /** Undo or Redo changed the work. Another start only needs drawing, and anything else a new screen. */
  #follow() {
    const { project, question, view, replace } = this.#visit;
    const now = questionOf(project.work);
    if (this.#isTarget || !now || textOf({ ...now, start: question.start }) !== textOf(question)) return replace(view);
    this.#shown = [...(now.start ?? this.#puzzle.levels[now.level ?? 0].start)];
    this.#suspects = [];
    this.#isHeld = false;
    this.#draw(false);
    this.#introduce();
  }

  /** @param {boolean} isPointing Whether to mark the chosen clock, even if no picker works on it. */
  #draw(isPointing) {
    const chosen = this.#puzzle.clocks[this.#chosen];
    /** @type {[number, "effect" | "chosen", string][]} */
    const marks = this.#suspects.map((clock) => [clock, "effect", "?"]);
    const isMarked = isPointing || (!this.#picker.element.hidden && !this.#suspects.includes(this.#chosen));
    if (isMarked) marks.push([this.#chosen, "chosen", this.#isHeld ? "⇄" : ""]);
    this.#board.show(this.#shown);
    this.#board.mark(marks);
    this.#picker.show(chosen, this.#nameOf(this.#chosen), this.#shown[this.#chosen]);

    // Once a board is changed it names no level, so that the same one can be loaded again.
    const { work } = this.#visit.project;
    const loaded = work.kind === "file" && !work.start && !work.target ? String(work.level) : "";
    /** @type {[string, string][]} */
    const names = this.#puzzle.levels.map(({ name }, index) => [String(index), name]);
    offer(this.#levels, [["", "Choose…"], ...names], loaded);
  }

  /**
   * @param {"board" | "target"} view
   * @param {string} label
   */
  #segment(view, label) {
    const attributes = { id: `enter-${view}`, "aria-pressed": String(view === this.#visit.view) };
    return button(label, () => this.#visit.replace(view), attributes);
  }

  #otherWays() {
    const { clocks, levels } = this.#puzzle;
    const rows = drawnRows(this.#puzzle).slice(0, 2);
    const faces = rows.map((row) =>
      row.slice(0, 5).map((clock) => faceOf(clocks[clock], (clock + 1) % clocks[clock].modulus)),
    );
    this.#typed.placeholder = `Or type it: ${faces.map((row) => row.join(" ")).join(" / ")} …`;
    this.#typed.addEventListener("change", () => this.#read(this.#typed.value));
    // A field of one line would run the pasted rows together.
    this.#typed.addEventListener("paste", (event) => {
      const lines =
        event.clipboardData
          ?.getData("text")
          .trim()
          .split(/\s*\n\s*/) ?? [];
      if (lines.length < 2) return;
      event.preventDefault();
      this.#typed.value = lines.join(" / ");
      this.#read(this.#typed.value);
    });
    if (!this.#isTarget) {
      const hasLevels = this.#visit.project.work.kind === "file" && (levels.length > 1 || this.#visit.has_start);
      return [this.#typed, hasLevels && field("Or load a level of this puzzle", this.#levels)];
    }
    const [first] = clocks;
    const presets = dropdown("all", (text) => {
      presets.value = "";
      this.#read(text);
    });
    /** @type {[string, string][]} */
    const uniform = (first.faces ?? ["0"])
      .slice(0, COLOURS.length)
      .map((face, at) => [face, `All ${faceInWords(first, at)}`]);
    offer(presets, [["", "Choose…"], ...uniform, ["same", "All the same"]], "");
    return [field("Or set all at once", presets), this.#typed];
  }

  /** @param {number} clock */
  #nameOf(clock) {
    return nameOfClock(this.#puzzle.clocks[clock]);
  }

  /** @param {number} clock */
  #isTappedRound(clock) {
    const { modulus, picture } = this.#puzzle.clocks[clock];
    if (picture.look === "slider" || picture.look === "jug") return false;
    return modulus <= (picture.look === "tile" && !this.#movesTiles ? MAX_TAPPED_COLOURS : MAX_TAPPED);
  }

  /**
   * @param {number} clock
   * @param {MouseEvent} event
   */
  #tap(clock, event) {
    if (this.#isRule) return this.#say(this.#describeRule());
    const held = this.#isHeld ? this.#chosen : null;
    const pointedAt = this.#board.positionAt(clock, event);
    this.#chosen = clock;
    this.#isHeld = this.#movesTiles && held === null;
    if (held !== null && held !== clock) {
      const swapped = this.#shown.with(held, this.#shown[clock]).with(clock, this.#shown[held]);
      this.#change(swapped, "a swap", `Swapped ${this.#nameOf(held)} and ${this.#nameOf(clock)}.`);
    } else if (this.#isTappedRound(clock)) {
      this.#turn(clock, event.shiftKey ? -1 : 1);
    } else if (pointedAt !== null) {
      this.#set(clock, pointedAt);
    } else {
      this.#draw(true);
      this.#say(`Pick the face of ${this.#nameOf(clock)}${this.#isHeld ? ", or tap the tile to swap it with" : ""}.`);
      this.#picker.focus();
    }
  }

  /**
   * In a target, "any" comes between the last face and the first.
   * @param {number} clock
   * @param {number} direction
   */
  #turn(clock, direction) {
    const { modulus } = this.#puzzle.clocks[clock];
    const stops = this.#isTarget ? modulus + 1 : modulus;
    const stop = ((this.#shown[clock] ?? modulus) + direction + stops) % stops;
    this.#set(clock, stop === modulus ? null : stop);
  }

  /**
   * Sets the chosen clock and moves on, so that a whole board takes one pick for each.
   * @param {number | null} position
   */
  #pick(position) {
    const clock = this.#chosen;
    this.#chosen = this.#order[(this.#order.indexOf(clock) + 1) % this.#order.length];
    this.#isHeld = false;
    this.#set(clock, position);
  }

  /** @param {string} text */
  #typeFace(text) {
    const clock = this.#puzzle.clocks[this.#chosen];
    const position = text === ANY && this.#isTarget ? null : readFace(clock, text);
    if (position === -1) this.#refuse(noSuchFace(clock, text));
    else this.#set(this.#chosen, position);
  }

  /**
   * Where each face is one character, its key sets a clock and moves on to the next.
   * @param {number} clock
   * @param {KeyboardEvent} event
   */
  #type(clock, event) {
    const { faces } = this.#puzzle.clocks[clock];
    const isShort = faces?.every((face) => face.length === 1) && event.key.length === 1;
    if (this.#isRule || !isShort || event.ctrlKey || event.metaKey || event.altKey) return;
    const position = event.key === ANY && this.#isTarget ? null : readFace(this.#puzzle.clocks[clock], event.key);
    if (position === -1) return;
    event.preventDefault();
    this.#chosen = clock;
    this.#pick(position);
    if (clock !== this.#order.at(-1)) this.#board.controls[this.#chosen].focus();
  }

  /**
   * Where no two tiles are alike, the one that had this face takes the other's.
   * @param {number} clock
   * @param {number | null} position
   */
  #set(clock, position) {
    const positions = this.#shown.with(clock, position);
    const areDistinct = this.#movesTiles && new Set(this.#shown).size === this.#shown.length;
    const holder = areDistinct && position !== null ? this.#shown.indexOf(position) : -1;
    if (holder >= 0) positions[holder] = this.#shown[clock];
    const face = position === null ? "free: any face will do" : faceInWords(this.#puzzle.clocks[clock], position);
    this.#change(positions, `a change of ${this.#nameOf(clock)}`, `Now ${this.#nameOf(clock)} is ${face}.`);
  }

  /** What a board of tiles is cleared to. With one face on all, it could never be solved. */
  get #sorted() {
    const { target } = this.#visit.level;
    return this.#movesTiles && !this.#isTarget && Array.isArray(target) && !target.includes(null) ? target : null;
  }

  #clear() {
    this.#chosen = this.#order[0];
    this.#isHeld = false;
    const blank = this.#sorted ?? this.#shown.map(() => 0);
    this.#change(blank, "clearing", this.#sorted ? "The tiles are as the target has them." : "Cleared.");
  }

  /** @param {string} text */
  #read(text) {
    this.#refusal = "";
    if (text.trim() === "") return;
    try {
      const entered = readBoard(this.#puzzle, text, this.#isTarget);
      const sizes = new Set(this.#puzzle.clocks.map(({ modulus, faces }) => `${modulus} ${faces}`));
      if (entered === "same" && sizes.size > 1) throw new Error("they can't be all the same, since their faces differ");
      this.#change(entered, `setting the whole ${this.#visit.view}`, `The ${this.#visit.view} is set.`);
    } catch (error) {
      this.#refuse(messageOf(error));
    }
  }

  /**
   * @param {Target} entered
   * @param {string} what
   * @param {string} report
   */
  #change(entered, what, report) {
    const { project, view, replace } = this.#visit;
    const isStart = !this.#isTarget && entered !== "same";
    const start = isStart && entered.map((position) => position ?? 0);
    this.#commit(start ? withStart(project.work, start) : withTarget(project.work, entered), what);
    if (entered === "same" || this.#isRule) return replace(view);
    this.#shown = [...entered];
    this.#suspects = [];
    this.#refusal = "";
    // The field is only a way in. Text that stayed there would soon tell of another board.
    this.#typed.value = "";
    this.#draw(true);
    const isEmpty = entered.every((position) => position === null);
    this.#say(
      isEmpty ? "Every face is free now, so any board counts as solved." : report,
      isEmpty ? "refused" : "plain",
    );
  }

  /**
   * @param {Work} work
   * @param {string} what
   */
  #commit(work, what) {
    this.#isOwnChange = true;
    this.#visit.change(work, what);
    this.#isOwnChange = false;
  }

  /** @param {number} level */
  #takeLevel(level) {
    this.#commit(withLevel(this.#visit.project.work, level), `loading “${this.#puzzle.levels[level].name}”`);
    this.#visit.replace(this.#visit.view);
  }

  #solve() {
    // On an iPhone a tap on a button leaves the focus in a field, whose text is then still unread.
    if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
    if (this.#refusal) return this.#refuse(this.#refusal);
    const { project, has_start, question, level, go } = this.#visit;
    const hasStart = questionOf(project.work)?.start || (has_start && !question.start);
    // A blank board is a start too, once it is asked for.
    const shown = this.#isTarget ? level.start : this.#shown.map((position) => position ?? 0);
    if (!hasStart) this.#commit(withStart(project.work, shown), "taking the board as it was");
    go("answer");
  }

  /** @param {string} message */
  #refuse(message) {
    this.#refusal = message;
    this.#say(message, "refused");
  }

  /**
   * @param {string} message
   * @param {"plain" | "refused"} tone
   */
  #say(message, tone = "plain") {
    fill(this.#status, message);
    this.#status.dataset.tone = tone;
    this.#status.parentElement?.scrollTo({ top: 0 });
  }
}

/** @param {PuzzleVisit} visit */
export function entryScreen(visit) {
  return new Entry(visit).element;
}
