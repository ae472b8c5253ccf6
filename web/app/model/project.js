// A work and its one history. Nothing else changes a work, and every change is a step that Undo takes back.

/** @import { Work } from "./work.js" */

/**
 * @typedef {object} Step
 * @property {string} what The change in a few words, to follow "Undone:".
 * @property {string} view Where it was made, and so where it can be seen.
 * @property {Record<string, unknown>} fields Those of the work that differ on the step's other side.
 */

/** @typedef {{work: Work, past: Step[], future: Step[]}} History The nearest step of each list is its last. */

const MAX_STEPS = 2000;
/** Milliseconds. Keys that follow one another sooner than this are one step. */
const BURST_PAUSE = 1000;

/**
 * The fields of `from` that `to` has otherwise. One that `from` lacks is null.
 * @param {Record<string, unknown>} from
 * @param {Record<string, unknown>} to
 */
function difference(from, to) {
  /** @param {string} key */
  const differs = (key) =>
    from[key] !== to[key] && JSON.stringify(from[key] ?? null) !== JSON.stringify(to[key] ?? null);
  const keys = Object.keys({ ...from, ...to }).filter(differs);
  return Object.fromEntries(keys.map((key) => [key, from[key] ?? null]));
}

export class Project {
  #work;
  #past;
  #future;
  #changes = new EventTarget();
  /** @type {{name: string, time: number} | null} */
  #burst = null;

  /** @param {{work: Work} & Partial<History>} history */
  constructor({ work, past = [], future = [] }) {
    this.#work = work;
    this.#past = [...past];
    this.#future = [...future];
  }

  get work() {
    return this.#work;
  }

  /** @returns {History} */
  get history() {
    return { work: this.#work, past: this.#past, future: this.#future };
  }

  get nextUndo() {
    return this.#past.at(-1);
  }

  get nextRedo() {
    return this.#future.at(-1);
  }

  /**
   * @param {() => void} listener Called after each change, Undo and Redo.
   * @param {AbortSignal} [signal]
   */
  watch(listener, signal) {
    this.#changes.addEventListener("change", listener, { signal });
  }

  /**
   * @param {Work} work
   * @param {string} what
   * @param {string} view
   * @param {string} [burst] Changes of this name that come in a quick row are one step.
   */
  change(work, what, view, burst) {
    const fields = difference(this.#work, work);
    if (Object.keys(fields).length === 0) return;
    const time = performance.now();
    const goesOn = this.#burst !== null && this.#burst.name === burst && time - this.#burst.time < BURST_PAUSE;
    const begun = goesOn ? this.#past.pop() : undefined;
    this.#burst = burst ? { name: burst, time } : null;
    this.#past = [...this.#past.slice(1 - MAX_STEPS), { what, view, fields: { ...fields, ...begun?.fields } }];
    this.#future = [];
    this.#arriveAt(work);
  }

  /**
   * Puts in how the present work came about, where that is known only now.
   * @param {Work[]} earlier The oldest first.
   * @param {string} what
   * @param {string} view
   */
  backdate(earlier, what, view) {
    for (const [index, work] of earlier.entries()) {
      this.#past.push({ what, view, fields: difference(work, earlier[index + 1] ?? this.#work) });
    }
  }

  undo() {
    this.#travel(this.#past, this.#future);
  }

  redo() {
    this.#travel(this.#future, this.#past);
  }

  /**
   * @param {Step[]} ahead
   * @param {Step[]} behind
   */
  #travel(ahead, behind) {
    const step = ahead.pop();
    if (!step) return;
    const work = { ...this.#work, ...step.fields };
    behind.push({ ...step, fields: difference(this.#work, work) });
    this.#burst = null;
    this.#arriveAt(work);
  }

  /** @param {Work} work */
  #arriveAt(work) {
    this.#work = work;
    this.#changes.dispatchEvent(new Event("change"));
  }
}
