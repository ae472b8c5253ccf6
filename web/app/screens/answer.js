// Solves the board, and shows the answer on it.

import { Board } from "../../play/board.js";
import { button, element, fill } from "../../play/dom.js";
import { solutionOf } from "../../play/puzzle.js";
import { knownOf, storeBest } from "../answers.js";
import { hint } from "../frame.js";
import { Job, describeProgress } from "../job.js";
import { ask, messageOf } from "../solver.js";
import { slipFinder, switchChecks } from "./doubts.js";
import { Walkthrough } from "./walkthrough.js";

/** @import { Child } from "../../play/dom.js" */
/** @import { Known } from "../answers.js" */
/** @import { PuzzleVisit } from "../visit.js" */
/** @import { Solved } from "../solver.js" */

/** Runs of presses. A longer list would bury what follows it, so it comes last. */
const SHORT_LIST = 10;

/**
 * The reasoning, which is worked out only when it is asked for.
 * @param {PuzzleVisit} visit
 */
function reasoning({ question, signal }) {
  const body = element("div", { class: "stack reasons" });
  const details = element(
    "details",
    { id: "why", class: "aside" },
    element("summary", {}, "Why is this the answer?"),
    body,
  );
  details.addEventListener("toggle", async () => {
    if (!details.open || body.querySelector(".reason, .job")) return;
    const job = new Job("Reasoning", signal);
    fill(body, job.element);
    try {
      const paragraphs = (await ask("explain", { question }, job.signal)).map(({ text, items }) => {
        const list = items.length > 0 && element("ul", {}, ...items.map((item) => element("li", {}, item)));
        return element("div", { class: "reason" }, element("p", {}, text), list);
      });
      fill(body, ...paragraphs);
    } catch (error) {
      fill(body, element("p", {}, job.signal.aborted ? "Cancelled." : messageOf(error)));
    }
  });
  return details;
}

/**
 * @param {string} id
 * @param {string} summary
 * @param {Child} content
 */
function folded(id, summary, content) {
  return content && element("details", { id, class: "aside" }, element("summary", {}, summary), content);
}

class Answer {
  #visit;
  #known;
  #board;
  #verdict = element("p", { id: "verdict", class: "verdict", role: "status" });
  #panel = element("div", { class: "panel" }, this.#verdict);

  /** @param {PuzzleVisit} visit */
  constructor(visit) {
    this.#visit = visit;
    this.#known = knownOf(visit.question);
    this.#board = new Board(visit.puzzle);
    this.#board.showTarget(visit.level);
    this.#board.show(visit.level.start);
    this.element = element("div", { class: "screen" }, this.#board.element, this.#panel);
    const { solved, cancelled, searchesOn } = this.#known;
    this.#known.searchesOn = false;
    if (cancelled) this.#showCancelled(cancelled);
    else if (solved && !searchesOn) this.#showAnswer(solved);
    else this.#solve();
  }

  /** @param {number} [milliseconds] */
  async #solve(milliseconds) {
    const { question, signal } = this.#visit;
    const known = this.#known;
    const job = new Job("Solving", signal);
    this.#present(["", ""], "plain", [job.element]);
    try {
      const found = await ask("solve", { question, milliseconds }, job.signal, job.report);
      // The only time limit is the one that stands in for Cancel.
      const solved = { ...found, rest: found.rest.replace("the time limit was reached", "cancelled") };
      const isUnproved = solved.level.status === "stopped";
      if (!known.solved || !isUnproved || this.#beatsKnown(solved.level.cost ?? null)) known.solved = solved;
      if (isUnproved && known.solved.level.sequence) storeBest(question, known.solved);
      known.cancelled = undefined;
      this.#showAnswer(known.solved);
      // A limit that left nothing needn't be final.
      if (isUnproved && !known.solved.level.sequence) known.solved = undefined;
    } catch (error) {
      if (!job.signal.aborted) return this.#explainEnd(["No answer", "."], [messageOf(error)], [this.#backToBoard()]);
      if (known.solved && !this.#beatsKnown(job.progress?.best ?? null)) {
        if (!signal.aborted) this.#showAnswer(known.solved);
      } else if (!signal.aborted) {
        if (milliseconds === undefined || !known.cancelled)
          known.cancelled = { progress: job.progress, timeToBest: job.timeToBest };
        this.#showCancelled(known.cancelled);
      }
    }
  }

  /** @param {bigint | null} cost */
  #beatsKnown(cost) {
    return cost !== null && cost < (this.#known.solved?.level.cost ?? Infinity);
  }

  /**
   * @param {[string, string]} verdict Its first words, and the rest.
   * @param {"good" | "refused" | "plain"} tone
   * @param {Child[]} content
   */
  #present([headline, rest], tone, content) {
    const hadFocus = this.#panel.contains(document.activeElement);
    fill(this.#verdict, element("strong", { "data-tone": tone }, headline), rest);
    while (this.#verdict.nextSibling) this.#verdict.nextSibling.remove();
    this.#panel.append(...content.filter((child) => child instanceof Node));
    if (hadFocus) this.#panel.querySelector("button")?.focus();
  }

  /**
   * An end without presses to show.
   * @param {[string, string]} verdict
   * @param {Child[]} paragraphs
   * @param {Child[]} tools
   */
  #explainEnd(verdict, paragraphs, tools) {
    const content = paragraphs.map((text) => (typeof text === "string" ? element("p", {}, text) : text));
    this.#present(verdict, "refused", [
      element("div", { class: "scroller stack tall" }, ...content),
      element("div", { class: "toolbar" }, ...tools),
    ]);
  }

  #backToBoard() {
    return button("Check the board", () => this.#visit.go("board"), { class: "primary" });
  }

  /**
   * The worker took the solution with it. The search is the same each time, so a second run that is
   * given a little longer than the first one needed finds it again.
   * @param {NonNullable<Known["cancelled"]>} cancelled
   */
  #showCancelled({ progress, timeToBest }) {
    const recover = () => this.#solve(Math.ceil(1.5 * timeToBest) + 500);
    const again = button("Solve again", () => this.#solve());
    const best = button("Show the best so far", recover, { id: "best", class: "primary" });
    const onward = progress?.best == null ? this.#backToBoard() : best;
    this.#explainEnd(["Cancelled", "."], [describeProgress(progress)], [again, onward]);
  }

  /** @param {Solved} solved */
  #showAnswer({ level, verdict, rest }) {
    const moves = solutionOf(this.#visit.puzzle, level);
    if (level.status === "unsolvable") return this.#showUnsolvable(verdict, rest.replace(/^\. /, ""));
    if (!moves) return this.#explainEnd([verdict, "."], [messageOf(rest.replace(/^: /, ""))], [this.#backToBoard()]);

    const isProved = level.status === "solved";
    const walkthrough = new Walkthrough(this.#visit, this.#board, moves);
    // The walk-through has hold of the board and the keys, so the search gets a new screen.
    const searchOn = () => {
      this.#known.searchesOn = true;
      this.#visit.replace("answer");
    };
    const again = element("div", { class: "row" }, button("Search on for a proof", searchOn, { id: "search-on" }));
    const doubt = folded("doubt", "It didn't open the lock?", switchChecks(this.#visit));
    const asides = [doubt, isProved ? reasoning(this.#visit) : again];
    const parts = moves.length <= SHORT_LIST ? [walkthrough.list, ...asides] : [...asides, walkthrough.list];
    this.#present([verdict, rest], isProved ? "good" : "refused", [
      walkthrough.status,
      element("div", { class: "scroller stack tall" }, ...parts),
      walkthrough.toolbar,
    ]);
  }

  /**
   * @param {string} verdict
   * @param {string} proof
   */
  #showUnsolvable(verdict, proof) {
    const help = [
      slipFinder(this.#visit, this.#board),
      switchChecks(this.#visit),
      folded("proof", "The proof", hint(proof)),
    ];
    this.#explainEnd([verdict, " from this board."], help, [this.#backToBoard()]);
  }
}

/** @param {PuzzleVisit} visit */
export function answerScreen(visit) {
  return new Answer(visit).element;
}
