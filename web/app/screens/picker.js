// The faces of the chosen clock, to pick one from: as buttons, or where they are too many, as a field.

import { button, element, fill, styled } from "../../play/dom.js";
import { faceInWords, faceOf } from "../../play/words.js";
import { textField } from "../frame.js";
import { ANY } from "../model/faces.js";

/** @import { Clock } from "../../play/puzzle.js" */

const MAX_BUTTONS = 25;

/**
 * @typedef {object} Listener
 * @property {(position: number | null) => void} pick
 * @property {(direction: number) => void} turn
 * @property {(text: string) => void} type
 */

export class Picker {
  #offersAny;
  #listener;
  /** What the present controls were built for. They stay while the next clock has the same faces. */
  #built = "";
  /** @type {Map<number | null, HTMLElement>} */
  #buttons = new Map();
  #field = textField({ id: "face" });
  element = element("div", { id: "picker", role: "group" });

  /**
   * @param {boolean} offersAny
   * @param {Listener} listener
   */
  constructor(offersAny, listener) {
    this.#offersAny = offersAny;
    this.#listener = listener;
    this.#field.addEventListener("change", () => listener.type(this.#field.value.trim()));
  }

  /**
   * @param {Clock} clock
   * @param {string} name
   * @param {number | null} position
   */
  show(clock, name, position) {
    const isLong = clock.modulus > MAX_BUTTONS;
    const shape = isLong ? name : JSON.stringify([clock.modulus, clock.faces]);
    if (shape !== this.#built) fill(this.element, ...(isLong ? this.#stepper(name) : this.#faces(clock)));
    this.#built = shape;
    this.element.className = isLong ? "row" : "chips";
    this.element.ariaLabel = `The face of ${name}`;
    this.#field.value = position === null ? ANY : faceOf(clock, position);
    this.#field.inputMode = /^\d+$/.test(faceOf(clock, 0)) ? "numeric" : "text";
    for (const [own, chip] of this.#buttons) chip.ariaPressed = String(own === position);
  }

  /** Where the face is typed, makes ready for that. */
  focus() {
    if (!this.#field.isConnected) return;
    this.#field.focus();
    this.#field.select();
  }

  /** @param {Clock} clock */
  #faces(clock) {
    const positions = [...Array(clock.modulus).keys(), ...(this.#offersAny ? [null] : [])];
    /** @param {number | null} position */
    const chipFor = (position) => {
      const face = position === null ? "any" : faceInWords(clock, position);
      const isNoon = face === "0" && clock.modulus === 12 && clock.picture.look === "dial";
      const colour = position === clock.picture.blank ? undefined : clock.picture.colours?.[position ?? -1];
      const isGap = position === clock.picture.blank && !/\p{L}/u.test(face);
      const chip = button(isNoon ? "0/12" : isGap ? "gap" : face, () => this.#listener.pick(position), {
        class: "chip",
      });
      chip.classList.toggle("tinted", colour !== undefined);
      return styled(chip, { colour: colour ?? "none" });
    };
    const letters = Math.max(...positions.map((position) => faceInWords(clock, position ?? 0).length));
    // Rows of equal length, with six or seven to a phone's width.
    const across = Math.ceil(positions.length / Math.ceil(positions.length / (letters > 4 ? 4 : 7)));
    styled(this.element, { across });
    this.#buttons = new Map(positions.map((position) => [position, chipFor(position)]));
    return [...this.#buttons.values()];
  }

  /** @param {string} name */
  #stepper(name) {
    const less = button("−", () => this.#listener.turn(-1), { "aria-label": `${name}: back` });
    const more = button("+", () => this.#listener.turn(1), { "aria-label": `${name}: on` });
    this.#field.ariaLabel = name;
    return [element("span", {}, `${name} shows`), element("span", { class: "stepper" }, less, this.#field, more)];
  }
}
