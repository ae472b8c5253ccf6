// One clock on a board.

import { element, fill, styled } from "./dom.js";
import { faceInWords, faceOf, isPlainLamp, nameOfClock } from "./words.js";

/** @import { Clock, Point } from "./puzzle.js" */

/** The arc between the ends of a gauge, in degrees. */
const GAUGE_SWEEP = 270;
const MAX_TICKS = 36;
/** A tap points at a position only this far from a dial's centre, as a share of its width. */
const HUB_RADIUS = 0.24;

/**
 * The angle of a position, clockwise from the top.
 * @param {Clock} clock
 * @param {number} position
 */
function angleOf({ modulus, picture }, position) {
  if (picture.look === "gauge") return GAUGE_SWEEP * (position / (modulus - 1) - 0.5);
  return (360 * position) / modulus;
}

/**
 * Draws a position into an element.
 * @param {HTMLElement} face
 * @param {Clock} clock
 * @param {number | null} position Null for any.
 * @param {string} text
 */
function paintFace(face, clock, position, text) {
  const { look, lit, blank, colours, colour } = clock.picture;
  fill(face, text !== "" && element("span", {}, text));
  face.classList.toggle("lit", position === lit);
  face.classList.toggle("blank", position === blank);
  face.classList.toggle("free", position === null);
  if (look === "lamp" && text === "") return;
  styled(face, {
    at: position ?? 0,
    angle: `${angleOf(clock, position ?? 0)}deg`,
    colour: colour ?? colours?.[position ?? -1] ?? "var(--plain-tile)",
    letters: Math.max(1, [...text].length),
  });
}

/**
 * @param {Clock} clock
 * @param {number | null} position
 */
function textOnFace(clock, position) {
  if (position === null) return "?";
  const isBare = isPlainLamp(clock) || clock.picture.look === "peg" || position === clock.picture.blank;
  return isBare ? "" : faceOf(clock, position);
}

export class Cell {
  #clock;
  #showsName;
  /** @type {HTMLElement | null} Null until it is drawn. */
  #face = null;
  /** @type {HTMLElement | null} */
  #badge = null;
  /** @type {number | null | undefined} */
  #position;
  /** @type {{position: number, isShown: boolean} | null} */
  #wanted = null;

  /**
   * It is an empty element until `draw` is called.
   * @param {Clock} clock
   * @param {boolean} isButton
   * @param {boolean} showsName
   */
  constructor(clock, isButton, showsName) {
    this.#clock = clock;
    this.#showsName = showsName;
    /** @type {HTMLElement} */
    this.element = document.createElement(isButton ? "button" : "div");
    this.element.className = `clock ${clock.picture.look}`;
    this.element.setAttribute("data-name", clock.name);
    this.element.setAttribute("style", `--x:${clock.picture.x};--y:${clock.picture.y}`);
  }

  draw() {
    if (this.#face) return;
    const clock = this.#clock;
    const { look, width = 1, height = 1 } = clock.picture;
    const tick = clock.modulus <= MAX_TICKS ? angleOf(clock, 1) - angleOf(clock, 0) : GAUGE_SWEEP / 9;
    if (look === "dial" || look === "gauge") styled(this.element, { tick: `${tick}deg` });
    if (look === "slider" || look === "jug" || look === "disc") {
      styled(this.element, { wide: width, tall: height, stops: clock.modulus });
    }
    this.element.title = clock.picture.place ?? clock.name;
    if (!(this.element instanceof HTMLButtonElement)) this.element.role = "img";
    this.#face = element("span", { class: "face" });
    this.element.prepend(this.#face);
    if (this.#showsName && look !== "slider" && look !== "disc") {
      this.#face.after(element("span", { class: "name" }, clock.name));
    }
    this.#drawWanted();
    this.#paint();
  }

  #drawWanted() {
    if (!this.#face || !this.#wanted?.isShown) return;
    const { position } = this.#wanted;
    const mark = element("span", { class: "wanted" });
    paintFace(mark, this.#clock, position, textOnFace(this.#clock, position));
    this.#face.after(mark);
  }

  #paint() {
    const [clock, position] = [this.#clock, this.#position];
    if (!this.#face || position === undefined) return;
    const isDisc = clock.picture.look === "disc" && position !== null;
    paintFace(this.#face, clock, position, isDisc ? clock.name : textOnFace(clock, position));
    const shown = position === null ? "any" : faceInWords(clock, position);
    const wanted = this.#wanted ? `, wanted ${faceInWords(clock, this.#wanted.position)}` : "";
    this.element.ariaLabel = `${nameOfClock(clock)}: ${shown}${wanted}`;
    if (clock.picture.look === "slider") styled(this.element, { knob: position ?? 0 });
    this.element.classList.toggle("met", position === this.#wanted?.position);
  }

  /** @param {number | null} position */
  show(position) {
    if (position === this.#position) return;
    this.#position = position;
    this.element.setAttribute("data-face", position === null ? "?" : faceOf(this.#clock, position));
    this.#paint();
  }

  /**
   * Call it before the first `show`.
   * @param {number} position
   * @param {boolean} isPlainFromSentence Whether all clocks are wanted on this face.
   */
  want(position, isPlainFromSentence) {
    const { look, blank } = this.#clock.picture;
    const isCopy = look === "lamp" || look === "tile" || look === "peg" || look === "disc";
    this.#wanted = { position, isShown: !(isCopy && isPlainFromSentence) && position !== blank };
    this.#drawWanted();
  }

  /**
   * @param {string} kind Empty for none.
   * @param {string} text
   */
  mark(kind, text) {
    this.element.dataset.mark = kind;
    if (text !== "") this.#badge ??= this.element.appendChild(element("span", { class: "badge" }));
    if (this.#badge) this.#badge.textContent = text;
  }

  /**
   * Lets the face arrive from some cells away.
   * @param {Point} way
   */
  glide({ x, y }) {
    const side = this.element.offsetWidth;
    const from = { translate: `${-x * side}px ${-y * side}px`, zIndex: 2 };
    this.#face?.animate([from, { translate: "0 0", zIndex: 2 }], { duration: 130, easing: "ease-out" });
  }

  /**
   * The position that a tap points at: on a dial's rim, along a slider, or up a jug.
   * @param {MouseEvent} event
   * @returns {number | null}
   */
  positionAt({ clientX, clientY, detail }) {
    // A click from the keyboard has no detail, and no place.
    if (detail === 0) return null;
    const { modulus, picture } = this.#clock;
    const { left, top, width, height } = this.element.getBoundingClientRect();
    const [across, down] = [(clientX - left) / width, (clientY - top) / height];
    const within = (/** @type {number} */ position) => Math.min(Math.max(Math.round(position), 0), modulus - 1);
    if (picture.look === "slider") return within(across * modulus - 0.5);
    if (picture.look === "jug") return within((1 - down) * (modulus - 1));
    if (modulus > MAX_TICKS || Math.hypot(across - 0.5, down - 0.5) < HUB_RADIUS) return null;
    const degrees = (180 * Math.atan2(across - 0.5, 0.5 - down)) / Math.PI;
    if (picture.look === "gauge") return within((degrees / GAUGE_SWEEP + 0.5) * (modulus - 1));
    return picture.look === "dial" ? Math.round((degrees / 360 + 1) * modulus) % modulus : null;
  }
}
