// Clocks, moves and refusals in the puzzle's own names and faces.

import { actingParts, meets, summedSteps, unlessFailing } from "./rules.js";

/** @import { Clock, Formula, Move, Pattern, Positions, Puzzle, Quota, Term } from "./puzzle.js" */
/** @import { Refusal } from "./rules.js" */

/** Longer lists are cut short. */
const MAX_ITEMS = 6;

/**
 * `a, b and c`.
 * @param {string[]} items
 * @param {string} comma
 * @param {string} lastWord
 */
function listed(items, comma, lastWord) {
  const shown = items.length > MAX_ITEMS ? [...items.slice(0, MAX_ITEMS), `${items.length - MAX_ITEMS} more`] : items;
  return shown.length > 1 ? shown.slice(0, -1).join(comma) + lastWord + shown.at(-1) : shown.join("");
}

/**
 * `1 move`, `2 moves`.
 * @param {number | bigint} count
 * @param {string} noun
 */
export function counted(count, noun) {
  if (Number(count) === 1) return `1 ${noun}`;
  return `${count} ${noun}${/(s|ch)$/.test(noun) ? "es" : "s"}`;
}

/**
 * What to call a puzzle's clocks, in the singular: `lamp`, `tile`, `dial` and so on, or `clock` where they differ.
 * @param {Pick<Puzzle, "clocks">} puzzle
 * @returns {string}
 */
export function nounOf({ clocks }) {
  const { look } = clocks[0].picture;
  return clocks.every(({ picture }) => picture.look === look) ? look : "clock";
}

/**
 * `+2`, `−1`.
 * @param {number | bigint} amount
 */
export function signed(amount) {
  return amount < 0 ? `−${-amount}` : `+${amount}`;
}

/**
 * What is written on a clock in some position.
 * @param {Clock} clock
 * @param {number} position
 */
export function faceOf(clock, position) {
  return clock.faces?.[position] ?? String(position);
}

/**
 * A lamp whose faces are just 0 and 1 has nothing written on it.
 * @param {Clock} clock
 */
export function isPlainLamp(clock) {
  return clock.picture.look === "lamp" && faceOf(clock, 0) === "0" && faceOf(clock, 1) === "1";
}

/**
 * A face as it is spoken of.
 * @param {Clock} clock
 * @param {number} position
 */
export function faceInWords(clock, position) {
  return isPlainLamp(clock) ? ["off", "on"][position] : faceOf(clock, position);
}

/**
 * A name that is only a number needs saying what it numbers.
 * @param {string} kind
 * @param {{name: string}} thing
 */
export function labelled(kind, { name }) {
  return /^\d+$/.test(name) ? `${kind} ${name}` : name;
}

/**
 * `×2`, `×2 backwards`, or for a switch that turns by any amount `by +2`.
 * @param {Puzzle} puzzle
 * @param {Move} move
 */
export function describeAmount(puzzle, move) {
  if (puzzle.switches[move.switch].turn === "any") return `by ${signed(move.times)}`;
  return move.times < 0 ? `×${-move.times} backwards` : `×${move.times}`;
}

/**
 * @param {Puzzle} puzzle
 * @param {Move} move
 */
export function describeMove(puzzle, move) {
  return `${labelled("switch", puzzle.switches[move.switch])} ${describeAmount(puzzle, move)}`;
}

/**
 * @param {Puzzle} puzzle
 * @param {Term | Formula} term
 */
function describeTerm(puzzle, term) {
  if ("formula" in term) return `\`${puzzle.formulas?.sources[term.formula].text}\` holds`;
  const clock = puzzle.clocks[term.clock];
  const choices = term.ranges.map(([first, last]) => {
    if (first === last) return faceInWords(clock, first);
    return `${faceInWords(clock, first)} ${last === first + 1 ? "or" : "to"} ${faceInWords(clock, last)}`;
  });
  return `${labelled("clock", clock)} is ${listed(choices, ", ", " or ") || "on no face at all"}`;
}

/**
 * @param {Puzzle} puzzle
 * @param {Pattern} pattern
 */
function describePattern(puzzle, pattern) {
  const terms = pattern.map((term) => describeTerm(puzzle, term));
  return listed(terms, ", ", " and ") || "the clocks show anything";
}

/**
 * The switches that a quota counts.
 * @param {Puzzle} puzzle
 * @param {Quota} quota
 */
function describeCounted(puzzle, { switches }) {
  const names = switches.map((index) => labelled("switch", puzzle.switches[index]));
  return names.length > 1 ? `${names[0]} to ${names.at(-1)} together` : (names[0] ?? "a piece that fits nowhere");
}

/**
 * Why a game isn't won, where the board doesn't show that.
 * @param {Puzzle} puzzle
 * @param {{rule: "failure", message: string} | {rule: "uses", quota: Quota}} hindrance
 */
export function describeHindrance(puzzle, hindrance) {
  if (hindrance.rule === "failure") return `The puzzle is at fault on this board: ${hindrance.message}.`;
  const { quota } = hindrance;
  return `The target shows, but ${describeCounted(puzzle, quota)} must be pressed ${counted(quota.min, "time")}.`;
}

/**
 * What follows the switch's name in a refusal.
 * @param {Puzzle} puzzle
 * @param {Refusal} refusal
 * @returns {string}
 */
function describeProblem(puzzle, refusal) {
  switch (refusal.rule) {
    case "backwards":
      return "can't go backwards";
    case "cap":
      return `can be pressed at most ${counted(refusal.cap, "time")}`;
    case "uses":
      return `is used up: ${describeCounted(puzzle, refusal.quota)} can be pressed ${counted(refusal.quota.max ?? 0, "time")}`;
    case "failure":
      return `can't be played, since ${refusal.message}`;
    case "end":
      return `would push ${labelled("clock", puzzle.clocks[refusal.clock])} past its end`;
    case "if": {
      const patterns = refusal.condition.map((pattern) => describePattern(puzzle, pattern));
      if (patterns.length === 0) return "can never be pressed";
      const demand = `can be pressed only if ${listed(patterns, "; or ", "; or ")}`;
      const unmet = refusal.condition[0].find((term) => !meets(puzzle, term, refusal.positions));
      if (patterns.length > 1 || !unmet || "formula" in unmet) return demand;
      const clock = puzzle.clocks[unmet.clock];
      return `${demand}, but ${labelled("clock", clock)} is ${faceInWords(clock, refusal.positions[unmet.clock])}`;
    }
    case "avoid":
      return `would lead to a forbidden board, where ${describePattern(puzzle, refusal.pattern)}`;
    case "forbidden start":
      return `can't be pressed on a forbidden board, where ${describePattern(puzzle, refusal.pattern)}`;
    case "too long":
      return "can't be played that often at once here; take a smaller amount";
  }
}

/**
 * @param {Puzzle} puzzle
 * @param {Move} move
 * @param {Refusal} refusal
 */
export function describeRefusal(puzzle, move, refusal) {
  return `Refused: ${labelled("switch", puzzle.switches[move.switch])} ${describeProblem(puzzle, refusal)}.`;
}

/**
 * What a move sets out to do, as a short mark for each clock that it touches.
 * @param {Puzzle} puzzle
 * @param {Positions} positions
 * @param {Move} move
 */
export function effectMarks(puzzle, positions, move) {
  // Where its `if` doesn't hold, a switch's other formulas need make no sense.
  const acting = unlessFailing(() => actingParts(puzzle, puzzle.switches[move.switch], positions));
  const parts = "rule" in acting ? [] : acting;
  /** @type {Map<number, string>} */
  const marks = new Map();
  for (const part of parts) {
    for (const cycle of part.cycle) {
      const order = move.times < 0 ? cycle.toReversed() : cycle;
      order.forEach((clock, index) => marks.set(clock, `to ${puzzle.clocks[order[(index + 1) % order.length]].name}`));
    }
    for (const { clock, position } of part.set) marks.set(clock, `= ${faceInWords(puzzle.clocks[clock], position)}`);
  }
  for (const [clock, step] of summedSteps(parts)) {
    if (step !== 0) marks.set(clock, `${marks.get(clock) ?? ""} ${signed(BigInt(step) * BigInt(move.times))}`.trim());
  }
  return marks;
}

/**
 * The same marks as a sentence, with the switch's price and cap.
 * @param {Puzzle} puzzle
 * @param {Move} move
 * @param {Map<number, string>} marks
 */
export function describeEffect(puzzle, move, marks) {
  const pressed = puzzle.switches[move.switch];
  const changes = [...marks].map(([clock, mark]) => `${labelled("clock", puzzle.clocks[clock])} ${mark}`);
  const price = pressed.cost === 1n ? "" : ` Costs ${pressed.cost}.`;
  const cap = pressed.max_presses === null ? "" : ` At most ${counted(pressed.max_presses, "press")}.`;
  return `${listed(changes, ", ", " and ") || "No effect"}.${price}${cap}`;
}
