// A puzzle as `game.rs` describes it in JSON. Clocks, switches and positions are numbered from 0.

/** @typedef {readonly number[]} Positions One for each clock. */
/** @typedef {{x: number, y: number}} Point In a picture, counted in cells. */
/** @typedef {{clock: number, ranges: [number, number][]}} Term The clock is in one of the ranges, ends included. */
/** @typedef {{formula: number, binding: Tree[]}} Formula An index into `sources`, with the values of its `for`. */
/** @typedef {[string, ...any[]]} Tree The kind of a formula's node, and its operands. */
/** @typedef {(Term | Formula)[]} Pattern Matches where all its terms do. */
/** @typedef {Pattern[]} Condition Holds where any of its patterns matches. */
/** @typedef {{switch: number, times: number}} Move Presses of one switch in a row, negative for backwards. */

/**
 * @typedef {object} Clock
 * @property {string} name
 * @property {number} modulus
 * @property {string[] | null} faces
 * @property {number} row
 * @property {number} column
 * @property {"wrap" | "block" | "clamp"} overflow
 * @property {ClockPicture} picture
 */

/**
 * @typedef {object} ClockPicture
 * @property {number} x The centre, in cells.
 * @property {number} y
 * @property {number} [width] Absent for one cell.
 * @property {number} [height]
 * @property {"lamp" | "tile" | "peg" | "dial" | "gauge" | "slider" | "jug" | "disc"} look
 * @property {string} [place] Its row and column, where its name is a number that the picture doesn't show.
 * @property {number} [lit] The position in which a lamp shines.
 * @property {string[]} [colours] A tile's colour in each position.
 * @property {number} [blank] The position in which the place of a tile or a peg is empty.
 * @property {number} [rank] A disc lies above those of a higher rank.
 * @property {string} [colour] A disc's.
 */

/**
 * @typedef {object} Part What a switch does by itself, or one entry of its `also`.
 * @property {Condition | null} if
 * @property {number[][]} cycle
 * @property {{clock: number, position: number}[]} set
 * @property {number[]} clocks
 * @property {number[]} steps
 * @property {Computed[]} [computed] Further effects.
 */

/**
 * @typedef {{cycle: Formula}
 *   | {set: Formula}
 *   | {clock: number, face: Formula}
 *   | {clocks: Formula, step: Formula | null}} Computed
 */

/**
 * @typedef {object} Formulas Those of a puzzle's rules or of a level's target, and what they see beside the clocks.
 * @property {number} first_id
 * @property {number} rows
 * @property {number} columns
 * @property {boolean} wraps
 * @property {"listed" | "cells" | "numbers"} names
 * @property {["int" | "text", string][][]} faces One list for all clocks, or one each, or none.
 * @property {number[][] | null} neighbours In a graph.
 * @property {{text: string, tree: Tree, is_constant: boolean}[]} sources
 */

/** @typedef {{clocks: Clock[], formulas?: Formulas}} Scope What a formula is worked out in. */

/** @typedef {{switches: number[], min: number, max: number | null}} Quota A table's `uses`. Its switches are in a row. */

/**
 * @typedef {object} Terms How a switch may be pressed.
 * @property {string} name
 * @property {string} [description] How to work it on the real thing.
 * @property {"forward" | "both" | "any"} turn
 * @property {bigint} cost
 * @property {bigint | null} max_presses
 * @property {number | null} period
 * @property {number | null} home The clock that it sits on.
 * @property {Part[]} also
 */

/** @typedef {Part & Terms} Switch */

/**
 * @typedef {object} Level It has `target` or `targets`. Without `status`, its solution is withheld.
 * @property {string} name
 * @property {string | null} description
 * @property {Positions} start
 * @property {(number | null)[] | "same"} [target]
 * @property {Condition} [targets]
 * @property {Formulas} [formulas]
 * @property {string} goal The target as a sentence.
 * @property {"solved" | "unsolvable" | "stopped"} [status]
 * @property {bigint | null} [cost]
 * @property {{switch: string, times: number}[] | null} [sequence]
 * @property {string | null} [remark] Why no least cost is known.
 */

/**
 * @typedef {object} Picture Lengths are in cells.
 * @property {number} width
 * @property {number} height
 * @property {"square" | "hexagonal" | "loose"} tiling
 * @property {number} name_lines The room for a name under each clock.
 * @property {{text: string, x: number, y: number}[]} labels Of rows, columns, sliders and pegs.
 * @property {[number, number][]} edges Of a graph.
 * @property {{text: string, x: number, y: number, width: number, height: number}[]} captions Panels behind clocks.
 * @property {Point[]} pegs The foot of each peg that discs lie on.
 * @property {boolean} wraps Whether the edges of the board join up.
 * @property {boolean} folds Whether the places mean nothing, so that a narrow screen may take shorter rows.
 */

/**
 * @typedef {object} Puzzle
 * @property {string} name
 * @property {string | null} description
 * @property {boolean} ordered Whether the order of presses matters.
 * @property {Clock[]} clocks
 * @property {Switch[]} switches
 * @property {Condition} avoid
 * @property {Quota[]} uses
 * @property {Formulas} [formulas]
 * @property {[string, string]} [directions] What forwards and backwards are called.
 * @property {Picture} picture
 * @property {Level[]} levels
 */

/** The fields that can pass 2^53. */
const LARGE_KEYS = ["cost", "max_presses", "worst_case"];
/** Inside a string a quote is escaped, so this finds only keys. */
const LARGE_FIELD = new RegExp(`"(${LARGE_KEYS.join("|")})":(\\d+)`, "g");

/**
 * A reviver would do the same, but takes several times as long on a large board.
 * @param {any} value
 */
function restoreLarge(value) {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) {
    value.forEach(restoreLarge);
    return value;
  }
  for (const key in value) {
    if (LARGE_KEYS.includes(key) && value[key] !== null) value[key] = BigInt(value[key]);
    else restoreLarge(value[key]);
  }
  return value;
}

/**
 * Like `JSON.parse`, but costs and caps become exact big integers.
 * @param {string} json
 * @returns {unknown}
 */
export function parseExactly(json) {
  return restoreLarge(JSON.parse(json.replace(LARGE_FIELD, '"$1":"$2"')));
}

/**
 * The best known solution of a level.
 * @param {Puzzle} puzzle
 * @param {Level} level
 * @returns {Move[] | null}
 */
export function solutionOf(puzzle, level) {
  const indices = new Map(puzzle.switches.map(({ name }, index) => [name, index]));
  return level.sequence?.map((run) => ({ switch: indices.get(run.switch) ?? 0, times: run.times })) ?? null;
}

/**
 * The cost of a level's solution, if it is proved to be the least.
 * @param {Level} level
 */
export function leastCost(level) {
  return level.status === "solved" ? (level.cost ?? null) : null;
}

/**
 * Equal for two levels that ask the same, as a file's start and one of its cases often do.
 * @param {Level} level
 */
export function taskOf({ start, goal, target }) {
  return JSON.stringify([start, goal, target]);
}
