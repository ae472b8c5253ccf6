// Prints the app's size, its time to be ready and to draw a large board, and its time to solve against the native
// binary on one thread. Run `web/build` first, with a release build of `clocksolve` on PATH.

import { readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { APP, LAPTOP, clocksolve, clocksolveJson, launch, linkTo } from "./tests/browser.js";
import { Random } from "./tests/random.js";

const RUNS = Number(process.env.RUNS ?? 5);
/** Milliseconds, after which a figure that hasn't come is an error. */
const PATIENCE = 300_000;

const board = (side, rules = "") => `modulus = 2\nstart = 1\n[grid]\nrows = ${side}\ncolumns = ${side}\n${rules}`;

function randomWiring(clocks, switches, modulus) {
  const random = new Random(1);
  const row = () => Array.from({ length: clocks }, () => random.below(modulus));
  const matrix = Array.from({ length: switches }, row);
  return `modulus = ${modulus}\nstart = ${JSON.stringify(row())}\nmatrix = ${JSON.stringify(matrix)}`;
}

/** A press turns two neighbouring cells. The start comes from random presses. */
function dominoes(side, modulus) {
  const random = new Random(1);
  const start = Array(side * side).fill(0);
  const switches = [];
  for (const cell of start.keys()) {
    if ((cell + 1) % side !== 0) switches.push([cell, cell + 1]);
    if (cell + side < start.length) switches.push([cell, cell + side]);
  }
  for (const cells of switches) {
    const presses = random.below(modulus);
    for (const cell of cells) start[cell] = (start[cell] + presses) % modulus;
  }
  const lines = Object.entries({ clocks: start.length, modulus, start, switches });
  return lines.map(([key, value]) => `${key} = ${JSON.stringify(value)}`).join("\n");
}

// One more clock holds whose turn it is.
const alternating = `modulus = 2
start = 1
target = "00000? / 00000 / 00000 / 00000 / 00000"
[grid]
shape = "#####.o / #####.. / #####.. / #####.. / #####.."
if = [{ self = 1, r0c6 = 1 }, { self = 0, r0c6 = 0 }]
also = [{ clocks = ["r0c6"] }]`;

const hardestClock = 'start = "0 0 0 / 1 11 1 / 9 4 9 / 6 5 7 / 5 2"';
const BENCHMARKS = {
  "Lights Out 5×5, lit and dark cells in turn": alternating,
  "64 clocks, 128 switches, modulus 2": randomWiring(64, 128, 2),
  "30 clocks, 58 switches, modulus 4": randomWiring(30, 58, 4),
  "Dominoes 12×12, modulus 4": dominoes(12, 4),
  "16 clocks, 32 switches, modulus 12": randomWiring(16, 32, 12),
  "Lights Out 61×61, all lit": board(61),
  "Rubik's Clock, 12 moves": clocksolve(["new", "rubiks-clock"]).replace(/^start = .*/m, hardestClock),
  "Lights Out 6×6, only lit cells": board(6, "if = { self = 1 }"),
};

const median = (times) => times.sort((ours, theirs) => ours - theirs)[times.length >> 1];

/** The median of each of the times that `measure` gives. */
async function mediansOf(measure) {
  const runs = [];
  for (let run = 0; run < RUNS; run++) runs.push(await measure());
  return runs[0].map((_, index) => median(runs.map((times) => times[index])));
}

/** Runs in the page. Notes when the app is ready, when a link's board is drawn, and how long the last solve takes. */
function instrument() {
  // Timed inside the worker, since the page may be busy drawing a large board when the reply comes.
  const stopwatch = `{
    const post = postMessage;
    let began;
    addEventListener("message", () => (began = performance.now()));
    self.postMessage = (report) => post({ ...report, time: performance.now() - began });
  }`;
  window.Blob = class extends Blob {
    constructor(parts, options) {
      super(options?.type === "text/javascript" ? [stopwatch, ...parts] : parts, options);
    }
  };
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (message) {
    const listen = ({ data }) => {
      if (!("reply" in data)) return;
      this.removeEventListener("message", listen);
      window.solveTime = data.time;
    };
    if (typeof message === "string" && message.startsWith('{"ask":"solve"')) this.addEventListener("message", listen);
    post.call(this, message);
  };
  let linkedAt = null;
  addEventListener("popstate", () => (linkedAt = performance.now()));
  const observer = new MutationObserver(() => {
    if (document.getElementById("bundled")) window.readyTime ??= performance.now();
    if (linkedAt === null || !document.querySelector(".screen .face")) return;
    const began = linkedAt;
    linkedAt = null;
    requestAnimationFrame(() => window.setTimeout(() => (window.drawTime = performance.now() - began)));
  });
  observer.observe(document, { childList: true, subtree: true });
}

/** A browser goes on drawing, compiling and tidying for a while, which would slow whatever is timed next. */
const settle = () => setTimeout(1500);

const browser = await launch();
await settle();

/** Opens addresses in turn, each for a figure, in a fresh profile, so that nothing was compiled before the first. */
async function inBrowser(...visits) {
  const page = await browser.newPage(LAPTOP);
  await page.addInitScript(instrument);
  await settle();
  const times = [];
  for (const [address, figure] of visits) {
    await page.goto(address);
    const time = await page.waitForFunction((name) => window[name], figure, { timeout: PATIENCE, polling: 200 });
    times.push(await time.jsonValue());
    await page.evaluate((name) => delete window[name], figure);
    await settle();
  }
  await page.close();
  await settle();
  return times;
}

function natively(file) {
  const began = performance.now();
  clocksolveJson(["solve", "-", "--threads", "1"], file);
  return performance.now() - began;
}

const html = readFileSync(new URL(APP));
console.log(`Size: ${(html.length / 1e6).toFixed(2)} MB, ${(gzipSync(html).length / 1e6).toFixed(2)} MB gzipped`);
const large = linkTo(board(123), "view=board&");
const [ready, drawn] = await mediansOf(() => inBrowser([APP, "readyTime"], [large, "drawTime"]));
console.log(`Ready after: ${ready.toFixed(0)} ms\nA link to 123×123 lamps is drawn after: ${drawn.toFixed(0)} ms\n`);
console.log("| Puzzle | Native, one thread | First solve | Ratio | Second solve | Ratio |\n|---|--:|--:|--:|--:|--:|");
for (const [name, file] of Object.entries(BENCHMARKS)) {
  // The comment makes it another question, so the first answer isn't reused.
  const visits = [file, `${file}\n# again`].map((text) => [linkTo(text), "solveTime"]);
  const [native, ...web] = await mediansOf(async () => [natively(file), ...(await inBrowser(...visits))]);
  const cells = web.map((time) => `${time.toFixed(0)} ms | ${(time / native).toFixed(1)}`);
  console.log(`| ${name} | ${native.toFixed(0)} ms | ${cells.join(" | ")} |`);
}
await browser.close();
