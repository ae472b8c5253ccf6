// The screen on which one level is played.

import { Board } from "./board.js";
import { Amount, SwitchList } from "./controls.js";
import { button, element, enable, listenForKeys } from "./dom.js";
import { Game } from "./game.js";
import { Gestures } from "./gestures.js";
import { Hand } from "./hand.js";
import { motionOf } from "./motion.js";
import { leastCost } from "./puzzle.js";
import { costOfMove, isSolved, play, splitNext, standingOf } from "./rules.js";
import { effort } from "./values.js";
import { counted, describeEffect, describeHindrance, describeMove, describeRefusal, effectMarks } from "./words.js";
import { goalOf, instructionFor, nounOf, phraseOf } from "./words.js";

/** @import { Presser } from "./controls.js" */
/** @import { Ledger } from "./game.js" */
/** @import { Advice, Adviser } from "./guide.js" */
/** @import { Level, Move, Puzzle } from "./puzzle.js" */
/** @import { Moment } from "./rules.js" */

/** With more switches, those that the rules refuse are not greyed out after each move. */
const MAX_GREYED = 400;
/** Nor does that take more steps of formulas than about this. */
const MAX_GREYING_STEPS = 1_000_000;
/** More switches than this share one control for going backwards. */
const MAX_BACKWARD_BUTTONS = 8;

/**
 * How the board is played, in a sentence. Empty where only buttons are.
 * @param {Puzzle} puzzle
 * @param {Gestures} gestures
 */
function howToMove(puzzle, gestures) {
  const noun = nounOf(puzzle);
  if (gestures.pieces.length > 0) {
    const turning = gestures.pieces.some(({ poses }) => poses.length > 1) ? " A second tap on a piece turns it." : "";
    return `Choose a piece, and tap where its dot should lie.${turning}`;
  }
  if (!puzzle.clocks.some((_, clock) => gestures.answersTo(clock))) return "";
  if (noun === "jug") return "Tap a jug to pour from it, or drag it to another.";
  return gestures.hasTravel ? `Tap or drag a ${noun}.` : `Tap a ${noun}.`;
}

/**
 * @param {Puzzle} puzzle
 * @param {string} moving
 * @param {boolean} hasHelp
 */
function instructions({ switches }, moving, hasHelp) {
  const sentences = [
    moving,
    "To see what a tap would do, point at its place, or hold a finger on it.",
    switches.some(({ turn }) => turn === "any") &&
      "Each tap is one move, whatever its amount, so set the amount first.",
    "Tab and the arrow keys move about, and Enter taps.",
    switches.some(({ turn }) => turn !== "forward") && "With Shift a switch goes the other way.",
    `U undoes, Y redoes${hasHelp ? ", N makes the next move" : ""} and R restarts.`,
  ];
  const text = element("p", {}, sentences.filter(Boolean).join(" "));
  return element("details", { class: "instructions" }, element("summary", {}, "How to play"), text);
}

export class Player {
  #puzzle;
  #level;
  #adviser;
  #ledger;
  #game;
  #board;
  #amount;
  #hand;
  #moving;
  /** @type {SwitchList[]} */
  #lists = [];
  /** @type {Map<HTMLElement, Move>} Each control that stands for one switch, with its single press. */
  #buttons = new Map();
  /** @type {{from: Moment, advice: Advice} | null} Following one way to its end rules out going in circles. */
  #plan = null;
  /** @type {{from: Moment, ending: AbortController} | null} The question that the adviser is working on. */
  #asking = null;
  /** How many moves the board that is on offer keeps. */
  #offered = 0;
  /** @type {[message: string, tone: "refused" | "plain"]} */
  #said = ["", "plain"];

  #cost = element("strong", { id: "cost" });
  #least = element("span", { id: "least" });
  #score = element("p", { class: "score" }, "Cost ", this.#cost, " ");
  #status = element("p", { id: "status", class: "status", role: "status" });
  #offer = button("", () => this.#goBack(this.#offered), { id: "offer", class: "primary" });
  #undo = button("Undo", () => this.#travel("undo"), { id: "undo" });
  #redo = button("Redo", () => this.#travel("redo"), { id: "redo" });
  #restart = button("Restart", () => this.#goBack(0), { id: "reset" });
  #next = button("Next move", () => this.#help(), { id: "step", class: "primary" });
  #onward;

  /**
   * @param {Puzzle} puzzle
   * @param {Level} level
   * @param {object} setting
   * @param {Ledger} setting.ledger
   * @param {Adviser | null} setting.adviser Null to give no help.
   * @param {{name: string, open: () => void}} [setting.nextLevel] Offered after a win.
   * @param {AbortSignal} setting.signal Aborted when the screen is left.
   */
  constructor(puzzle, level, { ledger, adviser, nextLevel, signal }) {
    const { switches } = puzzle;
    const gestures = new Gestures(puzzle);
    const listed = [...switches.keys()].filter((index) => switches[index].home === null);
    const inSight = listed.filter((index) => !gestures.isTucked(index));
    this.#puzzle = puzzle;
    this.#level = level;
    this.#adviser = adviser;
    this.#ledger = ledger;
    this.#game = new Game(puzzle, level, ledger);
    this.#amount = new Amount(puzzle, inSight.length === switches.length && switches.length <= MAX_BACKWARD_BUTTONS);
    this.#moving = howToMove(puzzle, gestures);
    this.#onward =
      nextLevel && button(`Next level: ${nextLevel.name}`, nextLevel.open, { id: "next-level", class: "primary" });

    this.#board = new Board(puzzle, (clock) => gestures.answersTo(clock));
    this.#board.showTarget(level);
    this.#board.element.classList.toggle("pressable", switches[0]?.home != null);
    for (const [clock, control] of this.#board.controls.entries()) {
      const own = gestures.ownSwitch(clock);
      if (own === undefined || puzzle.clocks[clock].picture.look === "slider") continue;
      if (switches[own].home !== null || gestures.isTucked(own)) control.setAttribute("data-switch", String(own));
      this.#buttons.set(control, { switch: own, times: 1 });
    }

    /** @type {Presser} */
    const presser = {
      times: (isReversed) => this.#amount.times && this.#amount.times * (isReversed ? -1 : 1),
      press: (move) => this.#press(move),
      preview: (move) => this.#preview(move),
      endPreview: () => this.#board.mark(this.#hand.marks),
    };
    const say = this.#say.bind(this);
    this.#hand = new Hand(puzzle, gestures, { board: this.#board, game: this.#game, presser, say, signal });

    for (const type of ["input", "click"]) this.#amount.element.addEventListener(type, () => this.#hand.reoffer());

    const tucked = listed.filter((index) => gestures.isTucked(index));
    const scroller = element(
      "div",
      { class: "scroller" },
      this.#hand.offers,
      this.#hand.tray.element,
      this.#listOf(inSight, presser),
      tucked.length > 0 && this.#foldedList(tucked, presser),
      instructions(puzzle, this.#moving, adviser !== null),
    );
    const needsRoom = listed.length > 0 && (inSight.length > 0 || gestures.pieces.length > 0);
    const talk = element(
      "div",
      { class: needsRoom ? "talk roomy" : "talk" },
      this.#status,
      this.#offer,
      this.#onward,
      scroller,
    );
    const toolbar = element("div", { class: "toolbar" }, this.#undo, this.#redo, this.#restart, adviser && this.#next);
    const panel = element("div", { class: "panel" }, this.#score, this.#amount.element, talk, toolbar);
    this.element = element("div", { class: "screen" }, this.#board.element, panel);

    const tools = Object.entries({ u: this.#undo, y: this.#redo, r: this.#restart, n: this.#next });
    const keys = Object.fromEntries(tools.map(([key, tool]) => [key, () => tool.click()]));
    listenForKeys({ ...keys, escape: () => this.#hand.cancel() }, signal);
    ledger.watch(() => this.#follow("The game has gone on in another tab."), signal);
    this.#show(this.#game.present.moveCount > 0 ? `Your game is as you left it. ${goalOf(puzzle, level)}` : "");
  }

  /**
   * Takes the level anew, once its least cost is known.
   * @param {Level} level
   */
  learn(level) {
    this.#level = level;
    this.#report(...this.#said);
  }

  /**
   * @param {number[]} indices
   * @param {Presser} presser
   */
  #listOf(indices, presser) {
    const list = new SwitchList(this.#puzzle, indices, this.#amount.leavesDirection, presser);
    this.#lists.push(list);
    for (const [control, move] of list.buttons) this.#buttons.set(control, move);
    return list.element;
  }

  /**
   * The buttons of switches that are played on the board. There may be thousands, so they are made on request.
   * @param {number[]} indices
   * @param {Presser} presser
   */
  #foldedList(indices, presser) {
    const details = element("details", { id: "all-switches" }, element("summary", {}, "The switches as a list"));
    const make = () => {
      details.append(this.#listOf(indices, presser));
      this.#showButtons();
    };
    details.addEventListener("toggle", make, { once: true });
    return details;
  }

  /** @param {Move} move */
  #preview(move, positions = this.#game.present.positions) {
    const marks = effectMarks(this.#puzzle, positions, move);
    const { home } = this.#puzzle.switches[move.switch];
    this.#board.mark(
      [...marks].map(([clock, text]) => {
        const isFlip = this.#puzzle.clocks[clock].picture.look === "lamp" && /^[+−]1$/.test(text);
        return [clock, clock === home ? "chosen" : "effect", isFlip ? "" : text];
      }),
    );
    return describeEffect(this.#puzzle, move, marks);
  }

  /** @param {Move | null} move */
  #press(move) {
    if (move) this.#make(move, "Pressed", goalOf(this.#puzzle, this.#level));
    else this.#show("Refused: the amount must be a whole number other than 0.", "refused");
  }

  /**
   * @param {Move} move
   * @param {string} verb For a move that has none of its own.
   * @param {string} outlook Said too, unless the move wins.
   */
  #make(move, verb, outlook) {
    const puzzle = this.#puzzle;
    const before = this.#game.present.positions;
    const refusal = this.#game.make(move);
    const phrase = phraseOf(puzzle, before, move);
    const instruction = instructionFor(puzzle, move);
    const done = phrase ? `${phrase.past} ${phrase.what}` : `${verb} ${describeMove(puzzle, move)}`;
    const report = instruction ? `${done} (${instruction}).` : `${done}.`;
    if (refusal) this.#show(describeRefusal(puzzle, move, refusal), "refused");
    else this.#show(this.#isSolved ? report : `${report} ${outlook}`);

    // What has travelled is seen to arrive. What has only turned is marked.
    const flows = refusal ? [] : (motionOf(puzzle, before, move)?.flows ?? []);
    this.#board.glide(flows);
    if (flows.length === 0 && !this.#isSolved) this.#preview(move, before);
  }

  /** @param {"undo" | "redo"} way */
  #travel(way) {
    this.#ledger[way]();
    this.#game.follow();
    this.#show(`${way === "undo" ? "Undone" : "Redone"}: ${counted(this.#game.present.moveCount, "move")} so far.`);
  }

  /** @param {string} message */
  #follow(message) {
    this.#game.follow();
    this.#show(message);
  }

  /** @param {number} backTo */
  #goBack(backTo) {
    if (document.activeElement === this.#offer) this.#next.focus();
    this.#game.goBack(backTo);
    this.#show(`Back at ${backTo === 0 ? "the start" : `move ${backTo}`}. Undo brings your game back.`);
  }

  async #help() {
    if (!this.#adviser || this.#asking) return;
    const from = this.#game.present;
    const ending = new AbortController();
    let advice = this.#plan?.from === from ? this.#plan.advice : this.#adviser.advise(from, ending.signal);
    if (advice instanceof Promise) {
      this.#show("Looking for the way on…");
      this.#asking = { from, ending };
      const outcome = await advice.catch((error) => new Error(error instanceof Error ? error.message : error));
      if (ending.signal.aborted) return;
      this.#asking = null;
      if (outcome instanceof Error) return this.#show(outcome.message, "refused");
      advice = outcome;
    }
    if (!advice.moves) return this.#admit(advice.isDeadEnd, advice.nearest);

    const [move, moves] = splitNext(this.#puzzle, advice.moves);
    const cost = advice.cost - costOfMove(this.#puzzle, move);
    const quality = advice.isCheapest ? "the least from here" : "which may not be the least";
    this.#make(move, "Played", `The rest costs ${cost}, ${quality}.`);
    this.#plan = { from: this.#game.present, advice: { ...advice, moves, cost } };
  }

  /**
   * Says that no way on is known, and offers the nearest board from which one is.
   * @param {boolean} isDeadEnd
   * @param {Moment | null} nearest
   */
  #admit(isDeadEnd, nearest) {
    const problem = isDeadEnd ? "The target can't be reached from this board." : "No way on from this board was found.";
    if (!nearest) return this.#show(`${problem} ${this.#level.remark ?? ""}`, "refused");
    const distance = counted(this.#game.present.moveCount - nearest.moveCount, "move");
    this.#show(`${problem} A way is known from ${distance} back.`, "refused");
    this.#offered = nearest.moveCount;
    this.#offer.textContent = `Go back ${distance}`;
    this.#offer.hidden = false;
  }

  get #isSolved() {
    return isSolved(this.#puzzle, this.#level, this.#game.present);
  }

  /**
   * Draws the present board, with a message.
   * @param {string} message Empty for the level's goal.
   * @param {"refused" | "plain"} tone
   */
  #show(message, tone = "plain") {
    const { present } = this.#game;
    const isWon = this.#isSolved;
    // A hint for a board that has been left is of no use, and would hold up the next.
    if (this.#asking && this.#asking.from !== present) {
      this.#asking.ending.abort();
      this.#asking = null;
    }
    this.#hand.reset();
    this.#hand.tray.show(present);
    this.#cost.textContent = String(present.cost);
    this.#offer.hidden = true;
    if (this.#onward) this.#onward.hidden = !isWon;
    this.#board.element.classList.toggle("solved", isWon);
    this.#board.show(present.positions);
    this.#say(message, tone);
    this.#showButtons();
    enable(this.#undo, this.#ledger.canUndo);
    enable(this.#redo, this.#ledger.canRedo);
    enable(this.#restart, present.moveCount > 0);
    enable(this.#next, !isWon);
  }

  /**
   * @param {string} message
   * @param {"refused" | "plain"} tone
   */
  #say(message, tone = "plain") {
    this.#report(message, tone);
    this.#board.mark(this.#hand.marks);
  }

  /**
   * @param {string} message
   * @param {"refused" | "plain"} tone
   */
  #report(message, tone) {
    const { present } = this.#game;
    const standing = standingOf(this.#puzzle, this.#level, present);
    const least = leastCost(this.#level);
    const praise = present.cost === least ? "Solved at the least cost!" : "Solved!";
    const task = `${goalOf(this.#puzzle, this.#level)} ${this.#level.remark ?? this.#moving}`;
    this.#said = [message, tone];
    this.#status.textContent = (standing === true ? `${message} ${praise}` : message || task).trim();
    if (typeof standing === "object") this.#status.append(` ${describeHindrance(this.#puzzle, standing)}`);
    this.#status.dataset.tone = standing === true && tone === "plain" ? "good" : tone;
    this.#least.textContent = `least from the start: ${least}`;
    if (least !== null) this.#score.append(this.#least);
  }

  #showButtons() {
    for (const list of this.#lists) list.show(this.#game.present);
    if (this.#buttons.size <= MAX_GREYED) this.#greyOutRefused();
  }

  /** They can still be pressed, to learn the reason. */
  #greyOutRefused() {
    const lastStep = effort.steps + MAX_GREYING_STEPS;
    /** @param {Move} move */
    const isRefused = (move) => effort.steps < lastStep && "rule" in play(this.#puzzle, this.#game.present, move);
    for (const [control, move] of this.#buttons) {
      const goesBothWays = !this.#amount.leavesDirection;
      control.classList.toggle("barred", isRefused(move) && (!goesBothWays || isRefused({ ...move, times: -1 })));
    }
  }
}
