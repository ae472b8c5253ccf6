// Solves the board, and shows the answer on it.

import { Board } from "../../play/board.js";
import { button, element, fill } from "../../play/dom.js";
import { solutionOf } from "../../play/puzzle.js";
import { hint } from "../frame.js";
import { Job, describeProgress } from "../job.js";
import { ask, messageOf } from "../solver.js";
import { Walkthrough } from "./walkthrough.js";

/** @import { Child } from "../../play/dom.js" */
/** @import { PuzzleVisit } from "../main.js" */
/** @import { Solved } from "../solver.js" */

/**
 * The reasoning, which is worked out only when it is asked for.
 * @param {PuzzleVisit} visit
 */
function reasoning({ question, signal }) {
  const body = element("div", { class: "stack reasons" });
  const details = element("details", { id: "why" }, element("summary", {}, "Why is this the answer?"), body);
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

class Answer {
  #visit;
  #board;
  #verdict = element("p", { id: "verdict", class: "verdict", role: "status" });
  #panel = element("div", { class: "panel" }, this.#verdict);

  /** @param {PuzzleVisit} visit */
  constructor(visit) {
    this.#visit = visit;
    this.#board = new Board(visit.puzzle);
    this.#board.showTarget(visit.level);
    this.#board.show(visit.level.start);
    this.element = element("div", { class: "screen" }, this.#board.element, this.#panel);
    this.#solve();
  }

  /** @param {number} [milliseconds] */
  async #solve(milliseconds) {
    const { question, signal } = this.#visit;
    const job = new Job("Solving", signal);
    this.#present(["", ""], "plain", [job.element]);
    try {
      const solved = await ask("solve", { question, milliseconds }, job.signal, job.report);
      // The only time limit is the one that stands in for Cancel.
      this.#showAnswer({ ...solved, rest: solved.rest.replace("the time limit was reached", "cancelled") });
    } catch (error) {
      if (job.signal.aborted) this.#showCancelled(job);
      else this.#explainEnd(["No answer", "."], [messageOf(error)], [this.#backToBoard()]);
    }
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

  /** @param {number[]} suspects */
  #backToBoard(suspects = []) {
    const { go, question } = this.#visit;
    return button("Check the board", () => go({ view: "board", question, suspects }), { class: "primary" });
  }

  /**
   * The worker took the solution with it. The search is the same each time, so a second run that is
   * given a little longer than the first one needed finds it again.
   * @param {Job} job
   */
  #showCancelled({ progress, timeToBest }) {
    const recover = () => this.#solve(Math.ceil(1.5 * timeToBest) + 500);
    const again = button("Solve again", () => this.#solve());
    const best = button("Show the best so far", recover, { id: "best", class: "primary" });
    const onward = progress?.best == null ? this.#backToBoard() : best;
    this.#explainEnd(["Cancelled", "."], [describeProgress(progress)], [again, onward]);
  }

  /** @param {Solved} solved */
  #showAnswer({ level, verdict, rest, suspects }) {
    const moves = solutionOf(this.#visit.puzzle, level);
    if (level.status === "unsolvable") return this.#showUnsolvable(verdict, rest.replace(/^\. /, ""), suspects);
    if (!moves) return this.#explainEnd([verdict, "."], [messageOf(rest.replace(/^: /, ""))], [this.#backToBoard()]);

    const isProved = level.status === "solved";
    const walkthrough = new Walkthrough(this.#visit, this.#board, moves);
    const again = element(
      "div",
      { class: "row" },
      button("Search on for a proof", () => this.#visit.replace({ view: "answer", question: this.#visit.question })),
    );
    this.#present([verdict, rest], isProved ? "good" : "refused", [
      walkthrough.status,
      element("div", { class: "scroller stack tall" }, isProved ? reasoning(this.#visit) : again, walkthrough.list),
      walkthrough.toolbar,
    ]);
  }

  /**
   * @param {string} verdict
   * @param {string} reason
   * @param {number[]} suspects The clocks that the proof counts.
   */
  #showUnsolvable(verdict, reason, suspects) {
    // A mark on every clock would point at none.
    const marked = suspects.length < this.#visit.puzzle.clocks.length ? suspects : [];
    const advice =
      marked.length > 0
        ? "Was something copied wrongly? Check those marked “?” first, then the target and what each switch does."
        : "Was something copied wrongly? Check each dial or cell, the target, and what each switch does.";
    this.#board.mark(marked.map((clock) => [clock, "effect", "?"]));
    const why = hint(reason);
    this.#explainEnd([verdict, " from this board."], [advice, why], [this.#backToBoard(marked)]);
  }
}

/** @param {PuzzleVisit} visit */
export function answerScreen(visit) {
  return new Answer(visit).element;
}
