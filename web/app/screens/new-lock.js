// Teaches a lock by what its dials showed after a press of each switch.

import { button, element, enable, fill } from "../../play/dom.js";
import { recall, remember } from "../../play/store.js";
import { Stepper, checkbox, dropdown, field, hint, isFilledIn, liveField, sheet, textField } from "../frame.js";
import { fileOf, modulusOf, statesOf } from "../lock.js";
import { ask, messageOf } from "../solver.js";

/** @import { Lock, Press } from "../lock.js" */
/** @import { Visit } from "../main.js" */

const MAX_DIALS = 24;
const HIGHEST_NUMBER = 9999;
const MAX_UNDONE = 100;

/**
 * The first letter that no press has taken as its name.
 * @param {Press[]} presses
 * @returns {Press}
 */
function newPress(presses) {
  const free = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"].find((letter) => presses.every(({ name }) => name !== letter));
  return { name: free ?? `S${presses.length + 1}`, isBackwards: false, shown: [] };
}

/** @returns {Lock} */
function blankLock() {
  const rules = { blocks: false, goesBothWays: false };
  return { dials: 3, lowest: 1, highest: [4], ...rules, target: "", first: [], presses: [newPress([])] };
}

/** @returns {Lock[]} */
function keptVersions() {
  const kept = recall("new lock");
  return Array.isArray(kept) && kept.length > 0 ? kept : [blankLock()];
}

class Teacher {
  #visit;
  /** @type {Lock[]} The form after each change, the present one last. */
  #versions = keptVersions();
  #lock = structuredClone(this.#versions[this.#versions.length - 1]);
  /** @type {HTMLElement[]} By press. */
  #removers = [];
  #undo = button("Undo", () => this.#takeBack(), { id: "undo" });
  /** @type {Stepper[][]} By state, and then by dial. */
  #steppers = [];
  #target = textField(this.#lock.target, (target) => this.#update({ target }), { id: "target" });
  #rows = element("div", { class: "stack" });
  #fault = element("p", { id: "fault", role: "alert", "data-tone": "refused" });
  #targetFault = element("p", { id: "target-fault", role: "alert", "data-tone": "refused" });

  /** @param {Visit} visit */
  constructor(visit) {
    this.#visit = visit;
    const lock = this.#lock;
    const add = () => {
      this.#reshape({ presses: [...lock.presses, newPress(lock.presses)] });
      // The row takes the focus, since a field would bring up a phone's keyboard.
      /** @type {HTMLElement} */ (this.#rows.lastElementChild).focus();
      adder.scrollIntoView({ block: "nearest" });
    };
    const adder = button("Add the next switch", add, { id: "add" });
    const startAfresh = () => {
      this.#update(blankLock());
      visit.replace({ view: "new-lock" });
    };
    const afresh = button("Start afresh", startAfresh, { id: "afresh" });
    const heading = element("div", { class: "row spread" }, element("h1", {}, "Teach a lock"), afresh);
    const presses = element(
      "section",
      { class: "card" },
      element("h2", {}, "3. What each switch does"),
      hint("Copy the dials. Then press each switch once in your game, and copy them after each press."),
      this.#rows,
      element("div", { class: "row" }, adder),
    );
    const opening = element(
      "section",
      { class: "card" },
      element("h2", {}, "2. When it opens"),
      field("The dials must show", this.#target),
      this.#targetFault,
      hint("Type “1” for all at 1, “2 4 1” for a number each, or “same” if they need only agree."),
    );
    this.element = sheet(
      [heading, this.#dialsCard(), opening, presses, this.#fault],
      [this.#undo, button("Solve from where it is now", () => this.#finish(), { id: "finish", class: "primary wide" })],
    );
    this.element.classList.add("narrow");
    enable(this.#undo, this.#versions.length > 1);
    this.#showRows();
  }

  #dialsCard() {
    const lock = this.#lock;
    const dials = new Stepper("Dials", { value: lock.dials, least: 1, most: MAX_DIALS }, (dials) =>
      this.#reshape({ dials }),
    );
    const lowest = dropdown(
      [
        ["0", "0"],
        ["1", "1"],
      ],
      String(lock.lowest),
      (lowest) => this.#reshape({ lowest: Number(lowest) }),
    );
    /** @param {string} text */
    const readHighest = (text) => {
      const numbers = text.split(/[\s,;]+/).map(Number);
      const isValid = numbers.every((number) => Number.isInteger(number) && number >= 1 && number <= HIGHEST_NUMBER);
      if (isValid) this.#reshape({ highest: numbers });
      return isValid;
    };
    const complaint = `Give a number up to ${HIGHEST_NUMBER}, or one for each dial.`;
    const highest = liveField(lock.highest.join(" "), readHighest, complaint, { id: "highest", size: "2" });
    const faces = element("div", { class: "row" }, field("Faces from", lowest), field("to", highest));
    return element(
      "section",
      { class: "card" },
      element("h2", {}, "1. The dials"),
      element("div", { class: "row" }, dials.labelled(), faces),
      hint("If the faces are symbols, number them in turning order. If dials differ in size, list them: “4 6 5”."),
      checkbox("A dial stops at its ends, and jams the switch", lock.blocks, (blocks) => this.#reshape({ blocks })),
      checkbox("Switches also go backwards", lock.goesBothWays, (goesBothWays) => this.#reshape({ goesBothWays })),
    );
  }

  /** @param {Partial<Lock>} change */
  #update(change) {
    this.#versions = [...this.#versions.slice(-MAX_UNDONE), structuredClone(Object.assign(this.#lock, change))];
    remember("new lock", this.#versions);
    enable(this.#undo, true);
    fill(this.#fault);
    fill(this.#targetFault);
  }

  #takeBack() {
    remember("new lock", this.#versions.slice(0, -1));
    this.#visit.replace({ view: "new-lock" });
  }

  /** @param {Partial<Lock>} change */
  #reshape(change) {
    this.#update(change);
    this.#showRows();
  }

  #showRows() {
    const lock = this.#lock;
    this.#steppers = statesOf(lock).map((state, row) =>
      state.map((_, dial) => {
        const label = `Dial ${dial + 1} ${row === 0 ? "at first" : `after press ${row}`}`;
        const most = lock.lowest + modulusOf(lock, dial) - 1;
        return new Stepper(label, { value: lock.lowest, least: lock.lowest, most, goesRound: true }, (face) => {
          (row === 0 ? lock.first : lock.presses[row - 1].shown)[dial] = face - lock.lowest;
          this.#update({});
          this.#showFaces();
        });
      }),
    );
    this.#removers = lock.presses.map((_, index) => this.#remover(index));
    const rows = this.#steppers.map((steppers, row) => {
      const heading = row === 0 ? element("strong", {}, "At first they show") : this.#pressHeading(row - 1);
      const dials = element("div", { class: "dials" }, ...steppers.map((stepper) => stepper.element));
      return element("div", { class: "observation", tabindex: -1 }, heading, dials);
    });
    fill(this.#rows, ...rows);
    this.#showFaces();
  }

  /** @param {number} index */
  #pressHeading(index) {
    const { presses, goesBothWays } = this.#lock;
    const press = presses[index];
    /** @param {Partial<Press>} change */
    const edit = (change) => {
      Object.assign(press, change);
      this.#update({});
    };
    const name = textField(press.name, (name) => edit({ name }), {
      size: "3",
      "aria-label": `Switch of press ${index + 1}`,
    });
    return element(
      "div",
      { class: "row" },
      element("strong", {}, "After switch"),
      name,
      goesBothWays && checkbox("backwards", press.isBackwards, (isBackwards) => edit({ isBackwards })),
      this.#removers[index],
    );
  }

  /** @param {number} index */
  #remover(index) {
    const remove = () => {
      this.#reshape({ presses: this.#lock.presses.toSpliced(index, 1) });
      document.getElementById("add")?.focus();
    };
    return button("✕", remove, { class: "remove", "aria-label": `Remove press ${index + 1}` });
  }

  /** A dial that a press moved stands out, so that a slip does too. */
  #showFaces() {
    const states = statesOf(this.#lock);
    for (const [row, steppers] of this.#steppers.entries()) {
      for (const [dial, stepper] of steppers.entries()) {
        stepper.value = states[row][dial] + this.#lock.lowest;
        stepper.element.classList.toggle("moved", row > 0 && states[row][dial] !== states[row - 1][dial]);
      }
    }
    // Each press begins where the one before it ended. So to remove one that moved a dial would change the next.
    for (const [index, remover] of this.#removers.entries()) {
      const isLast = index === this.#removers.length - 1;
      const movedNothing = String(states[index]) === String(states[index + 1]);
      remover.hidden = this.#removers.length === 1 || !(isLast || movedNothing);
    }
  }

  async #finish() {
    if (!isFilledIn(this.element)) return;
    if (this.#lock.target === "") {
      fill(this.#targetFault, "Say what the dials must show for the lock to open.");
      this.#target.focus();
      this.#target.scrollIntoView({ block: "center" });
      return;
    }
    try {
      const question = { toml: fileOf(this.#lock) };
      await ask("open", { question }, this.#visit.signal);
      this.#visit.go({ view: "answer", question });
    } catch (error) {
      fill(this.#fault, messageOf(error));
      this.#fault.scrollIntoView();
    }
  }
}

/** @param {Visit} visit */
export function newLockScreen(visit) {
  return new Teacher(visit).element;
}
