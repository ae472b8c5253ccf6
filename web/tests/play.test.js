// The solver's Play and Analysis, and the steps of an answer.

import assert from "node:assert/strict";
import { test } from "node:test";
import { bundled, open, verdict } from "./app.js";
import { LAPTOP, PHONE, faces, linkTo } from "./browser.js";
import { Random } from "./random.js";

test("Next move, a press and Next move again give a hint for the new board", async (t) => {
  const page = await open(t, "about:blank", LAPTOP);
  // The question about the board after one press is never answered.
  await page.addInitScript(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message) {
      if (!String(message).includes('"start":[2]')) post.call(this, message);
    };
  });
  await page.goto(linkTo("modulus = 9\nmatrix = [[1]]\nstart = 1", "view=play&"));
  for (const selector of ['[data-switch="0"]', "#step", '[data-switch="0"]', "#step"]) await page.click(selector);
  await page.getByText("The rest costs 5, the least from here.").waitFor();
  assert.equal(await faces(page), "4");
});

test("the analysis counts dead ends, and shows the way into the nearest", async (t) => {
  // From 0, play reaches 2, 3, 4 and 5. The target can't be reached from 3 or from 5.
  const file = 'modulus = 6\noverflow = "block"\nmatrix = [[2], [3]]\nstart = 0\ntarget = 4';
  const page = await open(t, linkTo(file, "view=analysis&"));
  assert.match(await page.textContent("#dead-ends"), /2 of the 5 boards.*after: switch 1 ×1\./);
  assert.equal(await page.locator("#dead-ends .clock").last().getAttribute("data-face"), "3");
  const reversible = await open(t, linkTo(bundled("merlin"), "view=analysis&"));
  assert.match(await reversible.textContent(".facts"), /Dead ends in reachnone/);
});

/** Turns a wheel of a Rubik's Clock, of which each side is three rows of three, seen with 12 at the top. */
function turnWheel(sides, instruction) {
  const [, side, pins, wheel, hours, way] =
    /(front|back)\. Pins out at (.*) no others\. Turn the (.*) wheel: (\d+) (\w+)/.exec(instruction);
  const corners = { "top left": 0, "top right": 2, "bottom left": 6, "bottom right": 8 };
  const blocks = { 0: [0, 1, 3, 4], 2: [1, 2, 4, 5], 6: [3, 4, 6, 7], 8: [4, 5, 7, 8] };
  const out = Object.keys(corners).filter((corner) => pins.includes(corner));
  assert.ok(out.includes(wheel), instruction);
  const [near, far] = side === "front" ? sides : sides.toReversed();
  const by = way === "clockwise" ? Number(hours) : 12 - Number(hours);
  for (const dial of new Set(out.flatMap((corner) => blocks[corners[corner]]))) near[dial] = (near[dial] + by) % 12;
  for (const dial of [0, 2, 6, 8]) far[dial % 6 === 0 ? dial + 2 : dial - 2] = (12 - near[dial]) % 12;
}

test("the steps for a Rubik's Clock, followed to the letter, solve a model of the real thing", async (t) => {
  const random = new Random(1);
  const start = Array.from({ length: 14 }, () => random.below(12));
  const [front, [u, l, c, r, d]] = [start.slice(0, 9), start.slice(9)];
  const behind = (dial) => (12 - front[dial]) % 12;
  const sides = [front, [behind(2), u, behind(0), l, c, r, behind(8), d, behind(6)]];
  const page = await open(t, linkTo(bundled("rubiks-clock"), `start=${start.join(".")}&`));
  await verdict(page);
  while ((await page.getAttribute("#next", "aria-disabled")) === "false") {
    turnWheel(sides, await page.textContent("#status"));
    await page.keyboard.press("n");
  }
  assert.deepEqual(sides.flat(), Array(18).fill(0));
});

test("on a phone, eight dials take two rows, and their badges leave the faces clear", async (t) => {
  const wiring = "clocks = 8\nmodulus = 12\nstart = 1\nswitch = [{ clocks = [0, 1, 2, 3, 4, 5, 6, 7], step = 11 }]";
  const page = await open(t, linkTo(wiring));
  await verdict(page);
  const boxes = (selector) => page.$$eval(selector, (all) => all.map((at) => at.getBoundingClientRect().toJSON()));
  const [dials, numbers, badges] = await Promise.all([".clock", ".face > span", ".badge"].map(boxes));
  assert.ok(dials.every(({ width }) => width > 70));
  assert.equal(badges.length, 8);
  assert.ok(badges.every((badge, dial) => badge.bottom <= numbers[dial].top));
});

test("on a phone, captioned panels of dials close up, and stack where that makes the dials larger", async (t) => {
  const boxes = (page, selector) =>
    page.$$eval(selector, (all) => all.map((at) => at.getBoundingClientRect().toJSON()));
  const holds = (panel) => (dial) =>
    dial.left >= panel.left && dial.right <= panel.right && dial.top >= panel.top && dial.bottom <= panel.bottom;
  const rows = `modulus = 12
clocks = ["a", "b", "c", "d", "e", "f", "g", "h"]
layout = "a b c d . e f g h"
start = 1
captions = { Right = ["e", "f", "g", "h"], Left = ["a", "b", "c", "d"] }
switch = [{ clocks = ["a", "b", "c", "d", "e", "f", "g", "h"] }]`;
  // Side by side as laid out, these have 45 and 35 pixels.
  for (const [file, least, counts] of [
    [bundled("rubiks-clock"), 50, [9, 5]],
    [rows, 70, [4, 4]],
  ]) {
    const page = await open(t, linkTo(file), { ...PHONE, viewport: { width: 360, height: 780 } });
    await verdict(page);
    const [dials, panels] = [await boxes(page, ".clock"), await boxes(page, ".caption")];
    assert.ok(dials[0].width > least, `${dials[0].width} pixels`);
    const held = panels.map((panel) => dials.filter(holds(panel)).length);
    assert.deepEqual(held, counts);
  }
});
