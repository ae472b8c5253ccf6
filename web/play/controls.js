// What a player presses: the switches, on the board or beside it, and the amount and direction.

import { button, element, roveFocus, styled } from "./dom.js";
import { labelled, signed } from "./words.js";

/** @import { Move, Puzzle, Switch } from "./puzzle.js" */
/** @import { Moment, Tally } from "./rules.js" */

/** A finger that rests this many milliseconds on a switch only previews it. */
const HOLD_TIME = 450;
/** More switches than this share one control for going backwards. */
const MAX_BACKWARD_BUTTONS = 8;
/** With a clock of more positions, single presses get tedious. */
const LONGEST_SHORT_CLOCK = 24;

/** How many presses a tap makes, and which way. */
export class Amount {
  #field = element("input", { id: "amount", type: "text", inputmode: "numeric", value: "1", autocomplete: "off" });
  #backwards = element("input", { id: "backwards", type: "checkbox", autocomplete: "off" });

  /** @param {Puzzle} puzzle */
  constructor({ clocks, switches }) {
    const isLong = switches.some(({ turn, period }) => turn === "any" || (period ?? 0) > LONGEST_SHORT_CLOCK);
    const hasAmount = isLong || clocks.some(({ modulus }) => modulus > LONGEST_SHORT_CLOCK);
    const canReverse = switches.some(({ turn }) => turn !== "forward");
    const hasOwnButtons = switches.length <= MAX_BACKWARD_BUTTONS && switches.every(({ home }) => home === null);
    const hasDirection = canReverse && (hasAmount || !hasOwnButtons);
    /** Whether a switch that can go backwards needs a second button. */
    this.leavesDirection = !hasDirection;

    // The box is only another view of the amount's sign.
    this.#field.addEventListener("input", () => (this.#backwards.checked = (this.times ?? 0) < 0));
    this.#backwards.addEventListener("change", () =>
      this.#set(Math.abs(this.times ?? 1) * (this.#backwards.checked ? -1 : 1)),
    );
    const stepper = element(
      "span",
      { class: "stepper" },
      element("label", { for: "amount" }, "By"),
      button("−", () => this.#nudge(-1, canReverse), { "aria-label": "Less" }),
      this.#field,
      button("+", () => this.#nudge(1, canReverse), { "aria-label": "More" }),
    );
    this.element = element(
      "div",
      { class: "row", hidden: !hasAmount && !hasDirection },
      hasAmount && stepper,
      hasDirection && element("label", { class: "tick" }, this.#backwards, "Backwards"),
    );
  }

  /** Null unless the field holds a whole number other than 0. */
  get times() {
    const text = this.#field.value.trim().replace("−", "-");
    const times = Number(text);
    return /^[+-]?\d+$/.test(text) && Number.isSafeInteger(times) && times !== 0 ? times : null;
  }

  /** @param {number} times */
  #set(times) {
    this.#field.value = String(times);
    this.#backwards.checked = times < 0;
  }

  /**
   * @param {number} change
   * @param {boolean} canReverse
   */
  #nudge(change, canReverse) {
    const times = (this.times ?? 0) + change || change;
    this.#set(canReverse ? times : Math.max(times, 1));
  }
}

/**
 * @typedef {object} Presser
 * @property {(index: number, isReversed: boolean) => void} press
 * @property {(index: number, isReversed: boolean) => string} preview Returns the effect in words.
 * @property {() => void} endPreview
 */

/**
 * Makes a control press a switch, and preview it when it is pointed at, focused or held.
 * @param {HTMLElement} control
 * @param {number} index
 * @param {boolean} isReversed
 * @param {Presser} presser
 */
export function wireSwitch(control, index, isReversed, presser) {
  /** @type {number | null} */
  let touchedAt = null;
  let wasHeld = false;
  const preview = () => control.setAttribute("aria-description", presser.preview(index, isReversed));

  control.dataset.switch = String(index);
  control.addEventListener("pointerenter", preview);
  control.addEventListener("focus", () => control.matches(":focus-visible") && preview());
  control.addEventListener("pointerleave", (event) => event.pointerType !== "touch" && presser.endPreview());
  control.addEventListener("pointercancel", presser.endPreview);
  control.addEventListener("blur", () => touchedAt === null && presser.endPreview());
  control.addEventListener("pointerdown", (event) => {
    touchedAt = event.pointerType === "touch" ? event.timeStamp : null;
    wasHeld = false;
  });
  control.addEventListener("pointerup", (event) => {
    wasHeld = touchedAt !== null && event.timeStamp - touchedAt >= HOLD_TIME;
  });
  control.addEventListener("contextmenu", (event) => touchedAt !== null && event.preventDefault());
  control.addEventListener("click", (event) => {
    // A click from the keyboard has no detail, and follows no hold.
    if (!wasHeld || event.detail === 0) presser.press(index, isReversed !== event.shiftKey);
  });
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

/** The switches that sit on no clock. */
export class SwitchList {
  #switches;
  /** @type {Map<number, HTMLElement>} */
  #counters = new Map();
  /** @type {{control: HTMLElement, move: Move}[]} Each button, with its single press. */
  buttons = [];

  /**
   * @param {Puzzle} puzzle
   * @param {boolean} hasBackwardButtons
   * @param {Presser} presser
   */
  constructor({ switches }, hasBackwardButtons, presser) {
    this.#switches = switches;
    this.element = element("div", { class: "switches", role: "group", "aria-label": "Switches" });
    for (const [index, pressed] of switches.entries()) {
      if (pressed.home !== null) continue;
      const label = labelled("switch", pressed);
      const counter = element("small", { class: "tally" });
      const price = pressed.cost !== 1n && element("small", {}, `costs ${pressed.cost}`);
      const controls = [element("button", { type: "button" }, element("span", {}, label), price, counter)];
      if (hasBackwardButtons && pressed.turn !== "forward") {
        controls.push(element("button", { type: "button", class: "back", "aria-label": `${label} backwards` }, "↺"));
      }
      for (const [place, control] of controls.entries()) {
        wireSwitch(control, index, place > 0, presser);
        this.buttons.push({ control, move: { switch: index, times: place > 0 ? -1 : 1 } });
      }
      this.#counters.set(index, counter);
      this.element.append(element("span", { class: "switch" }, ...controls));
    }
    this.element.hidden = this.buttons.length === 0;
    const labels = switches.filter(({ home }) => home === null).map((pressed) => labelled("switch", pressed));
    styled(this.element, { letters: Math.max(0, ...labels.map((label) => label.length)) });
    roveFocus(
      this.element,
      this.buttons.map(({ control }) => control),
    );
  }

  /** @param {Moment} moment */
  show({ tallies }) {
    for (const [index, counter] of this.#counters) {
      counter.textContent = describeTally(this.#switches[index], tallies.get(index));
    }
  }
}
