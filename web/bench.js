// Prints the app's size, its time to be ready, and its time to solve against the native binary on
// one thread. Run `web/build` first, with a release build of `clocksolve` on PATH.

import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { APP, LAPTOP, clocksolve, clocksolveJson, launch, linkTo } from "./tests/browser.js";
import { Random } from "./tests/random.js";

const RUNS = Number(process.env.RUNS ?? 3);

const board = (side, rules = "") => `modulus = 2\nstart = 1\n[grid]\nrows = ${side}\ncolumns = ${side}\n${rules}`;

function randomWiring(clocks, switches, modulus) {
  const random = new Random(1);
  const row = () => Array.from({ length: clocks }, () => random.below(modulus));
  const matrix = Array.from({ length: switches }, row);
  return `modulus = ${modulus}\nstart = ${JSON.stringify(row())}\nmatrix = ${JSON.stringify(matrix)}`;
}

const hardestClock = 'start = "0 0 0 / 1 11 1 / 9 4 9 / 6 5 7 / 5 2"';
const BENCHMARKS = {
  "Lights Out 61×61, all lit": board(61),
  "Rubik's Clock, 12 moves": clocksolve(["new", "rubiks-clock"]).replace(/^start = .*/m, hardestClock),
  "64 clocks, 128 switches, modulus 2": randomWiring(64, 128, 2),
  "16 clocks, 32 switches, modulus 12": randomWiring(16, 32, 12),
  "Lights Out 6×6, only lit cells": board(6, "if = { self = 1 }"),
};

const median = (times) => times.sort((ours, theirs) => ours - theirs)[times.length >> 1];

async function medianOf(measure) {
  const times = [];
  for (let run = 0; run < RUNS; run++) times.push(await measure());
  return median(times);
}

/** Runs in the page. Notes when the app is ready, and how long its worker takes over a solve. */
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
      super([stopwatch, ...parts], options);
    }
  };
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (message) {
    const listen = ({ data }) => "reply" in data && (window.solveTime ??= data.time);
    if (typeof message === "string" && message.startsWith('{"ask":"solve"')) this.addEventListener("message", listen);
    post.call(this, message);
  };
  const observer = new MutationObserver(
    () => document.getElementById("bundled") && (window.readyTime ??= performance.now()),
  );
  observer.observe(document, { childList: true, subtree: true });
}

const browser = await launch();

/** In a fresh profile, so that nothing was compiled before. */
async function inBrowser(address, figure) {
  const page = await browser.newPage(LAPTOP);
  await page.addInitScript(instrument);
  await page.goto(address);
  const time = await page.waitForFunction((name) => window[name], figure, { timeout: 0, polling: 200 });
  const milliseconds = await time.jsonValue();
  await page.close();
  return milliseconds;
}

function natively(file) {
  const began = performance.now();
  clocksolveJson(["solve", "-", "--threads", "1"], file);
  return performance.now() - began;
}

const html = readFileSync(new URL(APP));
console.log(`Size: ${(html.length / 1e6).toFixed(2)} MB, ${(gzipSync(html).length / 1e6).toFixed(2)} MB gzipped`);
console.log(`Ready after: ${(await medianOf(() => inBrowser(APP, "readyTime"))).toFixed(0)} ms\n`);
console.log("| Puzzle | Native, one thread | Browser | Ratio |\n|---|---|---|---|");
for (const [name, file] of Object.entries(BENCHMARKS)) {
  const native = await medianOf(() => natively(file));
  const web = await medianOf(() => inBrowser(linkTo(file), "solveTime"));
  console.log(`| ${name} | ${native.toFixed(0)} ms | ${web.toFixed(0)} ms | ${(web / native).toFixed(1)} |`);
}
await browser.close();
