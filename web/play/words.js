// Clocks, moves and refusals in the puzzle's own names and faces.

import { centreIn, motionOf } from "./motion.js";
import { actingParts, meets, quotaIndexOf, summedSteps, unlessFailing } from "./rules.js";

/** @import { Clock, Formula, Level, Move, Pattern, Point, Positions, Puzzle, Quota, Term } from "./puzzle.js" */
/** @import { Refusal } from "./rules.js" */

/** Longer lists are cut short. */
const MAX_ITEMS = 6;
/** A move of more presses is not played out just to be previewed. */
const MAX_FOLLOWED = 100;
/** Clockwise from the right. */
const ARROWS = ["→", "↘", "↓", "↙", "←", "↖", "↑", "↗"];
const HEADINGS = { "→": "right", "↓": "down", "←": "left", "↑": "up" };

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
 * A level's target as a sentence, with its clocks called what they look like.
 * @param {Puzzle} puzzle
 * @param {Level} level
 */
export function goalOf(puzzle, { goal }) {
  return goal.replace(/\bclock(s?) (\d+)/g, (words, plural, number) => {
    const clock = puzzle.clocks.find(({ name }) => name === number);
    if (!clock) return words;
    return plural ? `${nounOf(puzzle)}s ${number}` : nameOfClock(clock);
  });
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
 * `lamp 3`, `r0c1`: a clock as the picture shows it.
 * @param {Clock} clock
 */
export function nameOfClock(clock) {
  return clock.picture.place ?? labelled(clock.picture.look, clock);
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
 * How to make a move on the real thing, by the file's `description` and `directions`. Empty if it has neither.
 * @param {Puzzle} puzzle
 * @param {Move} move
 */
export function instructionFor({ switches, directions }, move) {
  const { description, turn } = switches[move.switch];
  const way = directions && turn !== "forward" && `${Math.abs(move.times)} ${directions[move.times < 0 ? 1 : 0]}`;
  return [description, way].filter(Boolean).join(": ");
}

/** @param {Point} way */
export function arrowFor({ x, y }) {
  return ARROWS[(Math.round((4 * Math.atan2(y, x)) / Math.PI) + 8) % 8];
}

/**
 * A move that lays a piece or takes one thing to another place, as a player would say it: `Slide` `4 down`.
 * @param {Puzzle} puzzle
 * @param {Positions} before
 * @param {Move} move
 * @returns {{verb: string, past: string, what: string} | null} Null for any other move.
 */
export function phraseOf(puzzle, before, move) {
  const pressed = puzzle.switches[move.switch];
  // A stamp's switches are named by its table, a cell and a way.
  const [, piece, lie] = /^(.*?) ?(r\d+c\d+.*)$/.exec(pressed.name) ?? [];
  if (lie && move.times === 1 && pressed.clocks.length > 0 && quotaIndexOf(puzzle, move.switch) >= 0) {
    return { verb: "Place", past: "Placed", what: `${piece || "a piece"} at ${lie}` };
  }
  const motion = Math.abs(move.times) === 1 ? motionOf(puzzle, before, move) : null;
  if (!motion?.isPure || motion.flows.length !== 1) return null;
  const [{ from, to, way }] = motion.flows;
  const [source, sink] = [puzzle.clocks[from], puzzle.clocks[to]];
  const { look } = source.picture;
  if (look === "slider") return null;
  if (look === "jug") return { verb: "Pour", past: "Poured", what: `${nameOfClock(source)} into ${nameOfClock(sink)}` };
  if (look === "disc") {
    return { verb: "Move", past: "Moved", what: `${nameOfClock(source)} to ${faceOf(source, motion.after[from])}` };
  }
  const isUnique = before.indexOf(before[from]) === before.lastIndexOf(before[from]) && look === "tile";
  const subject = isUnique ? `tile ${faceOf(source, before[from])}` : nameOfClock(source);
  const place = sink.picture.place ?? sink.name;
  const heading = way.x * way.y === 0 && /** @type {Record<string, string>} */ (HEADINGS)[arrowFor(way)];
  if (motion.touched.length > 2) {
    return { verb: "Jump", past: "Jumped", what: `${subject} ${heading || `to ${place}`}` };
  }
  const isStep = heading && Math.hypot(way.x, way.y) < 1.5;
  if (isStep) return { verb: "Slide", past: "Slid", what: `${subject} ${heading}` };
  return { verb: "Move", past: "Moved", what: `${subject} to ${place}` };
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
  return `${nameOfClock(clock)} is ${listed(choices, ", ", " or ") || "on no face at all"}`;
}

/**
 * @param {Puzzle} puzzle
 * @param {Pattern} pattern
 */
function describePattern(puzzle, pattern) {
  const terms = pattern.map((term) => describeTerm(puzzle, term));
  return listed(terms, ", ", " and ") || `the ${nounOf(puzzle)}s show anything`;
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
      return `would push ${nameOfClock(puzzle.clocks[refusal.clock])} past its end`;
    case "if": {
      const patterns = refusal.condition.map((pattern) => describePattern(puzzle, pattern));
      if (patterns.length === 0) return "can never be pressed";
      const demand = `can be pressed only if ${listed(patterns, "; or ", "; or ")}`;
      const unmet = refusal.condition[0].find((term) => !meets(puzzle, term, refusal.positions));
      if (patterns.length > 1 || !unmet || "formula" in unmet) return demand;
      const clock = puzzle.clocks[unmet.clock];
      return `${demand}, but ${nameOfClock(clock)} is ${faceInWords(clock, refusal.positions[unmet.clock])}`;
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
  const motion = Math.abs(move.times) <= MAX_FOLLOWED ? motionOf(puzzle, positions, move) : null;
  if (motion?.isPure && !puzzle.clocks.some(({ picture }) => picture.look === "jug")) {
    const arrows = motion.flows.map(({ from, way }) => /** @type {const} */ ([from, arrowFor(way)]));
    return new Map([...motion.touched.map((clock) => /** @type {const} */ ([clock, ""])), ...arrows]);
  }
  // Where its `if` doesn't hold, a switch's other formulas need make no sense.
  const acting = unlessFailing(() => actingParts(puzzle, puzzle.switches[move.switch], positions));
  const parts = "rule" in acting ? [] : acting;
  /** @type {Map<number, string>} */
  const marks = new Map();
  for (const part of parts) {
    for (const cycle of part.cycle) {
      const order = move.times < 0 ? cycle.toReversed() : cycle;
      for (const [index, clock] of order.entries()) {
        const [from, to] = [clock, order[(index + 1) % order.length]].map((at) => centreIn(puzzle, positions, at));
        marks.set(clock, arrowFor({ x: to.x - from.x, y: to.y - from.y }));
      }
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
  const changes = [...marks].map(([clock, mark]) => `${nameOfClock(puzzle.clocks[clock])} ${mark}`.trim());
  const price = pressed.cost === 1n ? "" : ` Costs ${pressed.cost}.`;
  const cap = pressed.max_presses === null ? "" : ` At most ${counted(pressed.max_presses, "press")}.`;
  return `${listed(changes, ", ", " and ") || "No effect"}.${price}${cap}`;
}
