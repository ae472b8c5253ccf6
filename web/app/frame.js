// What the screens have in common: the masthead, the tabs, and a few controls.

import { button, element, fill } from "../play/dom.js";
import { LONGEST_LINK, writeLink } from "./link.js";

/** @import { Child } from "../play/dom.js" */
/** @import { Place } from "./link.js" */

const TABS = { board: "Board", answer: "Answer", play: "Play", analysis: "Analysis", file: "File" };
/** Milliseconds. */
const NOTICE_TIME = 4000;

/** @param {Place} place */
async function copyLink(place) {
  const link = writeLink(place);
  if (link.length > LONGEST_LINK) return "This puzzle is too long for a link. Save it as a file instead.";
  try {
    await navigator.clipboard.writeText(new URL(link, location.href).href);
    return "Link copied. It holds the puzzle and your board.";
  } catch {
    return "Copy the address of this page: it holds the puzzle and your board.";
  }
}

/**
 * @param {string} [title]
 * @param {() => Place} [place] What a link to share should lead to.
 */
export function masthead(title, place) {
  const notice = element("p", { class: "notice", role: "status" });
  const share =
    place &&
    button("Copy link", async () => {
      fill(notice, await copyLink(place()));
      setTimeout(() => fill(notice), NOTICE_TIME);
    });
  const label = place ? "" : "clocksolve";
  const home = element("a", { href: "#", class: "brand", "aria-label": "clocksolve: all puzzles" }, label);
  return element("div", { class: "bar" }, home, place && element("h1", {}, title ?? "Puzzle file"), share, notice);
}

/**
 * @param {string} shown
 * @param {(view: string) => void} turnTo
 */
export function tabs(shown, turnTo) {
  const current = shown === "target" ? "board" : shown;
  const buttons = Object.entries(TABS).map(([view, label]) =>
    button(label, () => turnTo(view), { id: `tab-${view}`, "aria-current": view === current && "page" }),
  );
  return element("nav", { "aria-label": "This puzzle" }, ...buttons);
}

/**
 * A screen that scrolls, above its tools.
 * @param {Child[]} content
 * @param {Child[]} tools
 */
export function sheet(content, tools = []) {
  const toolbar = tools.length > 0 && element("div", { class: "toolbar" }, ...tools);
  return element("div", { class: "sheet" }, element("div", { class: "content" }, ...content), toolbar);
}

/** @param {string} message */
export function problem(message) {
  const text = element("p", { id: "problem", role: "alert" }, message);
  const way = element("a", { href: "#" }, "Go to all puzzles");
  return sheet([element("div", { class: "card" }, element("h1", {}, "That didn't work"), text, way)]);
}

/** @param {string} text */
export function hint(text) {
  return element("p", { class: "faint" }, text);
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export function field(label, control) {
  return element("label", { class: "field" }, element("span", {}, label), control);
}

/**
 * @param {string} label
 * @param {boolean} isChecked
 * @param {(isChecked: boolean) => void} onChange
 */
export function checkbox(label, isChecked, onChange) {
  const box = element("input", { type: "checkbox", checked: isChecked, autocomplete: "off" });
  box.addEventListener("change", () => onChange(box.checked));
  return element("label", { class: "tick" }, box, label);
}

/**
 * @param {[value: string, label: string][]} choices
 * @param {string} chosen
 * @param {(value: string) => void} onChange
 */
export function dropdown(choices, chosen, onChange) {
  const list = element("select", { autocomplete: "off" });
  for (const [value, label] of choices) list.append(element("option", { value }, label));
  list.value = chosen;
  list.addEventListener("change", () => onChange(list.value));
  return list;
}

/**
 * @param {string} text
 * @param {(text: string) => void} onChange
 * @param {Record<string, string>} attributes
 */
export function textField(text, onChange, attributes = {}) {
  const plain = { autocomplete: "off", autocapitalize: "off", spellcheck: "false" };
  const input = element("input", { type: "text", value: text, ...plain, ...attributes });
  input.addEventListener("change", () => onChange(input.value.trim()));
  return input;
}

/**
 * A field that acts as it is typed in. Were it to rebuild a form on being left, the tap that left it would be lost.
 * @param {string} text
 * @param {(text: string) => boolean} take Returns whether the text is valid.
 * @param {string} complaint Shown if the field is left when it isn't.
 * @param {Record<string, string>} attributes
 */
export function liveField(text, take, complaint, attributes) {
  const input = textField(text, () => input.reportValidity(), attributes);
  input.addEventListener("input", () => input.setCustomValidity(take(input.value.trim()) ? "" : complaint));
  return input;
}

/** A whole number within a range, between a button for less and one for more. */
export class Stepper {
  #input;
  #value;

  /**
   * @param {string} label
   * @param {{value: number, least: number, most: number, goesRound?: boolean}} range
   * @param {(value: number) => void} onChange
   */
  constructor(label, { value, least, most, goesRound = false }, onChange) {
    /** @param {number} wanted */
    const choose = (wanted) => {
      this.value = Math.min(Math.max(wanted, least), most);
      onChange(this.#value);
    };
    const less = () => choose(goesRound && this.#value === least ? most : this.#value - 1);
    const more = () => choose(goesRound && this.#value === most ? least : this.#value + 1);
    /** @param {string} text */
    const take = (text) => {
      const isValid = /^\d+$/.test(text) && Number(text) >= least && Number(text) <= most;
      if (isValid) choose(Number(text));
      return isValid;
    };
    this.#value = value;
    this.#input = liveField(String(value), take, `Give a whole number from ${least} to ${most}.`, {
      inputmode: "numeric",
      "aria-label": label,
    });
    this.#input.addEventListener("focus", () => this.#input.select());
    this.element = element(
      "span",
      { class: "stepper" },
      button("−", less, { "aria-label": `${label}: less`, tabindex: -1 }),
      this.#input,
      button("+", more, { "aria-label": `${label}: more`, tabindex: -1 }),
    );
  }

  /** @param {number} value */
  set value(value) {
    this.#value = value;
    this.#input.value = String(value);
    this.#input.setCustomValidity("");
  }

  /** The same with its label in sight. */
  labelled() {
    return element("div", { class: "field" }, element("span", {}, this.#input.ariaLabel), this.element);
  }
}

/**
 * Whether every stepper in a form holds a number. If not, the browser points at the first that doesn't.
 * @param {HTMLElement} form
 */
export function isFilledIn(form) {
  return [...form.querySelectorAll("input")].every((input) => input.reportValidity());
}
