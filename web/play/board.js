// The clocks in their true shape. It knows no rules: it shows what it is told.

import { Cell } from "./cell.js";
import { element, roveFocus, styled } from "./dom.js";
import { foldingOf } from "./folding.js";
import { centreIn } from "./motion.js";
import { faceOf } from "./words.js";

/** @import { Flow } from "./motion.js" */
/** @import { Clock, Level, Puzzle } from "./puzzle.js" */

/** @typedef {[clock: number, kind: "effect" | "press" | "next" | "chosen" | "option", text: string]} Mark */

/** A board with more clocks is drawn in patches of so many, each when it comes into sight. */
const MAX_UNPATCHED = 400;
const PATCH = 32;

/**
 * A line between the centres of two clocks.
 * @param {Clock} from
 * @param {Clock} to
 */
function edgeBetween({ picture: from }, { picture: to }) {
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  const angle = `${Math.atan2(to.y - from.y, to.x - from.x)}rad`;
  return styled(element("span", { class: "edge" }), { x: from.x, y: from.y, length, angle });
}

/**
 * A patch hides whatever sticks out of it, so it leaves room for badges and names.
 * @param {Clock[]} clocks
 * @param {HTMLElement[]} controls
 * @param {Pick<Puzzle["picture"], "width" | "height">} board
 */
function patchOf(clocks, controls, { width, height }) {
  const xs = clocks.map((clock) => clock.picture.x);
  const ys = clocks.map((clock) => clock.picture.y);
  const left = Math.max(Math.min(...xs) - 1, 0);
  const top = Math.max(Math.min(...ys) - 1, 0);
  const across = Math.min(Math.max(...xs) + 1, width) - left;
  const down = Math.min(Math.max(...ys) + 2, height) - top;
  return styled(element("div", { class: "patch" }, ...controls), { left, top, across, down });
}

export class Board {
  #puzzle;
  #cells;
  #board;
  /** @type {number[]} */
  #marked = [];

  /**
   * @param {Pick<Puzzle, "clocks" | "picture">} puzzle
   * @param {(clock: number) => boolean} isButton
   */
  constructor(puzzle, isButton = () => false) {
    const { clocks, picture } = puzzle;
    this.#puzzle = puzzle;
    this.#cells = clocks.map((clock, index) => new Cell(clock, isButton(index), picture.name_lines > 0));
    /** @type {HTMLElement[]} The element of each clock. */
    this.controls = this.#cells.map((cell) => cell.element);
    /** The room round each peg that discs lie on. */
    this.pegs = picture.pegs.map((foot) => styled(element("span", { class: "post" }), foot));

    const board = element("div", { class: `board ${picture.tiling}`, role: "group", "aria-label": "Board" });
    this.#board = board;
    const captions = picture.captions.map(({ text, x, y, width, height }) =>
      styled(element("span", { class: "caption" }, text), { x, y, wide: width, tall: height }),
    );
    board.append(
      ...captions,
      ...this.pegs,
      ...picture.edges.map(([from, to]) => edgeBetween(clocks[from], clocks[to])),
    );
    for (const { text, x, y } of picture.labels) {
      board.append(styled(element("span", { class: "ruler", "aria-hidden": "true" }, text), { x, y }));
    }
    /** It fits the board into whatever room it is given. */
    this.element = styled(element("div", { class: "stage" }, board), {
      "wide-width": picture.width,
      "wide-height": picture.height,
      "name-lines": picture.name_lines,
    });
    if (clocks.length > MAX_UNPATCHED) this.#addPatches();
    else this.#addCells(captions);

    // Asking the browser for the places would make it lay out every patch.
    const pressable = [...clocks.keys()].filter(isButton);
    const buttons = pressable.map((clock) => this.controls[clock]);
    const staysPut = picture.pegs.length === 0 && !this.element.classList.contains("folds");
    roveFocus(board, buttons, staysPut ? (index) => clocks[pressable[index]].picture : undefined);
  }

  /** @param {HTMLElement[]} captions */
  #addCells(captions) {
    for (const cell of this.#cells) cell.draw();
    this.#board.append(...this.controls);

    const folding = foldingOf(this.#puzzle);
    if (!folding) return;
    this.element.classList.add("folds");
    styled(this.element, { "narrow-width": folding.width, "narrow-height": folding.height });
    const centres = [...folding.clocks, ...folding.captions];
    for (const [index, part] of [...this.controls, ...captions].entries()) {
      styled(part, { "narrow-x": centres[index].x, "narrow-y": centres[index].y });
    }
  }

  #addPatches() {
    const { clocks, picture } = this.#puzzle;
    const patches = Array.from({ length: Math.ceil(clocks.length / PATCH) }, (_, index) => {
      const [first, end] = [index * PATCH, (index + 1) * PATCH];
      return patchOf(clocks.slice(first, end), this.controls.slice(first, end), picture);
    });
    /** @type {(patch: Element | null, reach: number) => void} */
    const drawAround = (patch, reach) => {
      const index = patches.findIndex((other) => other === patch);
      const [first, end] = [Math.max(index - reach, 0), index + reach + 1];
      for (const drawn of patches.slice(first, end)) drawn.classList.add("drawn");
      for (const cell of this.#cells.slice(first * PATCH, end * PATCH)) cell.draw();
    };
    const observer = new IntersectionObserver(
      (entries) => entries.forEach(({ target, isIntersecting }) => isIntersecting && drawAround(target, 0)),
      { root: this.element, rootMargin: "40px" },
    );
    for (const patch of patches) observer.observe(this.#board.appendChild(patch));
    // Only what is drawn can take the focus, so that must be a row ahead of the keys.
    const row = Math.ceil(picture.width / PATCH);
    this.#board.addEventListener(
      "focusin",
      ({ target }) => target instanceof Element && drawAround(target.parentElement, row),
    );
    drawAround(patches[0], 0);
  }

  /** @param {readonly (number | null)[]} positions */
  show(positions) {
    this.#cells.forEach((cell, clock) => cell.show(positions[clock]));
    if (this.pegs.length === 0) return;
    for (const [clock, control] of this.controls.entries()) {
      if (this.#puzzle.clocks[clock].picture.look === "disc") styled(control, centreIn(this.#puzzle, positions, clock));
    }
  }

  /**
   * Shows tiles and pegs arriving where `show` has just put them.
   * @param {Flow[]} flows
   */
  glide(flows) {
    if (matchMedia("(prefers-reduced-motion)").matches) return;
    for (const { from, to, way } of flows) {
      if (from !== to && this.#puzzle.clocks[to].picture.look !== "jug") this.#cells[to].glide(way);
    }
  }

  /** The side of a cell, in pixels. */
  get cellSize() {
    return this.#board.offsetWidth / this.#puzzle.picture.width;
  }

  /**
   * The position that a tap on a clock points at, if it is one of those that have a scale.
   * @param {number} clock
   * @param {MouseEvent} event
   */
  positionAt(clock, event) {
    return this.#cells[clock].positionAt(event);
  }

  /**
   * Draws a level's target beside the clocks. Call it once, before the first `show`.
   * @param {Level} level
   */
  showTarget({ target, targets }) {
    if (Array.isArray(target)) {
      const faces = target.map((wanted, clock) =>
        wanted === null ? null : faceOf(this.#puzzle.clocks[clock], wanted),
      );
      const isUniform = new Set(faces).size === 1;
      target.forEach((wanted, clock) => wanted !== null && this.#cells[clock].want(wanted, isUniform));
    }
    const concerned = new Set(targets?.flat().flatMap((term) => ("clock" in term ? [term.clock] : [])));
    if (concerned.size < this.#cells.length) {
      for (const clock of concerned) this.controls[clock].classList.add("concerned");
    }
  }

  /**
   * Replaces all marks.
   * @param {Iterable<Mark>} marks
   */
  mark(marks) {
    const stale = new Set(this.#marked);
    this.#marked = [];
    for (const [clock, kind, text] of marks) {
      this.#cells[clock].mark(kind, text);
      this.#marked.push(clock);
      stale.delete(clock);
    }
    for (const clock of stale) this.#cells[clock].mark("", "");
  }
}
