// Sets up a board by its size, holes and faces, and by the pattern of a tap or the pieces to be placed.

import { button, element } from "../../play/dom.js";
import { Form, card, toggled } from "../form.js";
import { field, guardDoubleClick, hint } from "../frame.js";
import { COLOURS, facesOf } from "../model/faces.js";
import { MIDDLE_CELL, PATTERNS, SIDE, cellsOf, stencilOf, targetOf } from "../model/grid.js";
import { facesField } from "./faces-field.js";

/** @import { Grid } from "../model/grid.js" */
/** @import { Visit } from "../visit.js" */

const LONGEST_SIDE = 40;
/** Stands for a target that is a picture. No face has a space in it. */
const PICTURE = "a picture";

/**
 * @param {string[]} cells
 * @returns {(cell: string) => boolean}
 */
function isAmong(cells) {
  const all = new Set(cells);
  return (cell) => all.has(cell);
}

/** @param {Form<Grid>} form */
function shapeCard(form) {
  /** @type {(label: string, side: "rows" | "columns") => HTMLElement} */
  const side = (label, side) =>
    form.count(
      label,
      LONGEST_SIDE,
      () => form.work[side],
      (length) => form.set({ [side]: length }, `the number of ${side}`),
    );
  const isCell = () => {
    const isHole = isAmong(form.work.holes);
    return (/** @type {string} */ cell) => !isHole(cell);
  };
  /** @param {string} cell */
  const toggle = (cell) => form.set({ holes: toggled(form.work.holes, cell) }, "a hole");
  const shape = form.section(
    () => [form.work.rows, form.work.columns],
    () => [form.toggles("Cells of the board", cellsOf(form.work.rows, form.work.columns), isCell, toggle)],
  );
  shape.id = "shape";
  return card(
    "1. Its shape",
    element("div", { class: "row top-aligned" }, side("Rows", "rows"), side("Columns", "columns")),
    hint("Any holes? Tap those cells away. What the cells show comes on the next screen."),
    shape,
    form.fault("holes"),
  );
}

/** @param {Form<Grid>} form */
function facesCard(form) {
  /** @returns {[string, string][]} */
  const targets = () => {
    const { faces } = form.work;
    const isLamp = faces.style === "lamps";
    /** @type {[string, string][]} */
    const uniform = facesOf(faces).map((face, at) => [face, `All ${isLamp ? ["off", "on"][at] : face}`]);
    const offered = uniform.filter(([face], at) => at < COLOURS.length || face === form.work.target);
    return [["", "Choose…"], ...offered, ["same", "All the same"], [PICTURE, "A picture that I tap in"]];
  };
  const chosen = () => {
    const target = targetOf(form.work) ?? "";
    return typeof target === "string" ? target : PICTURE;
  };
  /** @param {string} target */
  const choose = (target) => target && form.set({ target: target === PICTURE ? [] : target }, "a change of the target");
  const where = form.section(chosen, () => [
    chosen() === PICTURE && hint("Tap it in on the next screen, under “The target”."),
  ]);
  return card(
    "2. What the cells show",
    facesField(form, "They are"),
    field("The board is solved when it is", form.choice("target", targets, chosen, choose)),
    form.fault("target"),
    where,
  );
}

/** @param {Form<Grid>} form */
function tapFields(form) {
  const what = "a change of the pattern";
  /** @type {[string, string][]} */
  const choices = Object.entries(PATTERNS).map(([pattern, { words }]) => [pattern, words]);
  const patterns = form.choice(
    "pattern",
    () => [...choices, ["own", "the cells that I mark"]],
    () => form.work.pattern,
    (pattern) => form.set({ pattern, stencil: stencilOf(form.work) }, what),
  );
  /** @param {string} cell */
  const toggle = (cell) => {
    const stencil = toggled(stencilOf(form.work), cell);
    const pattern = cell === MIDDLE_CELL ? form.work.pattern : "own";
    form.set({ stencil, pattern, turnsSelf: stencil.includes(MIDDLE_CELL) }, what);
  };
  const isChanged = () => isAmong(stencilOf(form.work));
  const stencil = form.toggles("Cells that a tap in the middle changes", cellsOf(SIDE, SIDE), isChanged, toggle);
  stencil.id = "stencil";
  return [
    field("Tapping a cell also changes", patterns),
    hint("The dot is the tapped cell. Mark what changes, if yours differs."),
    stencil,
    form.fault("stencil"),
  ];
}

/**
 * @param {Form<Grid>} form
 * @param {number} index
 */
function pieceField(form, index) {
  const name = `Piece ${index + 1}`;
  /** @param {string} cell */
  const toggle = (cell) => {
    const { pieces } = form.work;
    form.set({ pieces: pieces.with(index, toggled(pieces[index], cell)) }, `a cell of piece ${index + 1}`);
  };
  const remove = () => {
    form.set({ pieces: form.work.pieces.toSpliced(index, 1) }, "removing a piece");
    guardDoubleClick();
  };
  const remover = button("✕", remove, { class: "remove", "aria-label": `Remove piece ${index + 1}` });
  return element(
    "div",
    { class: "piece" },
    element("div", { class: "row" }, element("strong", {}, name), form.work.pieces.length > 1 && remover),
    form.toggles(name, cellsOf(SIDE, SIDE), () => isAmong(form.work.pieces[index]), toggle),
    form.fault(`piece ${index}`),
  );
}

/** @param {Form<Grid>} form */
function pieceFields(form) {
  const add = () => {
    form.relax();
    form.set({ pieces: [...form.work.pieces, []] }, "adding a piece");
    guardDoubleClick();
    adder.scrollIntoView({ block: "nearest" });
  };
  const adder = button("Add a piece", add, { id: "add" });
  const pieces = form.section(
    () => form.work.pieces.length,
    () => form.work.pieces.map((_, index) => pieceField(form, index)),
    "pieces",
  );
  return [
    hint("Each piece is placed once, and turns the cells under it by one face. Draw them all."),
    pieces,
    element("div", { class: "row" }, adder),
    form.tick(
      "Pieces may be rotated",
      () => form.work.turnsPieces,
      (turnsPieces) => form.set({ turnsPieces }, "whether pieces rotate"),
    ),
  ];
}

/** @param {Form<Grid>} form */
function movesCard(form) {
  /** @type {(moves: Grid["moves"], label: string) => HTMLElement} */
  const segment = (moves, label) => {
    const made = button(label, () => form.set({ moves }, "the kind of move"), { id: `moves-${moves}` });
    form.bind(() => (made.ariaPressed = String(form.work.moves === moves)));
    return made;
  };
  return card(
    "3. What a move does",
    element("div", { class: "segments" }, segment("taps", "I tap a cell"), segment("pieces", "I place pieces")),
    form.section(
      () => form.work.moves,
      () => (form.work.moves === "taps" ? tapFields(form) : pieceFields(form)),
    ),
    form.tick(
      "The edges join up, left to right and top to bottom",
      () => form.work.wraps,
      (wraps) => form.set({ wraps }, "whether the edges join up"),
    ),
  );
}

/** @param {Visit} visit */
export function newBoardScreen(visit) {
  /** @type {Form<Grid>} */
  const form = new Form(visit);
  const left = element("div", { class: "pair single" }, shapeCard(form), facesCard(form));
  const content = element("div", { class: "pair even" }, left, movesCard(form));
  return form.screen([content], form.work.start ? "Back to your board" : "Next: your board", "board");
}
