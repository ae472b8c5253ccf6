// Asks the library, which runs in a worker. `solver/src/lib.rs` declares the same requests.

/* global WORKER_SOURCE */

import { XzReadableStream } from "xz-decompress";
import { parseExactly } from "../play/puzzle.js";

/** @import { Level, Move, Positions, Puzzle } from "../play/puzzle.js" */
/** @import { Report } from "./worker.js" */

/** @typedef {(number | null)[] | "same"} Target */

/**
 * @typedef {object} Question A puzzle file, and what was tapped in on top of it.
 * @property {string} toml
 * @property {number} [level]
 * @property {Positions} [start]
 * @property {Target} [target]
 * @property {[number, number][]} [spent] Switches, and the presses taken from their caps and quotas.
 */

/**
 * @typedef {object} Finding
 * @property {"error" | "warning" | "note"} severity
 * @property {string} code
 * @property {string} message
 * @property {string | null} help
 * @property {number | null} line
 * @property {[number, number] | null} span
 */

/**
 * @typedef {object} Facts As `analyze --format json` prints them.
 * @property {string} states
 * @property {string | null} solvable_states
 * @property {boolean | null} always_solvable
 * @property {string | null} quiet_patterns
 * @property {number} parts
 * @property {bigint | null} worst_case
 * @property {string[] | null} histogram
 */

/** @typedef {{puzzle: Puzzle, level: Level, has_start: boolean}} Opened */
/** @typedef {{level: Level, verdict: string, rest: string}} Solved */
/** @typedef {{changes: [clock: number, position: number][], is_complete: boolean}} Mends Each makes it solvable. */
/** @typedef {{facts: Facts, dead_ends: DeadEnds, hardest: Positions | null, stop: string | null}} Analysed */
/** @typedef {{start: Positions, moves: Move[], state: Positions}} DeadEnd With the way into it. */
/** @typedef {{states: string, count: string, nearest: DeadEnd | null} | "reversible" | null} DeadEnds Null if unknown. */
/** @typedef {{best: bigint | null, bound: bigint}} Progress */

/**
 * @typedef {object} Exchanges Each request's fields, and its reply.
 * @property {[{}, {name: string, toml: string, puzzle: Puzzle}[]]} catalogue
 * @property {[{question: Question}, Opened]} open
 * @property {[{question: Question, milliseconds?: number}, Solved]} solve
 * @property {[{question: Question, milliseconds: number}, Mends]} mend
 * @property {[{question: Question}, {text: string, items: string[]}[]]} explain
 * @property {[{question: Question, is_full: boolean}, Analysed]} analyze
 * @property {[{question: Question}, Finding[]]} lint
 * @property {[{question: Question}, Finding[]]} check
 * @property {[{question: Question}, string]} save
 */

/** The library found fault with a puzzle. */
export class Rejection extends Error {
  /** @param {Finding[]} findings */
  constructor(findings) {
    super(findings.map(({ message, help }) => (help ? `${message}; ${help}` : message)).join(". "));
    this.findings = findings;
  }
}

/** @param {string} id Of an element that holds them in Base64. */
function embeddedBytes(id) {
  const text = atob(document.getElementById(id)?.textContent ?? "");
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

/** xz makes the solver so much smaller than gzip that it pays for its own decoder. */
async function unpackModule() {
  const unpacked = new XzReadableStream(new Blob([embeddedBytes("solver")]).stream());
  return new Uint8Array(await new Response(unpacked).arrayBuffer());
}

/** @type {{module: Promise<Uint8Array>, script: string} | undefined} */
let parts;
/** @type {Worker | null} */
let running = null;
/** @type {Promise<unknown>} Requests take turns. */
let queue = Promise.resolve();

async function startWorker() {
  parts ??= {
    module: unpackModule(),
    script: URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" })),
  };
  const worker = new Worker(parts.script);
  worker.postMessage(await parts.module);
  return worker;
}

/**
 * @param {string} request
 * @param {AbortSignal} signal
 * @param {(progress: Progress) => void} onProgress
 * @returns {Promise<string>}
 */
async function exchange(request, signal, onProgress) {
  const worker = (running ??= await startWorker());
  signal.throwIfAborted();
  const finished = new AbortController();
  const untilFinished = { signal: finished.signal };
  /** @type {Promise<string>} */
  const reply = new Promise((resolve, reject) => {
    // A busy worker reads no message, so the only way to stop it is to end it.
    const end = (/** @type {unknown} */ reason) => {
      worker.terminate();
      running = null;
      reject(reason);
    };
    const listen = (/** @type {MessageEvent<Report>} */ { data }) => {
      if ("progress" in data) onProgress(data.progress);
      else if ("reply" in data) resolve(data.reply);
      else if ("findings" in data) reject(new Rejection(JSON.parse(data.findings)));
      else end(new Error(data.crash));
    };
    worker.addEventListener("message", listen, untilFinished);
    worker.addEventListener("error", () => end(new Error("The solver couldn't run in this browser.")), untilFinished);
    signal.addEventListener("abort", () => end(signal.reason), untilFinished);
    worker.postMessage(request);
  });
  return reply.finally(() => finished.abort());
}

/**
 * @template {keyof Exchanges} Name
 * @param {Name} name
 * @param {Exchanges[Name][0]} fields
 * @param {AbortSignal} signal Cancels it.
 * @param {(progress: Progress) => void} onProgress
 * @returns {Promise<Exchanges[Name][1]>}
 */
export async function ask(name, fields, signal, onProgress = () => {}) {
  const reply = queue.then(() => exchange(JSON.stringify({ ask: name, ...fields }), signal, onProgress));
  queue = reply.catch(() => {});
  return /** @type {Exchanges[Name][1]} */ (parseExactly(await reply));
}

/**
 * What to tell the user about an error.
 * @param {unknown} error
 */
export function messageOf(error) {
  const message = error instanceof Error ? error.message : String(error);
  return message.charAt(0).toUpperCase() + message.slice(1) + (/[.?]$/.test(message) ? "" : ".");
}
