// Runs the solver off the page's thread. The first message is its module, and each later one a request.

import { initSync, respond } from "../generated/solver.js";

/**
 * @typedef {{reply: string} | {findings: string} | {progress: {best: bigint | null, bound: bigint}} | {crash: string}} Report
 */

/** @param {Report} report */
const send = (report) => postMessage(report);

/** @type {string | null} */
let panic = null;

Object.assign(globalThis, {
  /** @type {(best: bigint | undefined, bound: bigint) => void} */
  reportProgress: (best, bound) => send({ progress: { best: best ?? null, bound } }),
  /** @param {string} message */
  reportPanic: (message) => (panic = message),
});

/** @param {unknown} error */
function describeCrash(error) {
  if (panic !== null) return `The solver met a bug. Please report this, with the link to this page: ${panic}`;
  // Rust traps without a panic when an allocation fails.
  if (error instanceof WebAssembly.RuntimeError || error instanceof RangeError) {
    return "The solver ran out of memory. The command-line tool can use more than a browser gives.";
  }
  return `The solver couldn't run in this browser: ${error}`;
}

addEventListener("message", (/** @type {MessageEvent<BufferSource | string>} */ { data }) => {
  try {
    if (typeof data === "string") send({ reply: respond(data) });
    else initSync({ module: data });
  } catch (error) {
    send(typeof error === "string" ? { findings: error } : { crash: describeCrash(error) });
  }
});
