// Long work in the worker, with its progress in sight and a way to cancel it.

import { button, element, fill } from "../play/dom.js";

/** @import { Progress } from "./solver.js" */

/** Milliseconds between two updates of the time. */
const TICK = 250;

/**
 * The best cost and the bound so far.
 * @param {Progress | null} progress
 */
export function describeProgress(progress) {
  const best =
    progress?.best == null ? "No solution so far." : `Best cost so far: ${progress.best}, not proved cheapest.`;
  return progress?.bound ? `${best} None costs less than ${progress.bound}.` : best;
}

export class Job {
  /** @type {Progress | null} */
  progress = null;
  /** Milliseconds from the start until the best solution was first reported. */
  timeToBest = 0;
  #cancelling = new AbortController();
  #began = performance.now();
  #figures = element("p", { id: "progress" });
  #bar = element("progress", { "aria-label": "The bound, as a share of the best cost" });

  /**
   * @param {string} doing
   * @param {AbortSignal} leaving
   */
  constructor(doing, leaving) {
    const heading = element("strong", {}, `${doing}…`);
    const cancel = button("Cancel", () => this.#cancelling.abort(), { id: "cancel" });
    /** Aborted by Cancel, and when the screen is left. */
    this.signal = AbortSignal.any([leaving, this.#cancelling.signal]);
    this.element = element("div", { class: "job" }, heading, this.#bar, this.#figures, cancel);
    const timer = setInterval(() => {
      if (!this.element.isConnected) clearInterval(timer);
      const seconds = Math.floor((performance.now() - this.#began) / 1000);
      if (seconds > 0) fill(heading, `${doing}… ${seconds} s`);
    }, TICK);
  }

  /** @param {Progress} progress */
  report = ({ best, bound }) => {
    const earlier = this.progress ?? { best: null, bound: 0n };
    const isBetter = best !== null && (earlier.best === null || best < earlier.best);
    if (isBetter) this.timeToBest = performance.now() - this.#began;
    // Methods take turns, and one may know less than another has found.
    this.progress = { best: isBetter ? best : earlier.best, bound: bound > earlier.bound ? bound : earlier.bound };
    fill(this.#figures, describeProgress(this.progress));
    if (this.progress.best) this.#bar.value = Number(this.progress.bound) / Number(this.progress.best);
  };
}
