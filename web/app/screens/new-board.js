// Sets up a board by its size, colours, pattern and holes, and writes its file.

import { button, element, fill, roveFocus, styled } from "../../play/dom.js";
import { recall, remember } from "../../play/store.js";
import { Stepper, checkbox, dropdown, field, hint, isFilledIn, sheet } from "../frame.js";
import { ask, messageOf } from "../solver.js";

/** @import { Visit } from "../main.js" */

/**
 * @typedef {object} Draft Cells are written as `row,column`.
 * @property {number} rows
 * @property {number} columns
 * @property {number} colours
 * @property {string} pattern A keyword of the file, or `own`.
 * @property {boolean} turnsSelf
 * @property {boolean} wraps
 * @property {string[]} stencil The cells of an own pattern.
 * @property {string[]} holes
 */

const LONGEST_SIDE = 40;
const MAX_COLOURS = 12;
const STENCIL_SIDE = 5;
const MIDDLE = 2;

/** @type {Draft} */
const FIRST_DRAFT = {
  rows: 5,
  columns: 5,
  colours: 2,
  pattern: "plus",
  turnsSelf: true,
  wraps: false,
  stencil: [],
  holes: [],
};

/** @type {[string, string][]} */
const PATTERNS = [
  ["plus", "its four neighbours"],
  ["diagonal", "its diagonal neighbours"],
  ["king", "all eight around it"],
  ["knight", "a knight's moves away"],
  ["row-column", "its row and column"],
  ["own", "the cells that I mark"],
];

/**
 * @param {number} rows
 * @param {number} columns
 */
function cellsOf(rows, columns) {
  return Array.from({ length: rows }, (_, row) => Array.from({ length: columns }, (_, column) => `${row},${column}`));
}

/**
 * @param {number} rows
 * @param {number} columns
 * @param {(cell: string) => boolean} isMarked
 */
function drawing(rows, columns, isMarked) {
  const lines = cellsOf(rows, columns).map((cells) => cells.map((cell) => (isMarked(cell) ? "#" : ".")).join(" "));
  return `"""\n${lines.join("\n")}\n"""`;
}

/** @param {Draft} draft */
function fileOf({ rows, columns, colours, pattern, turnsSelf, wraps, stencil, holes }) {
  const hasHoles = cellsOf(rows, columns).some((cells) => cells.some((cell) => holes.includes(cell)));
  const lines = [`name = "${rows}×${columns} board"`, `modulus = ${colours}`, "", "[grid]"];
  if (hasHoles) lines.push(`shape = ${drawing(rows, columns, (cell) => !holes.includes(cell))}`);
  else lines.push(`rows = ${rows}`, `columns = ${columns}`);
  if (pattern === "own")
    lines.push(`stencil = ${drawing(STENCIL_SIDE, STENCIL_SIDE, (cell) => stencil.includes(cell))}`);
  else lines.push(`pattern = "${pattern}"`, ...(turnsSelf ? [] : ["self = false"]));
  if (wraps) lines.push("wrap = true");
  return `${lines.join("\n")}\n`;
}

/**
 * A grid of cells that are each on or off.
 * @param {string} label
 * @param {string[][]} cells
 * @param {(cell: string) => boolean} isOn
 * @param {(cell: string) => void} toggle
 */
function toggleGrid(label, cells, isOn, toggle) {
  const buttons = cells.flat().map((cell) => {
    const [row, column] = cell.split(",");
    const flip = () => {
      toggle(cell);
      made.ariaPressed = String(isOn(cell));
    };
    const name = `row ${Number(row) + 1}, column ${Number(column) + 1}`;
    const made = button("", flip, { "aria-label": name, "aria-pressed": String(isOn(cell)) });
    return made;
  });
  const grid = element("div", { class: "toggles", role: "group", "aria-label": label }, ...buttons);
  roveFocus(grid, buttons);
  return styled(grid, { columns: cells[0].length });
}

/**
 * @param {string[]} cells
 * @param {string} cell
 */
function toggled(cells, cell) {
  return cells.includes(cell) ? cells.filter((other) => other !== cell) : [...cells, cell];
}

/** @param {Visit} visit */
export function newBoardScreen({ go, signal }) {
  /** @type {Draft} */
  const draft = { ...FIRST_DRAFT, ...Object(recall("new board")) };
  const shape = element("div", { id: "shape" });
  const stencil = element("div", { id: "stencil" });
  const fault = element("p", { role: "alert", "data-tone": "refused" });

  /** @param {Partial<Draft>} change */
  const update = (change) => {
    remember("new board", Object.assign(draft, change));
    fill(fault);
  };
  const showShape = () => {
    const isCell = (/** @type {string} */ cell) => !draft.holes.includes(cell);
    const toggle = (/** @type {string} */ cell) => update({ holes: toggled(draft.holes, cell) });
    fill(shape, toggleGrid("Cells of the board", cellsOf(draft.rows, draft.columns), isCell, toggle));
  };
  /** A named pattern is drawn as the library reads it: by the middle switch of a small board. */
  const showStencil = async () => {
    const cells = cellsOf(STENCIL_SIDE, STENCIL_SIDE);
    if (draft.pattern !== "own") {
      const toml = fileOf({ ...FIRST_DRAFT, pattern: draft.pattern, turnsSelf: draft.turnsSelf });
      const opened = await ask("open", { question: { toml } }, signal).catch(() => null);
      const turned = opened?.puzzle.switches[MIDDLE * STENCIL_SIDE + MIDDLE].clocks ?? [];
      if (opened) update({ stencil: turned.map((clock) => cells.flat()[clock]) });
    }
    /** @param {string} cell */
    const toggle = (cell) => {
      const isMiddle = cell === `${MIDDLE},${MIDDLE}`;
      const turnsSelf = isMiddle ? !draft.stencil.includes(cell) : draft.turnsSelf;
      update({ stencil: toggled(draft.stencil, cell), turnsSelf, pattern: isMiddle ? draft.pattern : "own" });
      patterns.value = draft.pattern;
    };
    fill(
      stencil,
      toggleGrid("Cells that a tap in the middle changes", cells, (cell) => draft.stencil.includes(cell), toggle),
    );
  };
  /**
   * @param {string} label
   * @param {"rows" | "columns"} side
   */
  const sideField = (label, side) =>
    new Stepper(label, { value: draft[side], least: 1, most: LONGEST_SIDE }, (length) => {
      update({ [side]: length });
      showShape();
    }).labelled();
  const colours = new Stepper(
    "Colours (2 for lamps)",
    { value: draft.colours, least: 2, most: MAX_COLOURS },
    (colours) => update({ colours }),
  );
  const patterns = dropdown(PATTERNS, draft.pattern, (pattern) => {
    update({ pattern });
    showStencil();
  });

  const finish = async () => {
    if (!isFilledIn(screen)) return;
    const question = { toml: fileOf(draft) };
    try {
      await ask("open", { question }, signal);
      go({ view: "board", question });
    } catch (error) {
      fill(fault, messageOf(error));
      fault.scrollIntoView();
    }
  };

  const size = element(
    "section",
    { class: "card" },
    element("h2", {}, "Its shape"),
    element("div", { class: "row" }, sideField("Rows", "rows"), sideField("Columns", "columns"), colours.labelled()),
    element("p", {}, element("strong", {}, "Any holes?"), " Tap those cells away. What is lit comes next."),
    shape,
  );
  const effect = element(
    "section",
    { class: "card" },
    element("h2", {}, "What a tap does"),
    field("Tapping a cell also changes", patterns),
    hint("The dot is the tapped cell. Mark what changes, if yours differs."),
    stencil,
    checkbox("The edges join up, left to right and top to bottom", draft.wraps, (wraps) => update({ wraps })),
  );
  const screen = sheet(
    [element("h1", {}, "Set up a board"), element("div", { class: "pair even" }, size, effect), fault],
    [button("Next: tap in your board", finish, { id: "finish", class: "primary" })],
  );
  showShape();
  showStencil();
  return screen;
}
