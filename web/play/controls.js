// What a player presses beside the board: switches, pieces, and the amount and direction.

import { button, element, fill, roveFocus, styled } from "./dom.js";
import { clocksInReach, usesOf } from "./rules.js";
import { counted, labelled, signed } from "./words.js";

/** @import { Piece } from "./pieces.js" */
/** @import { Move, Puzzle, Switch } from "./puzzle.js" */
/** @import { Moment, Tally } from "./rules.js" */

/** A finger that rests this many milliseconds on a control only previews it. */
const HOLD_TIME = 450;
/** With a clock of more positions, single presses get tedious. */
const LONGEST_SHORT_CLOCK = 24;
/** A button has a small picture of the clocks that it changes, if the board has this many. */
const MINIATURE_CLOCKS = { min: 6, max: 64 };

/** How many presses a tap makes, and which way. */
export class Amount {
  #field = element("input", { id: "amount", type: "text", inputmode: "numeric", value: "1", autocomplete: "off" });
  #backwards = element("input", { id: "backwards", type: "checkbox", autocomplete: "off" });
  /** Whether the box was ticked by a minus in the field, with which the tick then goes. */
  #followsSign = false;

  /**
   * @param {Puzzle} puzzle
   * @param {boolean} mayLeaveDirection Whether the switches can have buttons of their own for going backwards.
   */
  constructor({ clocks, switches, directions }, mayLeaveDirection) {
    const isLong = switches.some(({ turn, period }) => turn === "any" || (period ?? 0) > LONGEST_SHORT_CLOCK);
    const hasAmount = isLong || clocks.some(({ modulus }) => modulus > LONGEST_SHORT_CLOCK);
    const canReverse = switches.some(({ turn }) => turn !== "forward");
    const hasDirection = canReverse && (hasAmount || !mayLeaveDirection);
    /** Whether a switch that can go backwards needs a second button. */
    this.leavesDirection = !hasDirection;

    this.#field.addEventListener("input", () => {
      const hasMinus = /^\s*[-−]/.test(this.#field.value);
      if (!hasDirection || (this.#backwards.checked && !this.#followsSign)) return;
      this.#backwards.checked = this.#followsSign = hasMinus;
    });
    this.#backwards.addEventListener("change", () => this.#nudge(0));
    const stepper = element(
      "span",
      { class: "stepper" },
      element("label", { for: "amount" }, "By"),
      button("−", () => this.#nudge(-1), { "aria-label": "Less" }),
      this.#field,
      button("+", () => this.#nudge(1), { "aria-label": "More" }),
    );
    this.element = element(
      "div",
      { class: "row", hidden: !hasAmount && !hasDirection },
      hasAmount && stepper,
      hasDirection && element("label", { class: "tick" }, this.#backwards, directions?.[1] ?? "Backwards"),
    );
  }

  /** Null unless the field holds a whole number other than 0. */
  get times() {
    const text = this.#field.value.trim().replace("−", "-");
    const times = Number(text);
    if (!/^[+-]?\d+$/.test(text) || !Number.isSafeInteger(times) || times === 0) return null;
    return this.#backwards.checked ? -Math.abs(times) : times;
  }

  /**
   * Changes the size of the amount, and leaves its direction to the box.
   * @param {number} change
   */
  #nudge(change) {
    this.#field.value = String(Math.max(Math.abs(this.times ?? 0) + change, 1));
    this.#followsSign = false;
  }
}

/**
 * @typedef {object} Presser What controls ask of the game.
 * @property {(isReversed: boolean) => number | null} times Of a tap. Null if the amount is no number.
 * @property {(move: Move | null) => void} press Null for want of an amount.
 * @property {(move: Move) => string} preview Returns the effect in words.
 * @property {() => void} endPreview
 */

/**
 * Makes the buttons inside an element act when they are tapped, and preview when they are pointed at, focused or held.
 * @param {HTMLElement} group
 * @param {(control: HTMLElement, event: MouseEvent) => void} act
 * @param {(control: HTMLElement) => string | undefined} preview Returns the effect in words.
 * @param {() => void} endPreview
 */
export function wireButtons(group, act, preview, endPreview) {
  /** @type {number | null} */
  let touchedAt = null;
  let wasHeld = false;
  /** @type {<Type extends keyof HTMLElementEventMap>(type: Type, listener: (control: HTMLElement, event: HTMLElementEventMap[Type]) => unknown) => void} */
  const on = (type, listener) => {
    // Only capturing sees the events that don't bubble.
    const forward = (/** @type {any} */ event) => {
      const control = event.target.closest("button");
      if (control && (event.bubbles || control === event.target)) listener(control, event);
    };
    group.addEventListener(type, forward, { capture: true });
  };
  const describe = (/** @type {HTMLElement} */ control) => (control.ariaDescription = preview(control) ?? null);

  on("pointerenter", describe);
  on("focus", (control) => control.matches(":focus-visible") && describe(control));
  on("pointerleave", (_, event) => event.pointerType !== "touch" && endPreview());
  on("pointercancel", endPreview);
  on("blur", () => touchedAt === null && endPreview());
  on("pointerdown", (_, event) => {
    touchedAt = event.pointerType === "touch" ? event.timeStamp : null;
    wasHeld = false;
  });
  on("pointerup", (_, event) => (wasHeld = touchedAt !== null && event.timeStamp - touchedAt >= HOLD_TIME));
  on("contextmenu", (_, event) => touchedAt !== null && event.preventDefault());
  // A click from the keyboard has no detail, and follows no hold.
  on("click", (control, event) => (!wasHeld || event.detail === 0) && act(control, event));
}

/**
 * Some dots or squares, each in its place.
 * @param {{x: number, y: number, kind: string, text?: string}[]} spots With their centres, in cells.
 * @param {number} width
 * @param {number} height
 */
function miniature(spots, width, height) {
  const drawn = spots.map(({ x, y, kind, text }) => styled(element("i", { class: kind }, text), { x, y }));
  return styled(element("span", { class: "miniature", "aria-hidden": "true" }, ...drawn), {
    wide: width,
    tall: height,
  });
}

/**
 * The board, with the clocks that a switch changes picked out.
 * @param {Puzzle} puzzle
 * @param {Switch} pressed
 */
export function switchMiniature({ clocks, picture }, pressed) {
  const fits = clocks.length >= MINIATURE_CLOCKS.min && clocks.length <= MINIATURE_CLOCKS.max;
  const reach = fits && clocks.every((clock) => !clock.picture.width) && clocksInReach(pressed);
  if (!reach) return null;
  const spots = clocks.map(({ picture: { x, y } }, clock) => ({ x, y, kind: reach.has(clock) ? "on" : "" }));
  return miniature(spots, picture.width, picture.height);
}

/**
 * `+2`, `−1`, or `+1, 3 of 4` with a cap.
 * @param {Switch} pressed
 * @param {Tally | undefined} tally
 */
function describeTally({ turn, max_presses }, tally) {
  const { used, net } = tally ?? { used: 0n, net: 0n };
  const cap = max_presses === null ? "" : `${used} of ${max_presses}`;
  if (turn === "forward") return cap || (used > 0n ? `×${used}` : "");
  const turned = net === 0n ? "±0" : signed(net);
  return [used > 0n && turned, cap].filter(Boolean).join(", ");
}

/** A button for each of some switches. */
export class SwitchList {
  #switches;
  /** @type {Map<number, HTMLElement>} */
  #counters = new Map();
  /** @type {Map<HTMLElement, Move>} Each button, with its single press. */
  buttons = new Map();

  /**
   * @param {Puzzle} puzzle
   * @param {number[]} indices
   * @param {boolean} hasBackwardButtons
   * @param {Presser} presser
   */
  constructor(puzzle, indices, hasBackwardButtons, presser) {
    const { switches, directions } = puzzle;
    this.#switches = switches;
    this.element = element("div", { class: "switches", role: "group", "aria-label": "Switches" });
    let letters = 0;
    for (const index of indices) {
      const pressed = switches[index];
      const label = labelled("switch", pressed);
      const counter = element("small", { class: "tally" });
      const price = pressed.cost !== 1n && element("small", {}, `costs ${pressed.cost}`);
      const attributes = { type: "button", "data-switch": index, title: pressed.description ?? false };
      const picture = switchMiniature(puzzle, pressed);
      // Beside its picture, a bare number is plain enough.
      const written = picture ? pressed.name : label;
      const controls = [element("button", attributes, picture, element("span", {}, written, price, counter))];
      if (hasBackwardButtons && pressed.turn !== "forward") {
        const name = `${label} ${directions?.[1] ?? "backwards"}`;
        controls.push(element("button", { ...attributes, class: "back", "aria-label": name }, "↺"));
      }
      controls.forEach((control, place) => this.buttons.set(control, { switch: index, times: place > 0 ? -1 : 1 }));
      this.#counters.set(index, counter);
      this.element.append(element("span", { class: "switch" }, ...controls));
      letters = Math.max(letters, written.length + (picture ? 6 : 0));
    }
    this.element.hidden = indices.length === 0;
    styled(this.element, { letters });
    roveFocus(this.element, [...this.buttons.keys()]);

    /** @type {(control: HTMLElement, isReversed: boolean) => Move | null} */
    const moveOf = (control, isReversed) => {
      const move = this.buttons.get(control);
      const times = presser.times(isReversed);
      return move && times !== null ? { ...move, times: move.times * times } : null;
    };
    const preview = (/** @type {HTMLElement} */ control) => {
      const move = moveOf(control, false) ?? this.buttons.get(control);
      return move && presser.preview(move);
    };
    wireButtons(
      this.element,
      (control, event) => presser.press(moveOf(control, event.shiftKey)),
      preview,
      presser.endPreview,
    );
  }

  /** @param {Moment} moment */
  show({ tallies }) {
    for (const [index, counter] of this.#counters) {
      counter.textContent = describeTally(this.#switches[index], tallies.get(index));
    }
  }
}

/** The pieces that can be laid. One is in hand, and another tap on it turns it. */
export class Tray {
  #pieces;
  #buttons;
  /** For each piece, which of its poses is up. */
  #turns;
  #held = 0;
  /** @type {Moment | null} */
  #moment = null;

  /**
   * @param {Piece[]} pieces
   * @param {() => void} onChoice
   */
  constructor(pieces, onChoice) {
    this.#pieces = pieces;
    this.#turns = pieces.map(() => 0);
    this.#buttons = pieces.map(({ poses }, index) =>
      button("", () => {
        if (index === this.#held) this.#turns[index] = (this.#turns[index] + 1) % poses.length;
        this.#held = index;
        this.#draw();
        onChoice();
      }),
    );
    const attributes = { class: "tray", role: "group", "aria-label": "Pieces", hidden: pieces.length === 0 };
    this.element = element("div", attributes, ...this.#buttons);
    roveFocus(this.element, this.#buttons);
  }

  /** How the piece in hand lies. */
  get pose() {
    return this.#pieces.at(this.#held)?.poses[this.#turns[this.#held]];
  }

  /** @param {Moment} moment */
  show(moment) {
    this.#moment = moment;
    const next = this.#pieces.findIndex((piece) => this.#usesLeft(piece) > 0);
    if (next >= 0 && this.#usesLeft(this.#pieces[this.#held]) <= 0) this.#held = next;
    this.#draw();
  }

  /** @param {Piece} piece */
  #usesLeft({ quota }) {
    return quota && this.#moment ? (quota.max ?? Infinity) - usesOf(quota, this.#moment) : Infinity;
  }

  #draw() {
    for (const [index, piece] of this.#pieces.entries()) {
      const { squares, handle } = piece.poses[this.#turns[index]];
      const spots = squares.map(([down, across, step], square) => {
        const kind = square === handle ? "on handle" : "on";
        return { x: across + 0.5, y: down + 0.5, kind, text: step === 1 ? "" : String(step).replace("-", "−") };
      });
      const [height, width] = [0, 1].map((axis) => 1 + Math.max(...squares.map((square) => square[axis])));
      const left = this.#usesLeft(piece);
      const count = left > 1 && left < Infinity ? `×${left}` : "";
      const turns = piece.poses.length > 1;
      const control = this.#buttons[index];
      fill(control, miniature(spots, width, height), element("small", {}, `${count}${turns ? " ↻" : ""}`));
      control.ariaPressed = String(index === this.#held);
      control.ariaLabel = [
        `Piece ${index + 1}: ${counted(squares.length, "square")}, ${width} wide and ${height} high`,
        turns && `way ${this.#turns[index] + 1} of ${piece.poses.length}`,
        left < Infinity && `${left} left`,
      ]
        .filter(Boolean)
        .join(", ");
      control.classList.toggle("barred", left <= 0);
    }
  }
}
