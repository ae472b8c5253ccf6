// The address follows what is shown. Nothing is read back from it while the page is open, so it may lag.

/** Milliseconds between two writes. WebKit throws past 100 of them in 10 seconds, or in some versions 30. */
const PAUSE = 400;
const LAST_STATE = "clocksolve last entry";

/** @typedef {{state: unknown, link: string}} Entry */

/** @param {(session: Storage) => void} work */
function withSession(work) {
  try {
    work(sessionStorage);
  } catch {
    // Storage is full or switched off, and the address has to do.
  }
}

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
    addEventListener("pagehide", () =>
      withSession((session) => session.setItem(LAST_STATE, JSON.stringify(entry().state))),
    );
  }

  /** Call it at first. WebKit reloads the address as it lagged, and drops the state that was written on leaving. */
  recover() {
    const [visit] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
    if (history.state !== null || visit?.type !== "reload") return;
    withSession((session) => history.replaceState(JSON.parse(session.getItem(LAST_STATE) ?? "null"), ""));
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
