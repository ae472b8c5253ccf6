// One headless Chromium for a file of tests, and the installed `clocksolve` beside it.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

export const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };
export const LAPTOP = { viewport: { width: 1280, height: 720 } };
export const APP = new URL("../dist/clocksolve.html", import.meta.url).href;

export const scratch = mkdtempSync(join(tmpdir(), "clocksolve-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

/** The standard output of the command-line tool. Exit code 1 only says that an answer is no. */
export function clocksolve(args, input = "") {
  const { status, stdout, stderr, error } = spawnSync("clocksolve", args, { input, encoding: "utf8", maxBuffer: 1e9 });
  assert.ok(status === 0 || status === 1, `clocksolve ${args.join(" ")}: ${error ?? stderr}\n${input}`);
  return stdout;
}

/** Each line of its JSON. Costs stay text, since they may pass 2^53. */
export function clocksolveJson(args, input = "") {
  const lines = clocksolve([...args, "--format", "json"], input).trim();
  return lines.split("\n").map((line) => JSON.parse(line.replace(/"cost":(\d+)/g, '"cost":"$1"')));
}

let fileCount = 0;

/** The address of the exported page of a bundled name, a path, or the text of a file. */
export function exported(puzzle, ...options) {
  const isText = puzzle.includes("=");
  const path = join(scratch, `${fileCount++}.html`);
  writeFileSync(path, clocksolve(["export", isText ? "-" : puzzle, "--to", "html", ...options], isText ? puzzle : ""));
  return pathToFileURL(path).href;
}

/** The path of a program, by the first of its names that is found. */
export function onPath(...names) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const path = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  assert.ok(path, `${names[0]} is not on PATH`);
  return path;
}

export function launch() {
  return chromium.launch({ executablePath: onPath("chromium"), args: ["--disable-gpu", "--disable-quic"] });
}

/** Opens an address offline, in a fresh profile. A script error, a dialog or a request fails the test. */
export async function visit(browser, test, address, device = PHONE) {
  const context = await browser.newContext({ ...device, offline: true });
  const page = await context.newPage();
  const surprises = [];
  page.setDefaultTimeout(30_000);
  page.on("pageerror", (error) => surprises.push(error.stack));
  page.on("console", (message) => message.type() === "error" && surprises.push(message.text()));
  page.on("dialog", (dialog) => surprises.push(dialog.message()));
  context.on("request", (request) => /^(file|blob|data):/.test(request.url()) || surprises.push(request.url()));
  test.after(async () => {
    await context.close();
    assert.deepEqual(surprises, []);
  });
  await page.goto(address);
  return page;
}

/** What the clocks show, as `verify` writes a state. */
export function faces(page) {
  return page.$$eval(".screen .clock", (clocks) => clocks.map((clock) => clock.dataset.face).join(" "));
}

/** Asserts that nothing scrolls sideways, and that these elements are wholly in sight together. */
export async function assertInSight(page, selectors, name) {
  const hidden = await page.evaluate((selectors) => {
    const isInSight = (selector) => {
      const element = document.querySelector(selector);
      const { left, right, top, bottom, height } = element.getBoundingClientRect();
      const fits = left >= 0 && top >= 0 && right <= innerWidth + 1 && bottom <= innerHeight + 1;
      return fits && height > 0 && element.scrollWidth <= element.clientWidth + 1;
    };
    return selectors.filter((selector) => !isInSight(selector));
  }, selectors);
  assert.deepEqual(hidden, [], name);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), page.viewportSize().width, name);
}

/** A link into the app. `fields` end with `&`. */
export function linkTo(file, fields = "") {
  return `${APP}#${fields}toml=${encodeURIComponent(file)}`;
}
