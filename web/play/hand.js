// Play on the board itself: taps and drags become moves, and where they could mean several, those are offered.

import { Tray, switchMiniature, wireButtons } from "./controls.js";
import { element, fill, roveFocus } from "./dom.js";
import { magnitude, motionOf } from "./motion.js";
import { arrowFor, counted, describeMove, labelled, nameOfClock, phraseOf } from "./words.js";

/** @import { Board, Mark } from "./board.js" */
/** @import { Presser } from "./controls.js" */
/** @import { Game } from "./game.js" */
/** @import { Gestures } from "./gestures.js" */
/** @import { Motion } from "./motion.js" */
/** @import { Move, Point, Puzzle } from "./puzzle.js" */

/** A finger has to travel this far, in cells, before it drags. */
const LEAST_DRAG = 0.3;
/** A board with more cells to a side may need scrolling, which a finger then does in place of dragging. */
const LONGEST_DRAGGED_SIDE = 17;
/** More moves than this are not listed, until further taps have narrowed them down. */
const MAX_OFFERED = 40;

export class Hand {
  #puzzle;
  #gestures;
  #board;
  #game;
  #presser;
  #say;
  /** @type {Map<EventTarget | null, number>} */
  #clockOf;
  /** @type {{tapped: number[], motions: Motion[]} | null} The moves on offer, and the taps that led to them. */
  #choice = null;
  /** @type {Map<HTMLElement, Move>} */
  #offered = new Map();
  /** @type {{clock: number, from: Point, isDragging: boolean} | null} */
  #grip = null;
  /** The click that ends a drag is no tap. */
  #hasDragged = false;

  offers = element("div", { id: "offers" });

  /**
   * @param {Puzzle} puzzle
   * @param {Gestures} gestures
   * @param {object} screen
   * @param {Board} screen.board
   * @param {Game} screen.game
   * @param {Presser} screen.presser
   * @param {(message: string, tone?: "refused") => void} screen.say
   * @param {AbortSignal} screen.signal
   */
  constructor(puzzle, gestures, { board, game, presser, say, signal }) {
    this.#puzzle = puzzle;
    this.#gestures = gestures;
    this.#board = board;
    this.#game = game;
    this.#presser = presser;
    this.#say = say;
    this.#clockOf = new Map(board.controls.map((control, clock) => [control, clock]));
    this.tray = new Tray(gestures.pieces, () => this.cancel());

    const clockOf = (/** @type {HTMLElement} */ control) => this.#clockOf.get(control) ?? 0;
    /** @type {(control: HTMLElement, event: MouseEvent) => unknown} */
    const tap = (control, event) => (this.#hasDragged && event.detail > 0) || this.#tap(clockOf(control), event);
    wireButtons(board.element, tap, (control) => this.#preview(clockOf(control)), presser.endPreview);
    const take = (/** @type {HTMLElement} */ control) => this.#take(this.#offered.get(control) ?? null);
    const preview = (/** @type {HTMLElement} */ control) => {
      const move = this.#offered.get(control);
      return move && presser.preview(move);
    };
    wireButtons(this.offers, take, preview, presser.endPreview);
    board.pegs.forEach((post, peg) => post.addEventListener("click", (event) => this.#tapPeg(peg, event)));
    if (gestures.hasTravel) this.#listenForDrags(signal);
  }

  /** The clocks that were tapped, and those on which a tap would choose a move. */
  get marks() {
    const { tapped = [], motions = [] } = this.#choice ?? {};
    const ends = motions.flatMap((motion) => this.#endsOf(motion, tapped[0]));
    /** @type {Mark[]} */
    const options = [...new Set(ends)].map((clock) => [clock, "option", ""]);
    return [...options, ...tapped.map((clock) => /** @type {Mark} */ ([clock, "chosen", ""]))];
  }

  /** Takes back the offer, as any change of the board must. */
  reset() {
    if (this.offers.contains(document.activeElement)) this.#board.controls[this.#choice?.tapped[0] ?? 0].focus();
    this.#choice = null;
    fill(this.offers);
    for (const post of this.#board.pegs) post.classList.remove("option");
  }

  /** Brings the offer up to date with the amount. */
  reoffer() {
    const times = this.#presser.times(false);
    if (!this.#choice || times === null) return;
    const { tapped, motions } = this.#choice;
    const switches = new Set(motions.map(({ move }) => move.switch));
    const anew = this.#meanings(tapped[0], times).motions.filter(({ move }) => switches.has(move.switch));
    if (anew.length > 0) this.#offer(tapped, anew);
  }

  cancel() {
    if (!this.#choice) return;
    this.reset();
    this.#say("");
  }

  /**
   * The clocks on which a second tap picks a move: the other end of what travels, or else all that it changes.
   * @param {Motion} motion
   * @param {number} first
   */
  #endsOf({ flows, touched }, first) {
    if (flows.length === 0) return touched;
    const leaving = flows.filter(({ from }) => from === first).map(({ to }) => to);
    return leaving.length > 0 ? leaving : flows.filter(({ to }) => to === first).map(({ from }) => from);
  }

  /**
   * The switches that lay the piece in hand with its handle on a clock, or failing that with any square.
   * @param {number} clock
   */
  #placesAt(clock) {
    const places = this.tray.pose?.places ?? [];
    const exact = places.filter(({ handle }) => handle === clock);
    const covering = () => places.filter(({ index }) => this.#puzzle.switches[index].clocks.includes(clock));
    return (exact.length > 0 ? exact : covering()).map(({ index }) => index);
  }

  /**
   * @param {number} clock
   * @param {number} times
   * @returns {{motions: Motion[], switches: number[]}} What is allowed, and the switches that were tried.
   */
  #meanings(clock, times) {
    const { present } = this.#game;
    const places = this.#placesAt(clock);
    const laid = places.flatMap((index) => motionOf(this.#puzzle, present.positions, { switch: index, times }) ?? []);
    const motions = [...laid, ...this.#gestures.ofTap(present, clock, times)];
    return { motions, switches: [...places, ...this.#gestures.switchesAt(clock)] };
  }

  /**
   * The switch that a tap on a clock presses without more ado.
   * @param {number} clock
   */
  #directSwitch(clock) {
    return this.#puzzle.clocks[clock].picture.look === "slider" ? undefined : this.#gestures.ownSwitch(clock);
  }

  /** @param {number} clock */
  #preview(clock) {
    if (this.#choice || this.#grip?.isDragging) return undefined;
    const times = this.#presser.times(false) ?? 1;
    const own = this.#directSwitch(clock);
    if (own !== undefined) return this.#presser.preview({ switch: own, times });
    const { motions } = this.#meanings(clock, times);
    if (motions.length === 1) return this.#presser.preview(motions[0].move);
    this.#presser.endPreview();
    return undefined;
  }

  /**
   * @param {number} clock
   * @param {MouseEvent} event
   */
  #tap(clock, event) {
    const { positions } = this.#game.present;
    const { look } = this.#puzzle.clocks[clock].picture;
    if (this.#choice?.tapped.includes(clock) && look !== "slider") return this.cancel();
    if (look === "disc" && this.#dropOn(positions[clock])) return undefined;
    if (this.#choice) {
      const { tapped, motions } = this.#choice;
      const narrowed = motions.filter((motion) => this.#endsOf(motion, tapped[0]).includes(clock));
      if (narrowed.length > 0 && look !== "slider") return this.#choose([...tapped, clock], narrowed, event);
    }
    const times = this.#presser.times(event.shiftKey);
    const own = this.#directSwitch(clock);
    if (times === null) return this.#take(null);
    if (own !== undefined) return this.#take({ switch: own, times });

    // A tap beside a slider's knob pushes it that way.
    const side = look === "slider" ? (this.#board.positionAt(clock, event) ?? positions[clock]) - positions[clock] : 0;
    if (side !== 0) return this.#drag(clock, { x: Math.sign(side) * LEAST_DRAG, y: 0 }, event);
    const { motions, switches } = this.#meanings(clock, times);
    if (motions.length > 0) return this.#choose([clock], motions, event);
    // Pressing the only switch that was meant gives the reason why not.
    if (switches.length === 1 && this.#gestures.pieces.length === 0) return this.#take({ switch: switches[0], times });
    const problem = this.tray.pose ? "The piece can't lie on" : "No move is possible with";
    return this.#refuse(`${problem} ${this.#nameAt(clock)} now.`);
  }

  /**
   * A tap on a peg puts the chosen disc there, or else means the disc on top.
   * @param {number} peg
   * @param {MouseEvent} event
   */
  #tapPeg(peg, event) {
    if (this.#hasDragged || this.#dropOn(peg)) return;
    const { clocks } = this.#puzzle;
    const pile = [...clocks.keys()].filter((clock) => this.#game.present.positions[clock] === peg);
    const [top] = pile.sort((ours, theirs) => (clocks[ours].picture.rank ?? 0) - (clocks[theirs].picture.rank ?? 0));
    if (top !== undefined) this.#tap(top, event);
  }

  /** @param {number} peg */
  #dropOn(peg) {
    const choice = this.#choice;
    const motion = choice?.motions.find(({ after }) => after[choice.tapped[0]] === peg);
    if (motion) this.#take(motion.move);
    return motion !== undefined;
  }

  /** @param {number} clock */
  #nameAt(clock) {
    const tapped = this.#puzzle.clocks[clock];
    return tapped.picture.look === "tile" && !tapped.picture.place ? labelled("place", tapped) : nameOfClock(tapped);
  }

  /** @param {string} message */
  #refuse(message) {
    this.reset();
    this.#say(message, "refused");
  }

  /** @param {Move | null} move */
  #take(move) {
    this.reset();
    this.#presser.press(move);
  }

  /**
   * @param {number[]} tapped
   * @param {Motion[]} motions
   * @param {MouseEvent} event
   */
  #choose(tapped, motions, event) {
    if (motions.length === 1) return this.#take(motions[0].move);
    const [first] = this.#offer(tapped, motions);
    return event.type === "click" && event.detail === 0 ? first.focus() : undefined;
  }

  /**
   * @param {number[]} tapped
   * @param {Motion[]} motions
   */
  #offer(tapped, motions) {
    const puzzle = this.#puzzle;
    const sorted = motions.toSorted((ours, theirs) => ours.touched.length - theirs.touched.length);
    this.#choice = { tapped, motions };
    this.#offered = new Map(
      sorted.slice(0, MAX_OFFERED).map((motion) => [this.#buttonFor(motion, tapped[0]), motion.move]),
    );
    const buttons = [...this.#offered.keys()];
    const list = element("div", { class: "offers", role: "group", "aria-label": "Moves to choose from" }, ...buttons);
    fill(this.offers, list);
    roveFocus(list, buttons);
    for (const [peg, post] of this.#board.pegs.entries()) {
      post.classList.toggle(
        "option",
        motions.some(({ after }) => after[tapped[0]] === peg),
      );
    }
    const isSlider = puzzle.clocks[tapped[0]].picture.look === "slider";
    const travels = motions.every(({ flows }) => flows.length > 0);
    const onBoard = isSlider ? "drag the slider" : travels ? "tap a marked place" : "tap more of what it should change";
    this.#say(`That could be ${counted(motions.length, "move")}. Choose one below, or ${onBoard}.`);
    this.offers.scrollIntoView({ block: "nearest" });
    return buttons;
  }

  /**
   * @param {Motion} motion
   * @param {number} tapped
   */
  #buttonFor({ move, flows }, tapped) {
    const puzzle = this.#puzzle;
    const pressed = puzzle.switches[move.switch];
    const phrase = phraseOf(puzzle, this.#game.present.positions, move);
    const flow = flows.find(({ from }) => from === tapped);
    const label =
      phrase?.what ?? `${flow ? arrowFor(flow.way) : ""} ${describeMove(puzzle, move).replace(/ ×1\b/, "")}`.trim();
    const price = pressed.cost !== 1n && element("small", {}, `costs ${pressed.cost}`);
    const attributes = { type: "button", "data-switch": move.switch, "data-times": move.times };
    return element(
      "button",
      attributes,
      !phrase && switchMiniature(puzzle, pressed),
      element("span", {}, label, price),
    );
  }

  /**
   * @param {number} clock
   * @param {Point} way
   * @param {MouseEvent} event
   */
  #drag(clock, way, event) {
    const motions = this.#gestures.ofDrag(this.#game.present, clock, way);
    if (motions.length > 0) return this.#choose([clock], motions, event);
    const own = this.#gestures.ownSwitch(clock);
    if (own === undefined || this.#directSwitch(clock) !== undefined) {
      return this.#refuse(`No move takes ${this.#nameAt(clock)} that way now.`);
    }
    // Pressing the slider's own switch gives the reason why not.
    const { clocks, steps } = this.#puzzle.switches[own];
    const times = Math.sign(way.x * steps[clocks.indexOf(clock)]);
    return Math.abs(way.x) > Math.abs(way.y) ? this.#take({ switch: own, times }) : this.#presser.endPreview();
  }

  /** @param {AbortSignal} signal */
  #listenForDrags(signal) {
    const board = this.#board;
    const { width, height } = this.#puzzle.picture;
    if (Math.max(width, height) <= LONGEST_DRAGGED_SIDE) {
      board.element.classList.add("draggable");
      // Chromium takes a flick for a fling even where nothing scrolls, and spends the next tap on stopping it.
      const keepStill = (/** @type {Event} */ event) => this.#grip?.isDragging && event.preventDefault();
      board.element.addEventListener("touchmove", keepStill, { passive: false });
    }
    board.element.addEventListener("pointerdown", ({ target, x, y, button, isPrimary }) => {
      const clock = this.#clockOf.get(target instanceof Element ? target.closest("button") : null);
      this.#hasDragged = false;
      if (isPrimary)
        this.#grip = clock === undefined || button !== 0 ? null : { clock, from: { x, y }, isDragging: false };
    });

    /** @param {PointerEvent} event */
    const follow = (event) => {
      const grip = this.#grip;
      if (!grip || !event.isPrimary) return;
      const pixels = { x: event.x - grip.from.x, y: event.y - grip.from.y };
      const way = { x: pixels.x / board.cellSize, y: pixels.y / board.cellSize };
      const isFar = magnitude(way) > LEAST_DRAG;
      const isOver = event.type !== "pointermove";
      grip.isDragging ||= isFar;
      if (isOver) this.#grip = null;
      if (!grip.isDragging) return;

      this.#hasDragged = true;
      const control = board.controls[grip.clock];
      control.classList.toggle("dragged", !isOver);
      control.style.setProperty("--drag", `${pixels.x}px ${pixels.y}px`);
      const motions = isOver || !isFar ? [] : this.#gestures.ofDrag(this.#game.present, grip.clock, way);
      if (event.type === "pointerup" && isFar) this.#drag(grip.clock, way, event);
      else if (motions.length === 1) this.#presser.preview(motions[0].move);
      else this.#presser.endPreview();
    };
    for (const type of /** @type {const} */ (["pointermove", "pointerup", "pointercancel"])) {
      addEventListener(type, follow, { signal });
    }
  }
}
