// A board as a player set it up, and the file that describes it.
//
// What was tapped in is kept by cell and by face, so it outlasts a change of the size, the holes or the colours.

import { ANY, blankFaces, facesLine, facesOf, faultOfFaces } from "./faces.js";

/** @import { Faces } from "./faces.js" */
/** @import { Faults, Games } from "./work.js" */

/** @typedef {(string | null)[][]} Picture A face by row and column. Where there is none, it is the first. */

/**
 * @typedef {object} Grid Cells are written as `row,column`.
 * @property {"board"} kind
 * @property {number} rows
 * @property {number} columns
 * @property {string[]} holes
 * @property {Faces} faces
 * @property {"taps" | "pieces"} moves
 * @property {string} pattern A keyword of the file, or `own`.
 * @property {boolean} turnsSelf Under a keyword.
 * @property {string[]} stencil The cells of an own pattern.
 * @property {boolean} wraps
 * @property {string[][]} pieces The cells of each.
 * @property {boolean} turnsPieces
 * @property {Picture | null} start
 * @property {Picture | string | null} target A picture, one face for all, or `same`. Null until it is chosen.
 * @property {Games} games
 */

/** Of the square in which a pattern or a piece is drawn. */
export const SIDE = 5;
const MIDDLE = 2;
export const MIDDLE_CELL = `${MIDDLE},${MIDDLE}`;

/** @type {Record<string, {words: string, covers: (down: number, across: number) => boolean}>} Distances are ≥ 0. */
export const PATTERNS = {
  plus: { words: "its four neighbours", covers: (down, across) => down + across === 1 },
  diagonal: { words: "its diagonal neighbours", covers: (down, across) => down === 1 && across === 1 },
  king: { words: "all eight around it", covers: (down, across) => Math.max(down, across) === 1 },
  knight: { words: "those a knight's move away", covers: (down, across) => down * across === 2 },
  "row-column": { words: "its row and column", covers: (down, across) => (down === 0) !== (across === 0) },
};

/** @returns {Grid} */
export function blankGrid() {
  const shape = { rows: 5, columns: 5, holes: [], faces: blankFaces("lamps", "3") };
  const taps = { pattern: "plus", turnsSelf: true, stencil: [], wraps: false };
  const pieces = { pieces: [[]], turnsPieces: false };
  return { kind: "board", ...shape, moves: "taps", ...taps, ...pieces, start: null, target: null, games: {} };
}

/**
 * @param {number} rows
 * @param {number} columns
 */
export function cellsOf(rows, columns) {
  return Array.from({ length: rows }, (_, row) => Array.from({ length: columns }, (_, column) => `${row},${column}`));
}

/** @param {string} cell */
export function placeOf(cell) {
  return cell.split(",").map(Number);
}

/**
 * The cells that are no holes, row by row.
 * @param {Grid} grid
 */
function clocksOf({ rows, columns, holes }) {
  const missing = new Set(holes);
  return cellsOf(rows, columns).map((cells) => cells.filter((cell) => !missing.has(cell)).map(placeOf));
}

/**
 * The cells that a tap in the middle of a small board changes.
 * @param {Grid} grid
 */
export function stencilOf({ pattern, turnsSelf, stencil }) {
  if (pattern === "own") return stencil;
  /** @param {string} cell */
  const isChanged = (cell) => {
    const [down, across] = placeOf(cell).map((at) => Math.abs(at - MIDDLE));
    return cell === MIDDLE_CELL ? turnsSelf : PATTERNS[pattern].covers(down, across);
  };
  return cellsOf(SIDE, SIDE).flat().filter(isChanged);
}

/**
 * Lamps are to go out, unless the player says otherwise. Any other target must be chosen.
 * @param {Grid} grid
 */
export function targetOf({ target, faces }) {
  const isStale = typeof target === "string" && target !== "same" && !facesOf(faces).includes(target);
  if (target !== null && !isStale) return target;
  return faces.style === "lamps" ? "0" : null;
}

/**
 * @param {Grid} grid
 * @param {Picture} picture
 * @returns {(number | null)[]} By clock.
 */
export function positionsIn(grid, picture) {
  const faces = facesOf(grid.faces);
  const shown = clocksOf(grid).flatMap((places) => places.map(([row, column]) => picture[row]?.[column] ?? faces[0]));
  return shown.map((face) => (face === ANY ? null : Math.max(faces.indexOf(face), 0)));
}

/**
 * A picture with these positions drawn over it.
 * @param {Grid} grid
 * @param {Picture} earlier
 * @param {readonly (number | null)[]} positions
 * @returns {Picture}
 */
export function drawnOver(grid, earlier, positions) {
  const faces = facesOf(grid.faces);
  const picture = Array.from({ length: Math.max(grid.rows, earlier.length) }, (_, row) => [...(earlier[row] ?? [])]);
  for (const [clock, [row, column]] of clocksOf(grid).flat().entries()) {
    picture[row][column] = faces[positions[clock] ?? -1] ?? ANY;
  }
  return picture;
}

/**
 * The rows and columns that a piece takes up.
 * @param {string[]} piece
 */
function outlineOf(piece) {
  const [rows, columns] = [0, 1].map((axis) => piece.map((cell) => placeOf(cell)[axis]));
  const lines = cellsOf(SIDE, SIDE).slice(Math.min(...rows), Math.max(...rows) + 1);
  return lines.map((cells) => cells.slice(Math.min(...columns), Math.max(...columns) + 1));
}

/**
 * @param {Grid} grid
 * @param {string[]} piece
 */
function isTooLarge({ rows, columns, turnsPieces }, piece) {
  const outline = outlineOf(piece);
  const [height, width] = [outline.length, outline[0].length];
  return (height > rows || width > columns) && (!turnsPieces || width > rows || height > columns);
}

/**
 * @param {Grid} grid
 * @returns {Faults} By field: `holes`, `faces`, `target`, `stencil`, and `piece` with an index.
 */
export function faultsOfGrid(grid) {
  /** @type {Faults} */
  const faults = new Map();
  /** @type {(field: string, text: string | null | false, isMissing?: boolean) => unknown} */
  const add = (field, text, isMissing = false) => text && faults.set(field, { text, isMissing });
  add("holes", clocksOf(grid).flat().length === 0 && "Every cell is a hole. Tap some back in.");
  add("faces", faultOfFaces(grid.faces, 1), facesOf(grid.faces).length < 2);
  add("target", targetOf(grid) === null && "Say what the board must show in the end.", true);
  if (grid.moves === "taps") {
    add("stencil", stencilOf(grid).length === 0 && "Mark the cells that a tap changes.");
    return faults;
  }
  for (const [index, piece] of grid.pieces.entries()) {
    if (piece.length === 0) add(`piece ${index}`, "Draw this piece, or remove it.", true);
    else add(`piece ${index}`, isTooLarge(grid, piece) && "This piece is larger than the board.");
  }
  return faults;
}

/**
 * @param {string[][]} rows
 * @param {(cell: string) => boolean} isMarked
 */
function drawing(rows, isMarked) {
  const lines = rows.map((cells) => cells.map((cell) => (isMarked(cell) ? "#" : ".")).join(" "));
  return `"""\n${lines.join("\n")}\n"""`;
}

/** @param {Grid} grid */
function targetText(grid) {
  const target = targetOf(grid) ?? "";
  if (typeof target === "string") return target;
  const shown = positionsIn(grid, target).map((position) => facesOf(grid.faces)[position ?? -1] ?? ANY);
  const rows = clocksOf(grid).map((places) => shown.splice(0, places.length).join(" "));
  return rows.filter(Boolean).join(" / ");
}

/**
 * The rules and the target, without the start.
 * @param {Grid} grid Without faults.
 */
export function fileOfGrid(grid) {
  const { rows, columns, holes, moves, pattern, stencil } = grid;
  const lines = [`name = "${rows}×${columns} board"`, facesLine(grid.faces)];
  lines.push(`target = ${JSON.stringify(targetText(grid))}`, "", "[grid]");
  if (clocksOf(grid).flat().length === rows * columns) lines.push(`rows = ${rows}`, `columns = ${columns}`);
  else lines.push(`shape = ${drawing(cellsOf(rows, columns), (cell) => !holes.includes(cell))}`);

  if (moves === "pieces") lines.push('pattern = "none"');
  else if (pattern === "own") lines.push(`stencil = ${drawing(cellsOf(SIDE, SIDE), (cell) => stencil.includes(cell))}`);
  else lines.push(`pattern = "${pattern}"`, ...(grid.turnsSelf ? [] : ["self = false"]));
  if (grid.wraps) lines.push("wrap = true");

  for (const [index, piece] of moves === "pieces" ? grid.pieces.entries() : []) {
    const stamp = drawing(outlineOf(piece), (cell) => piece.includes(cell));
    lines.push("", "[[switch]]", `name = "piece ${index + 1}"`, `stamp = ${stamp}`, "uses = 1");
    if (grid.turnsPieces) lines.push("rotate = true");
  }
  return `${lines.join("\n")}\n`;
}
