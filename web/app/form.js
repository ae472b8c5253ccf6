// The fields of a form. Each shows its part of the work and changes only that, so a form holds nothing of its own.

import { button, element, fill, roveFocus, styled } from "../play/dom.js";
import { dropdown, offer, textField } from "./frame.js";
import { placeOf } from "./model/grid.js";
import { faultsOf, questionOf } from "./model/work.js";
import { ask, messageOf } from "./solver.js";
import { burstOf, historyTools } from "./visit.js";

/** @import { Child } from "../play/dom.js" */
/** @import { Grid } from "./model/grid.js" */
/** @import { Lock } from "./model/lock.js" */
/** @import { Visit } from "./visit.js" */

/** @param {string} [id] */
function faultLine(id) {
  return element("p", { class: "fault", role: "alert", id: id ?? false });
}

/** @template {Grid | Lock} Kind */
export class Form {
  #visit;
  /** @type {(() => void)[]} What brings each field up to date. While a section is built, only its own. */
  #shows = [];
  #faults;
  /** What is merely missing is no fault until the player tries to go on. */
  #wasSent = false;
  #refusal = faultLine("fault");

  /** @param {Visit} visit */
  constructor(visit) {
    const { kind } = visit.project.work;
    this.#visit = visit;
    this.#faults = faultsOf(this.work);
    // Redo can turn a form into its file, and then this screen is about to go.
    visit.project.watch(() => this.work.kind === kind && this.#show(), visit.signal);
  }

  get work() {
    return /** @type {Kind} */ (this.#visit.project.work);
  }

  /**
   * @param {Partial<Kind>} fields
   * @param {string} what
   * @param {string} [burst]
   */
  set(fields, what, burst) {
    this.#visit.change({ ...this.work, ...fields }, what, burst);
  }

  #show() {
    this.#faults = faultsOf(this.work);
    fill(this.#refusal);
    for (const show of this.#shows) show();
  }

  /** @param {() => void} show Runs now, and after each change. */
  bind(show) {
    this.#shows.push(show);
    show();
  }

  /**
   * A part that is built anew only when its shape changes. So a field that is typed in or tapped stays in place.
   * @param {() => unknown} shapeOf
   * @param {() => Child[]} build
   */
  section(shapeOf, build, className = "stack") {
    const part = element("div", { class: className });
    /** @type {{shape: string, shows: (() => void)[]} | null} */
    let built = null;
    this.bind(() => {
      const shape = JSON.stringify(shapeOf());
      if (built && built.shape === shape) return built.shows.forEach((show) => show());
      const outer = this.#shows;
      const focusedId = part.contains(document.activeElement) ? document.activeElement?.id : "";
      built = { shape, shows: (this.#shows = []) };
      fill(part, ...build());
      this.#shows = outer;
      if (focusedId) document.getElementById(focusedId)?.focus({ preventScroll: true });
    });
    return part;
  }

  /**
   * The line that says what is wrong with a field. It goes right below it.
   * @param {string} name
   */
  fault(name) {
    const line = faultLine(`${name.replace(" ", "-")}-fault`);
    this.bind(() => {
      const fault = this.#faults.get(name);
      const text = fault && (this.#wasSent || !fault.isMissing) ? fault.text : "";
      if (line.textContent !== text) fill(line, text || null);
    });
    return line;
  }

  /**
   * @param {Record<string, string>} attributes With an `id`.
   * @param {() => string} get
   * @param {(text: string, burst?: string) => void} set Called as it is typed in.
   */
  text(attributes, get, set) {
    const input = textField(attributes);
    input.addEventListener("input", () => set(input.value, burstOf(attributes.id, get(), input.value)));
    this.bind(() => input.value !== get() && (input.value = get()));
    return input;
  }

  /**
   * @param {string} id
   * @param {() => [value: string, label: string][]} choices
   * @param {() => string} get
   * @param {(value: string) => void} set
   */
  choice(id, choices, get, set) {
    const list = dropdown(id, (value) => {
      set(value);
      offer(list, choices(), get());
    });
    this.bind(() => offer(list, choices(), get()));
    return list;
  }

  /**
   * @param {string} label
   * @param {() => boolean} get
   * @param {(isChecked: boolean) => void} set
   */
  tick(label, get, set) {
    const box = element("input", { type: "checkbox", autocomplete: "off" });
    box.addEventListener("change", () => set(box.checked));
    this.bind(() => (box.checked = get()));
    return element("label", { class: "tick" }, box, label);
  }

  /**
   * A whole number from 1 up, between a button for less and one for more.
   * @param {string} label
   * @param {number} most
   * @param {() => number} get
   * @param {(count: number) => void} set
   */
  count(label, most, get, set) {
    const input = textField({ id: label.toLowerCase(), inputmode: "numeric", "aria-label": label });
    const fault = faultLine();
    const show = () => {
      input.value = String(get());
      fill(fault);
    };
    /** @param {number} count */
    const choose = (count) => {
      set(Math.min(Math.max(count, 1), most));
      show();
    };
    input.addEventListener("focus", () => input.select());
    input.addEventListener("input", () => {
      const count = /^\s*\d+\s*$/.test(input.value) ? Number(input.value) : 0;
      if (count >= 1 && count <= most) choose(count);
      else fill(fault, `Give 1 to ${most}.`);
    });
    this.bind(show);
    const less = button("−", () => choose(get() - 1), { "aria-label": `${label}: less`, tabindex: -1 });
    const more = button("+", () => choose(get() + 1), { "aria-label": `${label}: more`, tabindex: -1 });
    const stepper = element("span", { class: "stepper" }, less, input, more);
    return element("div", { class: "field" }, element("span", {}, label), stepper, fault);
  }

  /**
   * A grid of cells that are each on or off.
   * @param {string} label
   * @param {string[][]} cells
   * @param {() => (cell: string) => boolean} get
   * @param {(cell: string) => void} toggle
   */
  toggles(label, cells, get, toggle) {
    const flat = cells.flat();
    const buttons = flat.map((cell) => {
      const [row, column] = placeOf(cell);
      return button("", () => toggle(cell), { "aria-label": `row ${row + 1}, column ${column + 1}` });
    });
    const grid = element("div", { class: "toggles", role: "group", "aria-label": label }, ...buttons);
    roveFocus(grid, buttons);
    this.bind(() => {
      const isOn = get();
      flat.forEach((cell, index) => (buttons[index].ariaPressed = String(isOn(cell))));
    });
    return styled(grid, { columns: cells[0].length });
  }

  /**
   * The whole screen: the fields, above Undo, Redo and the way on.
   * @param {Child[]} content
   * @param {string} label
   * @param {string} view Where it leads.
   */
  screen(content, label, view) {
    const finish = button(label, () => this.#finish(screen, view), { id: "finish", class: "primary wide" });
    const toolbar = element("div", { class: "toolbar" }, ...historyTools(this.#visit), finish);
    const fields = element("div", { class: "content" }, ...content, this.#refusal);
    const screen = element("div", { class: "sheet" }, fields, toolbar);
    return screen;
  }

  /**
   * @param {HTMLElement} screen
   * @param {string} view
   */
  async #finish(screen, view) {
    const { go, signal } = this.#visit;
    const firstFault = () => screen.querySelector(".fault:not(:empty)");
    if (!firstFault()) {
      this.#wasSent = this.#faults.size > 0;
      this.#show();
    }
    const question = !firstFault() && questionOf(this.work);
    try {
      if (question) await ask("open", { question }, signal);
      if (question) return go(view);
    } catch (error) {
      if (!signal.aborted) fill(this.#refusal, messageOf(error));
    }
    firstFault()?.scrollIntoView({ block: "center" });
  }

  /** Call it before adding a part that begins empty, so that the part doesn't begin with a complaint. */
  relax() {
    this.#wasSent = false;
  }
}

/**
 * @param {string[]} items
 * @param {string} item
 */
export function toggled(items, item) {
  return items.includes(item) ? items.filter((other) => other !== item) : [...items, item];
}

/**
 * @param {string} title
 * @param {Child[]} content
 */
export function card(title, ...content) {
  return element("section", { class: "card" }, element("h2", {}, title), ...content);
}
