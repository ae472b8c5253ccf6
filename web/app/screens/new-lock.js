// Teaches a lock by what its dials showed after a press of each switch.

import { button, element, fill, styled } from "../../play/dom.js";
import { Form, card } from "../form.js";
import { field, guardDoubleClick, hint, notify } from "../frame.js";
import { ANY, COLOURS, facesOf, positionOf } from "../model/faces.js";
import { describeSteps, filledUp, stepsOf, tappedStart, wantedReading } from "../model/lock.js";
import { readingBefore, withNextPress, withoutPress } from "../model/lock.js";
import { facesField } from "./faces-field.js";

/** @import { Lock, Press, Reading } from "../model/lock.js" */
/** @import { Visit } from "../visit.js" */

/**
 * @typedef {object} Row One reading of the form.
 * @property {string} id
 * @property {string} when Follows “Dial 2”.
 * @property {() => Reading} get
 * @property {(reading: Reading) => Partial<Lock>} put
 * @property {() => Reading} [previous] A dial that differs from it stands out, so that a slip does too.
 */

const MAX_DIALS = 24;
/** Stands for a target with a face for each dial. No face has a space in it. */
const CODE = "a code";

/**
 * One dial of a reading, between a button for the next face and one for the last.
 * @param {Form<Lock>} form
 * @param {Row} row
 * @param {number} dial
 */
function dialField(form, { id, when, get, put, previous }, dial) {
  const label = `Dial ${dial + 1} ${when}`;
  const isTarget = id === "target";
  const shown = () => filledUp(form.work, get());
  const faces = () => [...facesOf(form.work.faces, dial), ...(isTarget ? [ANY] : [])];
  /** @type {(face: string, burst?: string) => void} */
  const set = (face, burst) => form.set(put(shown().with(dial, face)), label.toLowerCase(), burst);
  /** @param {number} by */
  const turn = (by) => () => {
    const all = faces();
    const position = positionOf(all, shown()[dial]);
    const next = position < 0 ? 0 : position + by;
    if (all.length < 2) notify("Give the dials' faces first.");
    else if (next in all) set(all[next]);
    else if (form.work.blocks && !isTarget) notify(`Dial ${dial + 1} stops at ${all[position]}.`);
    else {
      set(all[next < 0 ? all.length - 1 : 0]);
      if (!isTarget) notify(`Dial ${dial + 1} went round, from ${all[position]} to ${shown()[dial]}.`);
    }
  };
  const input = form.text({ id: `${id}-${dial}`, "aria-label": label }, () => shown()[dial], set);
  input.addEventListener("focus", () => input.select());
  const less = button("−", turn(-1), { "aria-label": `${label}: less`, tabindex: -1 });
  const more = button("+", turn(1), { "aria-label": `${label}: more`, tabindex: -1 });
  const stepper = element("span", { class: "stepper" }, less, input, more);
  form.bind(() => {
    const { style } = form.work.faces;
    const all = faces();
    const position = positionOf(all, input.value);
    const before = previous ? positionOf(all, previous()[dial]) : position;
    input.inputMode = style === "numbers" ? "numeric" : "text";
    input.ariaInvalid = String(position < 0 && all.length > 1);
    input.classList.toggle("coloured", COLOURS.includes(all[position]));
    styled(input, { colour: COLOURS.includes(all[position]) ? all[position] : "none", letters: input.value.length });
    stepper.classList.toggle("moved", position !== before);
  });
  return stepper;
}

/**
 * @param {Form<Lock>} form
 * @param {Row} row
 */
function readingField(form, row) {
  const dials = () => Array.from({ length: form.work.dials }, (_, dial) => dialField(form, row, dial));
  return form.section(() => form.work.dials, dials, "dials");
}

/** @param {Form<Lock>} form */
function dialsCard(form) {
  /** @type {(label: string, rule: "blocks" | "goesBothWays") => HTMLElement} */
  const tick = (label, rule) =>
    form.tick(
      label,
      () => form.work[rule],
      (holds) => form.set({ [rule]: holds }, "a change of the rules"),
    );
  return card(
    "1. The dials",
    form.count(
      "Dials",
      MAX_DIALS,
      () => form.work.dials,
      (dials) => form.set({ dials }, "the number of dials"),
    ),
    facesField(form, "They show"),
    tick("A dial stops at its ends, and jams the switch", "blocks"),
    tick("Switches also go backwards", "goesBothWays"),
  );
}

/** @param {Form<Lock>} form */
function targetCard(form) {
  /** @returns {[string, string][]} */
  const choices = () => {
    const faces = facesOf(form.work.faces).slice(0, COLOURS.length);
    /** @type {[string, string][]} */
    const uniform = faces.map((face) => [face, `All ${face}`]);
    return [["", "Choose…"], ...uniform, ["same", "All the same"], [CODE, "A code that I tap in"]];
  };
  const chosen = () => {
    const target = form.work.target ?? "";
    return typeof target === "string" && choices().some(([value]) => value === target) ? target : CODE;
  };
  const wanted = () => filledUp(form.work, wantedReading(form.work));
  /** @param {string} target */
  const choose = (target) =>
    target && form.set({ target: target === CODE ? wanted() : target }, "a change of the target");
  const code = form.section(
    () => chosen() === CODE,
    () => {
      if (chosen() !== CODE) return [];
      const row = {
        id: "target",
        when: "of the target",
        get: wanted,
        put: (/** @type {Reading} */ target) => ({ target }),
      };
      return [readingField(form, row), hint(`“${ANY}”, after the last face, is a dial that may show anything.`)];
    },
  );
  const list = form.choice("target", choices, chosen, choose);
  return card("2. When it opens", field("The dials must show", list), code, form.fault("target"));
}

/**
 * @param {Form<Lock>} form
 * @param {number} index
 */
function pressFields(form, index) {
  const number = index + 1;
  const press = () => form.work.presses[index];
  /** @param {Partial<Press>} fields */
  const put = (fields) => ({ presses: form.work.presses.with(index, { ...press(), ...fields }) });
  const name = form.text(
    { id: `name-${index}`, size: "3", "aria-label": `Switch of press ${number}` },
    () => press().name,
    (name, burst) => form.set(put({ name }), "a switch's name", burst),
  );
  const direction =
    form.work.goesBothWays &&
    form.tick(
      "backwards",
      () => press().isBackwards,
      (isBackwards) => form.set(put({ isBackwards }), `the direction of press ${number}`),
    );
  const remove = () => {
    form.set(withoutPress(form.work, index), `removing press ${number}`);
    guardDoubleClick();
    document.getElementById("add")?.focus({ preventScroll: true });
  };
  const remover = button("✕", remove, { class: "remove", "aria-label": `Remove press ${number}` });
  const previous = () => readingBefore(form.work, index);
  const own = press().before && [
    element("strong", {}, "Before the next press they show"),
    readingField(form, {
      id: `before-${index}`,
      when: `before press ${number}`,
      get: previous,
      put: (before) => put({ before }),
    }),
    form.fault(`before ${index}`),
  ];
  const outcome = element("p", { class: "outcome" });
  form.bind(() => {
    const steps = describeSteps(stepsOf(form.work, index) ?? []);
    fill(
      outcome,
      steps ? `So ${press().name} turns ${steps}.` : `Press ${press().name} once, and set the dials that moved.`,
    );
  });
  const after = { id: `after-${index}`, when: `after press ${number}`, get: () => press().after, previous };
  return element(
    "div",
    { class: "observation", tabindex: -1, "data-arrival": Boolean(own) && !stepsOf(form.work, index)?.some(Boolean) },
    ...(own ?? []),
    element("div", { class: "row" }, element("strong", {}, `${number}. After switch`), name, direction, remover),
    readingField(form, { ...after, put: (after) => put({ after }) }),
    outcome,
    form.fault(`after ${index}`),
  );
}

/**
 * The board that solving starts from, where that is not the last reading.
 * @param {Form<Lock>} form
 */
function tappedNote(form) {
  const shown = () => tappedStart(form.work) && form.work.now?.slice(0, form.work.dials).join(" ");
  const drop = () => form.set({ now: null }, "starting from the last reading");
  return form.section(shown, () =>
    shown()
      ? [
          hint(`Solving starts from the board that you tapped in: ${shown()}.`),
          button("Start from the last reading", drop),
        ]
      : [],
  );
}

/** @param {Form<Lock>} form */
function pressesCard(form) {
  const first = readingField(form, {
    id: "first",
    when: "at first",
    get: () => filledUp(form.work, form.work.first),
    put: (first) => ({ first }),
  });
  const presses = form.section(
    () => [form.work.goesBothWays, form.work.presses.map(({ before }) => before !== null)],
    () => form.work.presses.map((_, index) => pressFields(form, index)),
  );
  const add = () => {
    if (facesOf(form.work.faces).length < 2) return notify("Give the dials' faces first.");
    form.relax();
    form.set(withNextPress(form.work), "adding a switch");
    guardDoubleClick();
    // The row takes the focus, since a field would bring up a phone's keyboard.
    /** @type {HTMLElement} */ (presses.lastElementChild).focus({ preventScroll: true });
    adder.scrollIntoView({ block: "nearest" });
  };
  const adder = button("", add, { id: "add" });
  form.bind(() => fill(adder, `Add the ${form.work.presses.length === 0 ? "first" : "next"} switch`));
  return card(
    "3. What each switch does",
    hint("Copy the dials. Then press each switch once in your game, and copy them after each press."),
    element("div", { class: "observation" }, element("strong", {}, "At first they show"), first, form.fault("first")),
    presses,
    element("div", { class: "row" }, adder),
    form.fault("presses"),
    tappedNote(form),
  );
}

/** @param {Visit} visit */
export function newLockScreen(visit) {
  /** @type {Form<Lock>} */
  const form = new Form(visit);
  const screen = form.screen([dialsCard(form), targetCard(form), pressesCard(form)], "Solve from here", "answer");
  screen.classList.add("narrow");
  return screen;
}
