// All starts at once: how many can be solved, the worst case, and the histogram of costs.

import { Board } from "../../play/board.js";
import { button, element, fill, styled } from "../../play/dom.js";
import { opening, play } from "../../play/rules.js";
import { counted, describeMove, phraseOf } from "../../play/words.js";
import { hint, sheet } from "../frame.js";
import { Job } from "../job.js";
import { ask, messageOf } from "../solver.js";

/** @import { Move, Positions, Puzzle } from "../../play/puzzle.js" */
/** @import { PuzzleVisit } from "../visit.js" */
/** @import { Analysed, DeadEnds, Facts } from "../solver.js" */

const LONGEST_NUMBER = 15;
/** A longer figure is set smaller, so that it needn't be broken. */
const LONGEST_LARGE = 10;
const MAX_AXIS_LABELS = 10;
const MAX_MOVES_TOLD = 30;
const UNKNOWN = "not determined";
const TERMS = {
  quiet: "A quiet pattern is a set of presses that changes nothing.",
  deadEnd: "A dead end is a board that play can lead to, but from which the target can't be reached.",
  parts: "Independent parts can be solved one after another.",
};

/**
 * `8,388,608`, or for a long number `1.27 × 10^30`.
 * @param {string | bigint | null} count
 */
function readable(count) {
  if (count === null) return UNKNOWN;
  const digits = String(count);
  if (digits.length <= LONGEST_NUMBER) return BigInt(digits).toLocaleString("en");
  return `about ${digits[0]}.${digits.slice(1, 3)} × 10^${digits.length - 1}`;
}

/** @param {DeadEnds} deadEnds */
function countDeadEnds(deadEnds) {
  if (deadEnds === null) return UNKNOWN;
  return deadEnds === "reversible" || deadEnds.count === "0" ? "none" : readable(deadEnds.count);
}

/**
 * @param {Facts} facts
 * @param {DeadEnds} deadEnds
 * @param {boolean} hasQuietPatterns
 */
function factList(facts, deadEnds, hasQuietPatterns) {
  const rows = [
    ["Worst case", readable(facts.worst_case)],
    ["Boards", readable(facts.states)],
    ["Solvable boards", facts.always_solvable ? "all" : readable(facts.solvable_states)],
    ...(hasQuietPatterns ? [["Quiet patterns", readable(facts.quiet_patterns)]] : []),
    ["Dead ends in reach", countDeadEnds(deadEnds)],
    ["Independent parts", String(facts.parts)],
  ];
  const cards = rows.map(([name, value]) =>
    element(
      "div",
      { class: "card" },
      element("dt", {}, name),
      element("dd", { class: value.length > LONGEST_LARGE && "long" }, value),
    ),
  );
  return element("dl", { class: "facts" }, ...cards);
}

/** @param {string[]} histogram */
function chart(histogram) {
  const counts = histogram.map(BigInt);
  const highest = counts.reduce((most, count) => (count > most ? count : most), 1n);
  const labelEvery = Math.ceil(counts.length / MAX_AXIS_LABELS);
  const columns = counts.map((count, cost) => {
    const label = cost % labelEvery === 0 && element("span", {}, String(cost));
    const column = element(
      "div",
      { class: count > 0n ? "some" : "", title: `Cost ${cost}: ${readable(count)}` },
      label,
    );
    return styled(column, { share: `${Number((count * 1000n) / highest) / 10}%` });
  });
  const summary = `The commonest least cost is ${counts.indexOf(highest)}, with ${readable(highest)} boards.`;
  const rows = counts.map((count, cost) =>
    element("tr", {}, element("th", { scope: "row" }, String(cost)), element("td", {}, readable(count))),
  );
  const heads = ["Least cost", "Boards"].map((text) => element("th", { scope: "col" }, text));
  return element(
    "section",
    { class: "card" },
    element("h2", {}, "Boards by their least cost"),
    element(
      "div",
      { id: "chart", class: "chart", role: "img", "aria-label": "A bar chart of the table below" },
      ...columns,
    ),
    hint(summary),
    element(
      "details",
      {},
      element("summary", {}, "As a table"),
      element("table", {}, element("tr", {}, ...heads), ...rows),
    ),
  );
}

/**
 * @param {PuzzleVisit} visit
 * @param {Positions} start
 */
function hardestStart({ puzzle, level, takeBoard }, start) {
  const board = new Board(puzzle);
  board.showTarget(level);
  board.show(start);
  const tools = [
    button("Play it", () => takeBoard(start, "taking a hardest board", "play")),
    button("Solve it", () => takeBoard(start, "taking a hardest board", "answer")),
  ];
  const toolbar = element("div", { class: "toolbar" }, ...tools);
  return element("section", { class: "card" }, element("h2", {}, "A hardest board"), board.element, toolbar);
}

/**
 * @param {Puzzle} puzzle
 * @param {Positions} start
 * @param {Move[]} moves
 */
function tellMoves(puzzle, start, moves) {
  let moment = opening(start);
  const told = moves.slice(0, MAX_MOVES_TOLD).map((move) => {
    const text = phraseOf(puzzle, moment.positions, move)?.what ?? describeMove(puzzle, move);
    const after = play(puzzle, moment, move);
    if (!("rule" in after)) moment = after;
    return text;
  });
  const untold = moves.length - told.length;
  return [...told, ...(untold > 0 ? [`and ${counted(untold, "more move")}`] : [])].join(", ");
}

/**
 * The nearest dead end, and the way into it.
 * @param {PuzzleVisit} visit
 * @param {DeadEnds} deadEnds
 */
function nearestDeadEnd({ puzzle, level, has_start }, deadEnds) {
  if (deadEnds === null || deadEnds === "reversible" || !deadEnds.nearest) return null;
  const { start, moves, state } = deadEnds.nearest;
  const origin = has_start ? "your board" : "the solvable boards";
  const share = `${readable(deadEnds.count)} of the ${readable(deadEnds.states)} boards that play can reach from ${origin} are dead ends.`;
  const way = moves.length > 0 ? `The nearest comes after: ${tellMoves(puzzle, start, moves)}.` : "It is one itself.";
  /** @type {(caption: string, positions: Positions) => HTMLElement} */
  const figure = (caption, positions) => {
    const board = new Board(puzzle);
    board.showTarget(level);
    board.show(positions);
    return element("figure", {}, element("figcaption", { class: "faint" }, caption), board.element);
  };
  const figures =
    moves.length > 0 && element("div", { class: "figures" }, figure("From", start), figure("Dead end", state));
  const text = element("p", {}, `${share} ${way}`);
  return element("section", { id: "dead-ends", class: "card" }, element("h2", {}, "Dead ends"), text, figures);
}

/** @param {PuzzleVisit} visit */
export function analysisScreen(visit) {
  const { puzzle, question, signal } = visit;
  const results = element("div", { class: "stack" });
  const activity = element("div", { class: "stack", "aria-live": "polite" });

  /** @param {Analysed} analysed */
  const show = ({ facts, hardest, dead_ends }) => {
    const figures = [facts.histogram && chart(facts.histogram), hardest && hardestStart(visit, hardest)];
    const hasQuietPatterns = !puzzle.ordered && puzzle.uses.length === 0;
    const terms = hint([hasQuietPatterns && TERMS.quiet, TERMS.deadEnd, TERMS.parts].filter(Boolean).join(" "));
    const pair = element("div", { class: "pair" }, ...figures);
    fill(results, factList(facts, dead_ends, hasQuietPatterns), terms, pair, nearestDeadEnd(visit, dead_ends));
  };

  /** @param {boolean} isFull */
  const analyse = async (isFull) => {
    const job = new Job("Analysing", signal);
    const offer = element(
      "div",
      { class: "row" },
      button("Work on without a time limit", () => analyse(true)),
    );
    job.element.ariaLive = "off";
    fill(activity, job.element);
    try {
      const analysed = await ask("analyze", { question, is_full: isFull }, job.signal);
      const isPartial = [analysed.facts.worst_case, analysed.facts.histogram, analysed.dead_ends].includes(null);
      show(analysed);
      if (isFull) fill(activity, analysed.stop && element("p", {}, `Stopped: ${analysed.stop}.`));
      else if (isPartial) fill(activity, element("p", {}, "A quick analysis can't tell everything here."), offer);
      else fill(activity);
    } catch (error) {
      fill(activity, element("p", {}, job.signal.aborted ? "Cancelled." : messageOf(error)), offer);
    }
  };

  analyse(false);
  return sheet([hint("Every board of this puzzle at once, for your present target."), results, activity]);
}
