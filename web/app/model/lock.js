// A lock as a player saw it, press after press, and the file that describes it.
//
// Every reading is kept as the text that was copied. None is worked out from another, so none changes with another.

import { signed } from "../../play/words.js";
import { ANY, blankFaces, describeFaces, facesLine, facesOf, faultOfFaces, positionOf } from "./faces.js";

/** @import { Faces } from "./faces.js" */
/** @import { Faults, Games } from "./work.js" */

/** @typedef {string[]} Reading What each dial showed. Those past the number of dials are kept, but don't count. */

/**
 * @typedef {object} Press
 * @property {string} name Of the switch.
 * @property {boolean} isBackwards
 * @property {Reading | null} before Null if the press began where the last one ended.
 * @property {Reading} after
 */

/**
 * @typedef {object} Lock
 * @property {"lock"} kind
 * @property {number} dials
 * @property {Faces} faces
 * @property {boolean} blocks
 * @property {boolean} goesBothWays
 * @property {Reading | string | null} target A face for each dial, one for all, or `same`. Null until it is chosen.
 * @property {Reading | null} first What it showed before any press. Null until something is copied.
 * @property {Press[]} presses
 * @property {Reading | null} now What was tapped in on the board, in place of the last reading.
 * @property {Games} games
 */

/** @returns {Lock} */
export function blankLock() {
  const rules = { dials: 3, faces: blankFaces("numbers", "4"), blocks: false, goesBothWays: false };
  return { kind: "lock", ...rules, target: null, first: null, presses: [], now: null, games: {} };
}

/**
 * A reading with a face for every dial. One that was never copied is the dial's first.
 * @param {Lock} lock
 * @param {Reading | null} reading
 */
export function filledUp({ dials, faces }, reading) {
  const length = Math.max(dials, reading?.length ?? 0);
  return Array.from({ length }, (_, dial) => reading?.[dial] ?? facesOf(faces, dial)[0] ?? "");
}

/**
 * What the dials showed before the press of this index, or after the last press.
 * @param {Lock} lock
 * @param {number} index
 */
export function readingBefore(lock, index) {
  return filledUp(lock, lock.presses[index]?.before ?? lock.presses[index - 1]?.after ?? lock.first);
}

/**
 * @param {Lock} lock
 * @returns {Reading | null} Null unless the target names faces.
 */
export function wantedReading(lock) {
  if (lock.target === null || lock.target === "same") return null;
  return filledUp(lock, typeof lock.target === "string" ? Array(lock.dials).fill(lock.target) : lock.target);
}

/**
 * @param {Lock} lock
 * @param {Reading} reading
 * @returns {number[]} −1 for what is no face.
 */
function positionsOf(lock, reading) {
  const shown = filledUp(lock, reading).slice(0, lock.dials);
  return shown.map((face, dial) => positionOf(facesOf(lock.faces, dial), face));
}

/**
 * The board that was tapped in, unless it no longer fits the dials.
 * @param {Lock} lock
 */
export function tappedStart(lock) {
  const positions = lock.now && lock.now.length >= lock.dials ? positionsOf(lock, lock.now) : null;
  return positions?.includes(-1) ? null : positions;
}

/**
 * The lock with a press of the next switch, which begins as a copy of the last reading.
 * @param {Lock} lock
 * @returns {Lock}
 */
export function withNextPress(lock) {
  const { presses } = lock;
  const free = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"].find((letter) => presses.every(({ name }) => name !== letter));
  const before = tappedStart(lock) && lock.now;
  const after = before ?? readingBefore(lock, presses.length);
  const press = { name: free ?? `S${presses.length + 1}`, isBackwards: false, before, after };
  return { ...lock, first: filledUp(lock, lock.first), presses: [...presses, press], now: null };
}

/**
 * The lock with one more press of a known switch. It has its own first reading, since the dials may have moved.
 * @param {Lock} lock
 * @param {string} name
 * @returns {Lock}
 */
export function withCheck(lock, name) {
  const longer = withNextPress(lock);
  const { after } = longer.presses[lock.presses.length];
  return { ...longer, presses: [...lock.presses, { name, isBackwards: false, before: after, after }] };
}

/**
 * The lock without a press. The next press keeps the reading at which it began.
 * @param {Lock} lock
 * @param {number} index
 * @returns {Lock}
 */
export function withoutPress(lock, index) {
  const presses = lock.presses.toSpliced(index, 1);
  const began = readingBefore(lock, index + 1);
  if (index < presses.length && String(readingBefore({ ...lock, presses }, index)) !== String(began)) {
    presses[index] = { ...presses[index], before: began };
  }
  return { ...lock, presses };
}

/**
 * The readings around a press, in the order of a forward press.
 * @param {Lock} lock
 * @param {number} index
 */
function seenAt(lock, index) {
  const { isBackwards, after } = lock.presses[index];
  const seen = [readingBefore(lock, index), after].map((reading) => positionsOf(lock, reading));
  return isBackwards && lock.goesBothWays ? seen.reverse() : seen;
}

/**
 * How far a forward press turns each dial, by the shorter way round. Null if a reading holds what is no face.
 * @param {Lock} lock
 * @param {number} index
 */
export function stepsOf(lock, index) {
  const [from, to] = seenAt(lock, index);
  if (from.includes(-1) || to.includes(-1)) return null;
  return to.map((position, dial) => {
    if (lock.blocks) return position - from[dial];
    const modulus = facesOf(lock.faces, dial).length;
    const forwards = (position - from[dial] + modulus) % modulus;
    return forwards > modulus / 2 ? forwards - modulus : forwards;
  });
}

/**
 * `dial 1 by +1, dial 3 by −2`.
 * @param {number[]} steps
 */
export function describeSteps(steps) {
  return steps.flatMap((step, dial) => (step === 0 ? [] : [`dial ${dial + 1} by ${signed(step)}`])).join(", ");
}

/**
 * Each switch, with the index of its first press.
 * @param {Lock} lock
 * @returns {[name: string, index: number][]}
 */
export function switchesOf({ presses }) {
  const names = presses.map(({ name }) => name.trim());
  return [...new Set(names)].map((name) => [name, names.indexOf(name)]);
}

/**
 * @param {Lock} lock
 * @param {Reading} reading
 */
function faultOfReading(lock, reading, mayBeAny = false) {
  const isStray = (/** @type {number} */ position, /** @type {number} */ dial) =>
    position < 0 && !(mayBeAny && reading[dial] === ANY);
  const dial = positionsOf(lock, reading).findIndex(isStray);
  if (dial < 0) return null;
  return `Dial ${dial + 1} has no face “${reading[dial]}”. Its faces are ${describeFaces(facesOf(lock.faces, dial))}.`;
}

/**
 * @param {Lock} lock
 * @param {number} index
 */
function faultOfPress(lock, index) {
  const name = lock.presses[index].name.trim();
  const steps = stepsOf(lock, index);
  const first = lock.presses.findIndex((press) => press.name.trim() === name);
  const earlier = stepsOf(lock, first);
  if (name === "") return "Give this switch a name.";
  if (!steps || !earlier?.some(Boolean) || !steps.some(Boolean) || String(steps) === String(earlier)) return null;
  const dial = steps.findIndex((step, dial) => step !== earlier[dial]);
  return (
    `This time ${name} turned dial ${dial + 1} by ${signed(steps[dial])}, but in press ${first + 1} by ` +
    `${signed(earlier[dial])}. Correct the reading that is wrong, or remove its press.`
  );
}

/**
 * @param {Lock} lock
 * @returns {Faults} By field: `faces`, `target`, `first`, `presses`, and `before` or `after` with an index.
 */
export function faultsOfLock(lock) {
  /** @type {Faults} */
  const faults = new Map();
  /** @type {(field: string, text: string | null | false, isMissing?: boolean) => unknown} */
  const add = (field, text, isMissing = false) => text && !faults.has(field) && faults.set(field, { text, isMissing });
  const wanted = wantedReading(lock);
  const sizes = new Set(Array.from({ length: lock.dials }, (_, dial) => facesOf(lock.faces, dial).length));

  add("faces", faultOfFaces(lock.faces, lock.dials), facesOf(lock.faces).length < 2);
  if (faults.size > 0) return faults;
  add("target", lock.target === null && "Say what the dials must show for the lock to open.", true);
  add("target", lock.target === "same" && sizes.size > 1 && "Dials of different sizes can't be all the same.");
  add("target", wanted && faultOfReading(lock, wanted, true));
  add("first", lock.first && faultOfReading(lock, lock.first));
  add("presses", lock.presses.length === 0 && "Press a switch in your game, and add it here.", true);
  for (const [index, { name, before, after }] of lock.presses.entries()) {
    const isIdle = stepsOf(lock, index)?.every((step) => step === 0) ?? false;
    add(`before ${index}`, before && faultOfReading(lock, before));
    add(`after ${index}`, faultOfReading(lock, after) ?? faultOfPress(lock, index));
    add(
      `after ${index}`,
      isIdle && `No dial has moved. Set them as they were after ${name}, or remove this press.`,
      true,
    );
  }
  return faults;
}

/**
 * The start is what the lock shows after the last press.
 * @param {Lock} lock Without faults.
 */
export function fileOfLock(lock) {
  /** @param {number[]} positions */
  const written = (positions) =>
    JSON.stringify(positions.map((position, dial) => facesOf(lock.faces, dial)[position] ?? ANY).join(" "));
  const wanted = wantedReading(lock);
  const lines = ['name = "My lock"', `clocks = ${lock.dials}`, "first_id = 1", facesLine(lock.faces)];
  if (lock.goesBothWays) lines.push('turn = "both"');
  if (lock.blocks) lines.push('overflow = "block"');
  lines.push(`start = ${written(positionsOf(lock, readingBefore(lock, lock.presses.length)))}`);
  lines.push(`target = ${wanted ? written(positionsOf(lock, wanted)) : '"same"'}`);
  for (const [name, index] of switchesOf(lock)) {
    const seen = seenAt(lock, index).map(written);
    lines.push("", "[[switch]]", `name = ${JSON.stringify(name)}`, `seen = [${seen.join(", ")}]`);
  }
  return `${lines.join("\n")}\n`;
}
