// Which moves a tap or a drag on the board can mean. It all follows from what the switches do.

import { agreement, magnitude, motionOf } from "./motion.js";
import { piecesOf } from "./pieces.js";
import { clocksInReach, onlySteps, play } from "./rules.js";

/** @import { Motion } from "./motion.js" */
/** @import { Move, Point, Puzzle, Switch } from "./puzzle.js" */
/** @import { Moment } from "./rules.js" */

/** More switches than this are a wall of buttons, so they are found by the clocks that they turn. */
const MAX_BUTTONS = 16;
/** So few switches keep their buttons in sight, even if they can be played on the board. */
const FEW_BUTTONS = 6;
/** A drag fits a way that is within 40 degrees of it. */
const LEAST_AGREEMENT = 0.76;

/**
 * Whether each clock has a switch of the same number that turns it, as where rings or plates drag others along.
 * @param {Puzzle} puzzle
 */
function arePairedOff({ clocks, switches, picture }) {
  /** @type {(pressed: Switch, index: number) => boolean} */
  const turnsItsClock = (pressed, index) =>
    pressed.home === null &&
    onlySteps(pressed) &&
    pressed.clocks.includes(index) &&
    (/^\d+$/.test(pressed.name) || pressed.name === clocks[index].name || pressed.clocks.length === 1);
  return picture.tiling === "loose" && clocks.length === switches.length && switches.every(turnsItsClock);
}

export class Gestures {
  #puzzle;
  /** @type {Map<number, number>} The switch that a tap on a clock presses, whatever the board shows. */
  #own = new Map();
  /** @type {Map<number, number[]>} The other switches that are found through a clock. */
  #near = new Map();
  /** @type {number[]} Those that may be found through any. */
  #roaming = [];
  /** @type {Set<number>} The switches that need no button, other than those that sit on the board. */
  #found = new Set();

  /** @param {Puzzle} puzzle */
  constructor(puzzle) {
    const { clocks, switches } = puzzle;
    this.#puzzle = puzzle;
    const isPairedOff = arePairedOff(puzzle);
    /** @type {number[]} */
    const loose = [];
    for (const [index, { home }] of switches.entries()) {
      if (home !== null || isPairedOff) this.#own.set(home ?? index, index);
      else loose.push(index);
      if (isPairedOff) this.#found.add(index);
    }
    const stepping = loose.filter((index) => onlySteps(switches[index]) && switches[index].clocks.length > 0);
    this.pieces = piecesOf(puzzle, stepping);
    if (this.pieces.length > 0) for (const index of stepping) this.#found.add(index);

    const hasSliders = clocks.some(({ picture }) => picture.look === "slider");
    for (const index of loose.filter((index) => !this.#found.has(index))) {
      const reach = clocksInReach(switches[index]);
      if (onlySteps(switches[index]) && reach?.size !== 1 && !hasSliders && loose.length <= MAX_BUTTONS) continue;
      this.#found.add(index);
      if (!reach) this.#roaming.push(index);
      for (const clock of reach ?? []) {
        if (!this.#near.get(clock)?.push(index)) this.#near.set(clock, [index]);
      }
    }
    /** Whether anything travels, so that a drag can mean a move. */
    this.hasTravel = hasSliders || loose.some((index) => !onlySteps(switches[index]));
  }

  /**
   * Whether a switch needs no button in sight.
   * @param {number} index
   */
  isTucked(index) {
    return this.#found.has(index) && (this.#found.size > FEW_BUTTONS || this.pieces.length > 0);
  }

  /** @param {number} clock */
  answersTo(clock) {
    return this.#own.has(clock) || this.#near.has(clock) || this.#roaming.length + this.pieces.length > 0;
  }

  /** @param {number} clock */
  ownSwitch(clock) {
    return this.#own.get(clock);
  }

  /**
   * The switches that may change a clock, pieces aside. A slider answers only to its own, if it has one.
   * @param {number} clock
   */
  switchesAt(clock) {
    const own = this.#own.get(clock);
    if (own !== undefined && this.#puzzle.clocks[clock].picture.look === "slider") return [own];
    return [...(this.#near.get(clock) ?? []), ...this.#roaming];
  }

  /**
   * The moves that are allowed and that change a clock. What travels is tried both ways, and the rest as `times` says.
   * @param {Moment} moment
   * @param {number} clock
   * @param {number} times
   */
  #motionsAt(moment, clock, times) {
    const puzzle = this.#puzzle;
    const isSlider = puzzle.clocks[clock].picture.look === "slider";
    return this.switchesAt(clock).flatMap((index) => {
      const { turn, cycle, computed } = puzzle.switches[index];
      const goesBothWays =
        turn !== "forward" && (isSlider || cycle.length > 0 || computed?.some((by) => "cycle" in by));
      const motions = (goesBothWays ? [times, -times] : [times]).flatMap((times) => {
        const move = { switch: index, times };
        const motion = "rule" in play(puzzle, moment, move) ? null : motionOf(puzzle, moment.positions, move);
        return motion?.touched.includes(clock) ? [motion] : [];
      });
      // A swap is the same either way.
      const isSwap =
        cycle.every(({ length }) => length === 2) && String(motions[0]?.after) === String(motions[1]?.after);
      return isSwap ? motions.slice(0, 1) : motions;
    });
  }

  /**
   * A tap means what leaves the clock or turns it. On a place that nothing can leave, it means what arrives there.
   * @param {Moment} moment
   * @param {number} clock
   * @param {number} times
   */
  ofTap(moment, clock, times) {
    const motions = this.#motionsAt(moment, clock, times);
    const leaving = motions.filter(({ flows }) => flows.length === 0 || flows.some(({ from }) => from === clock));
    return leaving.length > 0 ? leaving : motions.filter(({ flows }) => flows.some(({ to }) => to === clock));
  }

  /**
   * The moves that take what is on a clock nearest to where it was dragged. A row goes as far as the drag does.
   * @param {Moment} moment
   * @param {number} clock
   * @param {Point} dragged
   * @returns {Motion[]}
   */
  ofDrag(moment, clock, dragged) {
    // A disc may be dropped on its peg from any height.
    const isDisc = this.#puzzle.clocks[clock].picture.look === "disc";
    const drag = isDisc ? { x: dragged.x, y: 0 } : dragged;
    const fits = this.#motionsAt(moment, clock, 1).flatMap((motion) => {
      const flow = motion.flows.find(({ from }) => from === clock);
      if (!flow || !(agreement(flow.way, drag) > LEAST_AGREEMENT)) return [];
      const onward = motion.flows.find(({ from }) => from === flow.to);
      const runsOn = onward && agreement(onward.way, flow.way) > 0.99 && !isDisc;
      const count = runsOn ? Math.max(1, Math.round(magnitude(drag) / magnitude(flow.way))) : 1;
      const miss = magnitude({ x: drag.x - count * flow.way.x, y: drag.y - count * flow.way.y });
      /** @type {Move} */
      const move = { ...motion.move, times: count * motion.move.times };
      return [{ motion: "rule" in play(this.#puzzle, moment, move) ? motion : { ...motion, move }, miss }];
    });
    const least = Math.min(...fits.map(({ miss }) => miss));
    return fits.filter(({ miss }) => miss < least + 0.01).map(({ motion }) => motion);
  }
}
