// Switches that are one shape in many places, gathered into pieces that can be turned and laid.

import { quotaIndexOf } from "./rules.js";

/** @import { Puzzle, Quota } from "./puzzle.js" */

/** @typedef {[down: number, across: number, step: number]} Square */

/**
 * @typedef {object} Pose One way in which a piece can lie.
 * @property {Square[]} squares
 * @property {number} handle The square by which it is laid.
 * @property {{index: number, handle: number}[]} places Each switch, with the clock under the handle.
 */

/** @typedef {{poses: Pose[], quota: Quota | undefined}} Piece */

/** Without `uses`, shapes count as pieces only if they have this many places each, on average. */
const FEWEST_PLACES = 3;

/**
 * Coordinates from 0. Where the edges join, they begin after the widest gap.
 * @param {number[]} places
 * @param {number | null} round The length of the way round.
 */
function fromZero(places, round) {
  const sorted = [...new Set(places)].sort((ours, theirs) => ours - theirs);
  if (round === null) return places.map((place) => place - sorted[0]);
  const gaps = sorted.map((place, index) => (place - (sorted.at(index - 1) ?? 0) + round) % round);
  const first = sorted[gaps.indexOf(Math.max(...gaps))];
  return places.map((place) => (place - first + round) % round);
}

/**
 * @param {Square[]} squares
 * @param {(number | null)[]} rounds
 * @returns {Square[]}
 */
function atOrigin(squares, rounds = [null, null]) {
  const [downs, acrosses] = [0, 1].map((axis) =>
    fromZero(
      squares.map((square) => square[axis]),
      rounds[axis],
    ),
  );
  return squares.map(([, , step], index) => [downs[index], acrosses[index], step]);
}

/** @param {Square[]} squares */
function keyOfShape(squares) {
  return squares.map(String).sort().join(" ");
}

/**
 * The same for all turns and mirror images of a shape.
 * @param {Square[]} squares
 */
function keyOfPiece(squares) {
  const keys = [];
  let turned = squares;
  for (let turn = 0; turn < 4; turn++) {
    turned = atOrigin(turned.map(([down, across, step]) => [across, -down, step]));
    keys.push(keyOfShape(turned), keyOfShape(turned.map(([down, across, step]) => [across, down, step])));
  }
  return keys.sort()[0];
}

/**
 * The square nearest to the middle, and of several the first in reading order.
 * @param {Square[]} squares
 */
function handleOf(squares) {
  const [down, across] = [0, 1].map((axis) => Math.max(...squares.map((square) => square[axis])) / 2);
  const distance = (/** @type {Square} */ square) => Math.hypot(square[0] - down, square[1] - across);
  const sorted = squares.toSorted((a, b) => distance(a) - distance(b) || a[0] - b[0] || a[1] - b[1]);
  return squares.indexOf(sorted[0]);
}

/**
 * @param {Puzzle} puzzle
 * @param {number[]} indices Switches that only add steps.
 * @returns {Piece[]} None, unless those switches are best seen as pieces.
 */
export function piecesOf(puzzle, indices) {
  const { clocks, switches, picture, uses } = puzzle;
  if (picture.tiling !== "square" && clocks.some(({ row }) => row > 0)) return [];
  const last = { row: 0, column: 0 };
  for (const { row, column } of clocks)
    [last.row, last.column] = [Math.max(last.row, row), Math.max(last.column, column)];
  const rounds = picture.wraps ? [last.row + 1, last.column + 1] : undefined;

  /** @type {Map<string, Piece>} */
  const pieces = new Map();
  /** @type {Map<string, Pose>} */
  const poses = new Map();
  for (const index of indices) {
    const { clocks: turned, steps, cost } = switches[index];
    const lying = turned.map((at, wire) => /** @type {Square} */ ([clocks[at].row, clocks[at].column, steps[wire]]));
    const squares = atOrigin(lying, rounds);
    const quota = quotaIndexOf(puzzle, index);
    const handle = handleOf(squares);
    const poseKey = `${quota} ${cost} ${keyOfShape(squares)}`;
    const pose = poses.get(poseKey) ?? { squares, handle, places: [] };
    if (pose.places.length === 0) {
      const pieceKey = `${quota} ${cost} ${keyOfPiece(squares)}`;
      const piece = pieces.get(pieceKey) ?? { poses: [], quota: uses[quota] };
      piece.poses.push(pose);
      pieces.set(pieceKey, piece);
      poses.set(poseKey, pose);
    }
    pose.places.push({ index, handle: turned[handle] });
  }
  const all = [...pieces.values()];
  const areCounted = picture.tiling === "square" && all.every(({ quota }) => quota);
  return areCounted || indices.length >= FEWEST_PLACES * Math.max(all.length, 2) ? all : [];
}
