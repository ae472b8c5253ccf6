// The address follows what is shown. Nothing is read back from it while the page is open, so it may lag.

/** Milliseconds between two writes. WebKit throws past 100 of them in 10 seconds, or in some versions 30. */
const PAUSE = 400;

/** @typedef {{state: unknown, link: string}} Entry */

export class Address {
  #entry;
  #isBehind = false;
  /** The browser refused a new entry, which is still owed. */
  #owesEntry = false;
  /** @type {number | null} */
  #timer = null;

  /** @param {() => Entry} entry For what is shown now. */
  constructor(entry) {
    this.#entry = entry;
    for (const event of ["pagehide", "blur"]) addEventListener(event, () => this.flush());
  }

  /** Brings the present entry up to date, at once or after a pause. */
  follow() {
    this.#isBehind = true;
    if (this.#timer === null) this.flush();
  }

  /** Makes a new entry. Flush first, while the old one is still shown. */
  push() {
    this.#isBehind = this.#owesEntry = true;
    this.flush();
  }

  /** The browser went to another entry, over which nothing of the last one may be written. */
  forget() {
    this.#isBehind = this.#owesEntry = false;
  }

  flush() {
    if (!this.#isBehind) return;
    const { state, link } = this.#entry();
    try {
      history[this.#owesEntry ? "pushState" : "replaceState"](state, "", link);
      this.forget();
    } catch {
      // It is tried again after the pause.
    }
    this.#timer ??= setTimeout(() => {
      this.#timer = null;
      this.flush();
    }, PAUSE);
  }
}
