// Links carry the puzzle, the board and the game. They are stored data: whatever this reads, later releases must.

/** @import { Move } from "../../play/puzzle.js" */
/** @import { Question } from "../solver.js" */

/**
 * @typedef {object} Place A screen, and the puzzle that it shows.
 * @property {string} view
 * @property {Question} [question]
 * @property {string} [game] The moves that were played from its start.
 */

/** Characters. Browsers differ in what they take beyond this. */
export const LONGEST_LINK = 1_000_000;
/** The largest number that can be a position. */
const HIGHEST = 2 ** 31 - 1;

export class BadLink extends Error {}

/**
 * `3.0x-2` is switch 3 once, and then switch 0 twice backwards.
 * @param {readonly Move[]} moves
 */
export function writeMoves(moves) {
  return moves.map((move) => (move.times === 1 ? move.switch : `${move.switch}x${move.times}`)).join(".");
}

/**
 * @param {string} text
 * @returns {Move[]}
 */
export function readMoves(text) {
  return (text === "" ? [] : text.split(".")).map((part) => {
    const [, index, times = "1"] = /^(\d+)(?:x(-?[1-9]\d*))?$/.exec(part) ?? [];
    if (!index || !Number.isSafeInteger(Number(times))) throw new BadLink("a move in it can't be read");
    return { switch: wholeNumber(index), times: Number(times) };
  });
}

/**
 * @param {Place} place
 * @returns {string} The fragment, with its `#`.
 */
export function writeLink({ view, question, game }) {
  if (!question) return view === "home" ? "#" : `#view=${view}`;
  const { toml, level, start, target } = question;
  const text = toml.toWellFormed();
  const fields = [
    `view=${view}`,
    level && `level=${level}`,
    start && `start=${start.join(".")}`,
    target && `target=${target === "same" ? target : target.map((position) => position ?? "x").join(".")}`,
    game && `game=${game}`,
    `length=${text.length}`,
    // Chat programs end a link at a bracket, or leave out its last full stop.
    `toml=${encodeURIComponent(text).replace(/[!'()*]|\.$/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`)}`,
  ];
  return `#${fields.filter(Boolean).join("&")}`;
}

/** @param {string} text */
function wholeNumber(text) {
  if (!/^\d+$/.test(text) || Number(text) > HIGHEST) throw new BadLink("a number in it can't be read");
  return Number(text);
}

/**
 * @param {string} encoded
 * @param {string | null} length
 */
function readFile(encoded, length) {
  let text;
  try {
    text = decodeURIComponent(encoded);
  } catch {
    throw new BadLink("its puzzle is not percent-encoded text, or was cut short");
  }
  // A file that lost its last lines may still be valid, but it is another puzzle.
  if (length !== null && text.length !== wholeNumber(length)) throw new BadLink("its puzzle was cut short or changed");
  return text;
}

/**
 * `toml` comes last and takes the rest, so an `&` in it does no harm. Unknown fields are ignored.
 * @param {string} fragment With its `#`, or empty.
 * @returns {Place}
 */
export function readLink(fragment) {
  if (fragment.length > LONGEST_LINK) {
    throw new BadLink("it is too long, at over a million characters. Open the puzzle as a file instead");
  }
  const [, head, encoded] = /^#?(.*?)(?:(?<=^#|&)toml=(.*))?$/s.exec(fragment) ?? [];
  const fields = new URLSearchParams(head);
  if (encoded === undefined) {
    if ([...fields.keys()].some((key) => key !== "view")) throw new BadLink("it holds no puzzle");
    return { view: fields.get("view") ?? "home" };
  }
  const start = fields.get("start");
  const target = fields.get("target");
  /** @param {string} text */
  const wanted = (text) => text.split(".").map((part) => (part === "x" ? null : wholeNumber(part)));
  const question = {
    toml: readFile(encoded, fields.get("length")),
    level: wholeNumber(fields.get("level") ?? "0"),
    start: start?.split(".").map(wholeNumber),
    target: target === null ? undefined : target === "same" ? /** @type {const} */ ("same") : wanted(target),
  };
  return { view: fields.get("view") ?? "answer", question, game: writeMoves(readMoves(fields.get("game") ?? "")) };
}
