// The part of both forms that asks what the dials or cells can show, and in which order.

import { button, element, styled } from "../../play/dom.js";
import { toggled } from "../form.js";
import { field, hint } from "../frame.js";
import { COLOURS } from "../model/faces.js";

/** @import { Form } from "../form.js" */
/** @import { Faces } from "../model/faces.js" */
/** @import { Grid } from "../model/grid.js" */
/** @import { Lock } from "../model/lock.js" */

const COMPASS = "N E S W";

/**
 * @param {Form<Grid> | Form<Lock>} form
 * @param {Partial<Faces>} fields
 * @param {string} [burst]
 */
function change(form, fields, burst) {
  form.set({ faces: { ...form.work.faces, ...fields } }, "a change of the faces", burst);
}

/** @param {Form<Grid> | Form<Lock>} form */
function numbers(form) {
  const lowest = form.choice(
    "lowest",
    () => ["0", "1"].map((face) => [face, face]),
    () => String(form.work.faces.lowest),
    (face) => change(form, { lowest: Number(face) }),
  );
  const highest = form.text(
    { id: "highest", size: "4" },
    () => form.work.faces.highest,
    (highest, burst) => change(form, { highest }, burst),
  );
  const sizes = form.work.kind === "lock" && hint("If dials differ in size, list their highest numbers: “4 6 5”.");
  return [element("div", { class: "row" }, field("Faces from", lowest), field("to", highest)), sizes];
}

/** @param {Form<Grid> | Form<Lock>} form */
function colours(form) {
  const order = element("p", { id: "colour-order", class: "outcome" });
  const chips = COLOURS.map((colour) => {
    const toggle = () => change(form, { colours: toggled(form.work.faces.colours, colour) });
    const chip = styled(button(colour, toggle, { class: "chip coloured" }), { colour });
    form.bind(() => {
      const place = form.work.faces.colours.indexOf(colour);
      chip.ariaPressed = String(place >= 0);
      chip.dataset.place = place >= 0 ? String(place + 1) : "";
    });
    return chip;
  });
  form.bind(() => {
    const chosen = form.work.faces.colours;
    order.textContent = chosen.length > 1 ? `Each turns ${[...chosen, chosen[0]].join(" → ")}.` : "";
  });
  return [
    element("p", {}, "Tap your game's colours ", element("strong", {}, "in the order in which they come round"), "."),
    element("div", { class: "chips", id: "colours" }, ...chips),
    order,
  ];
}

/** @param {Form<Grid> | Form<Lock>} form */
function names(form) {
  const input = form.text(
    { id: "names", placeholder: "sun moon star" },
    () => form.work.faces.names,
    (names, burst) => change(form, { names }, burst),
  );
  return [field("The faces, in the order in which they come round", input)];
}

/**
 * @param {Form<Grid> | Form<Lock>} form
 * @param {string} label
 */
export function facesField(form, label) {
  /** @type {[string, string][]} */
  const styles = [
    ["numbers", "Numbers"],
    ["colours", "Colours"],
    ["compass", "Directions: N, E, S, W"],
    ["names", "Letters or symbols"],
  ];
  if (form.work.kind === "board") styles.unshift(["lamps", "Lamps: on or off"]);
  const chosen = () => {
    const { style, names } = form.work.faces;
    return style === "names" && names === COMPASS ? "compass" : style;
  };
  /** @param {string} style */
  const choose = (style) => {
    if (style === "compass") change(form, { style: "names", names: COMPASS });
    else if (style === "names" && chosen() === "compass") change(form, { names: "" });
    else change(form, { style: /** @type {Faces["style"]} */ (style) });
  };
  const details = form.section(
    () => form.work.faces.style,
    () => ({ lamps: () => [], numbers, colours, names })[form.work.faces.style](form),
  );
  const list = form.choice("faces", () => styles, chosen, choose);
  return element("div", { class: "stack" }, field(label, list), details, form.fault("faces"));
}
