// Storage follows the projects. No tab writes over what another made: where two go on from one, there are then two.
//
// Local storage holds each project for Home. Session storage holds this tab's own, which is what a reload shows.

import { Project } from "./project.js";

/** @import { History, Step } from "./project.js" */
/** @import { Work } from "./work.js" */

/**
 * @typedef {object} Label
 * @property {string} key Its place in local storage.
 * @property {string} stamp New with each write, so that a tab can tell whether the last one was its own.
 * @property {number} time Of the last change.
 * @property {string | null} origin The bundled puzzle that it began as.
 */

/** @typedef {History & Label} Stored */
/** @typedef {{id: string, key: string, time: number}} Ticket By which an entry of the browser's history finds its project. */
/** @typedef {"localStorage" | "sessionStorage"} Area */

const PREFIX = "clocksolve work ";
/** Characters of steps that are stored, in each direction. A browser gives about five million in all. */
const HISTORY_SIZE = 150_000;

const randomName = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

/**
 * @param {Area} area
 * @param {string} key
 * @returns {Stored | null}
 */
function read(area, key) {
  try {
    const stored = JSON.parse(window[area].getItem(PREFIX + key) ?? "null");
    const isWhole = stored.work.games && Array.isArray(stored.past) && Array.isArray(stored.future);
    return isWhole && ["file", "board", "lock"].includes(stored.work.kind) ? stored : null;
  } catch {
    return null;
  }
}

/**
 * @param {Area} area
 * @param {string} key
 * @param {Stored | null} stored Null removes it.
 * @returns {boolean} Whether the browser allowed it.
 */
function write(area, key, stored) {
  try {
    if (stored) window[area].setItem(PREFIX + key, JSON.stringify(stored));
    else window[area].removeItem(PREFIX + key);
    return true;
  } catch {
    return false;
  }
}

function storedKeys() {
  try {
    return Object.keys(localStorage).flatMap((key) => (key.startsWith(PREFIX) ? [key.slice(PREFIX.length)] : []));
  } catch {
    return [];
  }
}

/**
 * The nearest steps, as many as there is room for.
 * @param {Step[]} steps
 */
function nearest(steps) {
  let size = 0;
  return steps.slice(steps.findLastIndex((step) => (size += JSON.stringify(step).length) > HISTORY_SIZE) + 1);
}

export class Shelf {
  /** @type {Map<Project, Label & {id: string}>} Those that this page has opened. */
  #open = new Map();
  /** @type {Map<string, Stored>} What the browser refused to store, by key. */
  #refused = new Map();
  #warn;

  /** @param {(trouble: "refused" | "forked") => void} warn */
  constructor(warn) {
    this.#warn = warn;
  }

  /**
   * A new project. It is stored from its first change on.
   * @param {Work} work
   * @param {string | null} origin
   */
  begin(work, origin = null) {
    return this.#follow({ work, past: [], future: [], key: randomName(), stamp: "", time: 0, origin });
  }

  /** @returns {Stored[]} The latest first. */
  list() {
    const keys = new Set([...storedKeys(), ...this.#refused.keys()]);
    const all = [...keys].flatMap((key) => this.#latest(key) ?? []);
    return all.sort((ours, theirs) => theirs.time - ours.time);
  }

  /** @param {string} key */
  #latest(key) {
    return this.#refused.get(key) ?? read("localStorage", key);
  }

  /** @param {Stored} listed Another tab may have gone on with it since. */
  open(listed) {
    const stored = this.#latest(listed.key) ?? listed;
    const [known] = [...this.#open].find(([, { key, stamp }]) => key === stored.key && stamp === stored.stamp) ?? [];
    if (known) return known;
    const id = randomName();
    write("sessionStorage", id, stored);
    return this.#follow(stored, id);
  }

  /**
   * @param {Project} project
   * @returns {Ticket}
   */
  ticketOf(project) {
    const { id, key, time } = this.#labelOf(project);
    return { id, key, time };
  }

  /**
   * @param {Ticket} ticket
   * @param {Work} work Serves where nothing was stored, or only an older version.
   */
  find({ id, key, time }, work) {
    const [known] = [...this.#open].find(([, label]) => label.id === id) ?? [];
    if (known) return known;
    const stored = read("sessionStorage", id) ?? read("localStorage", key);
    if (stored && stored.time >= time) return this.#follow(stored, id);
    return this.#follow({ key, stamp: "", origin: null, ...stored, work, past: [], future: [], time }, id);
  }

  /**
   * @param {Stored} listed
   * @returns {() => void} Puts back what was removed, unless another tab has stored it again.
   */
  remove(listed) {
    const { key } = listed;
    const removed = this.#latest(key) ?? listed;
    this.#refused.delete(key);
    write("localStorage", key, null);
    return () => {
      if (!this.#latest(key) && !this.#put(removed)) this.#warn("refused");
    };
  }

  /**
   * @param {Stored} stored
   * @returns {boolean} Whether the browser took it.
   */
  #put(stored) {
    const { key } = stored;
    const isKept = write("localStorage", key, stored) || this.#squeezeIn(stored);
    if (isKept) this.#refused.delete(key);
    else this.#refused.set(key, stored);
    return isKept;
  }

  /**
   * Where storage is full, histories make room for works, the oldest first.
   * @param {Stored} stored
   */
  #squeezeIn(stored) {
    const others = this.list().filter(({ key }) => key !== stored.key && !this.#refused.has(key));
    for (const other of others.reverse()) {
      if (other.past.length + other.future.length === 0) continue;
      write("localStorage", other.key, { ...other, past: [], future: [] });
      if (write("localStorage", stored.key, stored)) return true;
    }
    return write("localStorage", stored.key, { ...stored, past: [], future: [] });
  }

  /**
   * @param {Project} project
   * @returns {boolean} Whether the browser took it.
   */
  keep(project) {
    const label = this.#labelOf(project);
    const last = this.#latest(label.key);
    const isTaken = last !== null && last.stamp !== label.stamp;
    Object.assign(label, { key: isTaken ? randomName() : label.key, stamp: randomName(), time: Date.now() });

    const { id, ...rest } = label;
    const { work, past, future } = project.history;
    const stored = { ...rest, work, past: nearest(past), future: nearest(future) };
    // An older copy would be taken for the present one.
    if (!write("sessionStorage", id, stored)) write("sessionStorage", id, null);
    const isKept = this.#put(stored);
    if (!isKept) this.#warn("refused");
    else if (isTaken) this.#warn("forked");
    return isKept;
  }

  /** @param {Project} project */
  #labelOf(project) {
    return /** @type {Label & {id: string}} */ (this.#open.get(project));
  }

  /** @param {Stored} stored */
  #follow({ key, stamp, time, origin, ...history }, id = randomName()) {
    const project = new Project(history);
    this.#open.set(project, { id, key, stamp, time, origin });
    project.watch(() => this.keep(project));
    return project;
  }
}
