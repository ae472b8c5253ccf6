// A lock as a player saw it, press after press, and the file that describes it.

/**
 * @typedef {object} Press
 * @property {string} name Of the switch.
 * @property {boolean} isBackwards
 * @property {(number | null)[]} shown By dial, in positions. Null is a dial that stayed as it was.
 */

/**
 * @typedef {object} Lock
 * @property {number} dials
 * @property {number} lowest The number on each dial's first position.
 * @property {number[]} highest The number on the last, for all dials or for each.
 * @property {boolean} blocks
 * @property {boolean} goesBothWays
 * @property {string} target As a file writes it.
 * @property {number[]} first What it showed before any press, in positions.
 * @property {Press[]} presses
 */

/**
 * @param {Lock} lock
 * @param {number} dial
 */
export function modulusOf({ lowest, highest }, dial) {
  return (highest[dial] ?? highest[0]) - lowest + 1;
}

/**
 * What the dials showed at first, and after each press.
 * @param {Lock} lock
 */
export function statesOf(lock) {
  /** @param {(dial: number) => number} positionOf */
  const state = (positionOf) =>
    Array.from({ length: lock.dials }, (_, dial) => Math.min(positionOf(dial), modulusOf(lock, dial) - 1));
  const states = [state((dial) => lock.first[dial] ?? 0)];
  for (const [index, { shown }] of lock.presses.entries())
    states.push(state((dial) => shown[dial] ?? states[index][dial]));
  return states;
}

/**
 * Each switch, with the states before and after one forward press of it.
 * @param {Lock} lock
 * @throws If a press changed nothing, or two presses of a switch differ.
 */
function observations(lock) {
  const states = statesOf(lock);
  /** @type {Map<string, {seen: number[][], steps: string, number: number}>} */
  const switches = new Map();
  for (const [index, { name, isBackwards }] of lock.presses.entries()) {
    const seen = states.slice(index, index + 2);
    if (isBackwards && lock.goesBothWays) seen.reverse();
    const steps = seen[1].map((position, dial) => {
      const step = position - seen[0][dial];
      return lock.blocks || step >= 0 ? step : step + modulusOf(lock, dial);
    });
    if (steps.every((step) => step === 0)) {
      throw new Error(
        `press ${index + 1}, of ${name}, changed no dial. Set the dials as they were after it, or remove it`,
      );
    }
    const earlier = switches.get(name) ?? { seen, steps: String(steps), number: index + 1 };
    if (earlier.steps !== String(steps)) {
      throw new Error(
        `presses ${earlier.number} and ${index + 1} are both of ${name}, but moved the dials differently`,
      );
    }
    switches.set(name, earlier);
  }
  return switches;
}

/** @param {Lock} lock */
function facesLine(lock) {
  const { lowest, highest } = lock;
  const each = highest.map((_, dial) => {
    const modulus = modulusOf(lock, dial);
    return lowest === 0
      ? modulus
      : `[${Array.from({ length: modulus }, (_, position) => position + lowest).join(", ")}]`;
  });
  return `${lowest === 0 ? "modulus" : "faces"} = ${each.length === 1 ? each[0] : `[${each.join(", ")}]`}`;
}

/**
 * The start is what the lock shows after the last press.
 * @param {Lock} lock
 * @throws If what was entered describes no lock.
 */
export function fileOf(lock) {
  if (lock.highest.length !== 1 && lock.highest.length !== lock.dials) {
    throw new Error(`give one highest number, or one for each of the ${lock.dials} dials`);
  }
  /** @param {number[]} state */
  const written = (state) => `"${state.map((position) => position + lock.lowest).join(" ")}"`;
  const lines = ['name = "My lock"', `clocks = ${lock.dials}`, "first_id = 1", facesLine(lock)];
  if (lock.goesBothWays) lines.push('turn = "both"');
  if (lock.blocks) lines.push('overflow = "block"');
  lines.push(`start = ${written(statesOf(lock)[lock.presses.length])}`, `target = ${JSON.stringify(lock.target)}`);
  for (const [name, { seen }] of observations(lock)) {
    lines.push("", "[[switch]]", `name = ${JSON.stringify(name)}`, `seen = [${seen.map(written).join(", ")}]`);
  }
  return `${lines.join("\n")}\n`;
}
