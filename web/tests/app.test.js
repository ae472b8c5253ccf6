// The solver's answers and its File tab.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { bundled, open, tab, verdict } from "./app.js";
import { APP, LAPTOP, assertInSight, clocksolveJson, faces, linkTo } from "./browser.js";
import { Random, randomPuzzle } from "./random.js";

test("the file is at most 1.5 MB gzipped", () => {
  assert.ok(gzipSync(readFileSync(new URL(APP))).length <= 1_500_000);
});

test("totals match the command line on every bundled puzzle and on random ones", async (t) => {
  const files = clocksolveJson(["list"]).map(({ name }) => bundled(name));
  files.push(...Array.from({ length: 30 }, (_, seed) => randomPuzzle(1000 + seed)));
  const page = await open(t);
  for (const file of files) {
    await page.evaluate(() => document.getElementById("verdict")?.remove());
    await page.goto(linkTo(file));
    const [{ status, cost }] = clocksolveJson(["solve", "-"], file);
    const shown = await verdict(page);
    if (status === "unsolvable") assert.match(shown, /^Unsolvable/, file);
    else assert.match(shown, new RegExp(`^Total: (cost )?${cost} .*proved cheapest`), file);
    await assertInSight(page, [".stage", "#verdict", ".toolbar"], file);
  }
});

test("a link with only a file is solved at once, in the command line's words", async (t) => {
  const page = await open(t, linkTo("modulus = 2\nstart = 1\n[grid]\nrows = 19\ncolumns = 19"));
  assert.equal(await verdict(page), "Total: 141 presses, proved cheapest.");
});

test("a tap ticks a press off, out of turn only where order is irrelevant", async (t) => {
  const dials = "modulus = 3\nstart = '1 2 2'\n[grid]\nrows = 1\ncolumns = 3\nstencil = '#'";
  const page = await open(t, linkTo(dials));
  await verdict(page);
  await page.tap('[data-name="r0c2"]');
  await page.tap('[data-name="r0c2"]');
  assert.equal(await faces(page), "1 2 0");
  await page.reload();
  await page.locator("#moves li").nth(1).tap();
  assert.equal(await faces(page), "1 0 0");
  assert.deepEqual(await page.locator("#moves .done").allTextContents(), ["r0c1 ×1", "r0c2 ×1"]);

  // The second switch works only once the first lamp is off.
  const inTurn = "modulus = 2\nclocks = 2\nstart = 1\nswitch = [{ clocks = [0] }, { clocks = [1], if = { 0 = 0 } }]";
  const ordered = await open(t, linkTo(inTurn));
  await ordered.locator("#moves li").nth(1).tap();
  await ordered.locator("#moves li").nth(0).tap();
  assert.equal(await faces(ordered), "0 1");
});

test("the reasoning comes on request", async (t) => {
  const page = await open(t, linkTo(bundled("clocksync")));
  await page.click("#why summary");
  await page.waitForSelector(".reason");
  assert.match(await page.textContent("#why"), /only switch 4 turns clock 8/i);
});

test("a hint leads on from any board, and minds the presses that were spent", async (t) => {
  const capped =
    "{ clocks = [0], max_presses = 1 }, { clocks = [0], cost = 10 }, { clocks = [0], step = 2, cost = 50 }";
  const page = await open(t, linkTo(`clocks = 1\nmodulus = 5\nstart = 4\nswitch = [${capped}]`, "view=play&"));
  for (const index of [2, 0]) await page.click(`[data-switch="${index}"]`);
  await page.click("#step");
  await page.getByText("Played switch 1 ×1. The rest costs 20, the least from here.").waitFor();
  await page.reload();
  assert.equal(await page.textContent("#cost"), "61");
});

test("a dead end in play is named, with the way back", async (t) => {
  const page = await open(
    t,
    linkTo('modulus = 9\noverflow = "block"\nmatrix = [[2]]\nstart = 0\ntarget = 4', "view=play&"),
  );
  await page.click('[data-switch="0"]', { clickCount: 4 });
  await page.click("#step");
  await page.getByRole("button", { name: "Go back 2 moves" }).click();
  assert.equal(await faces(page), "4");
});

test("errors and lints are marked in place, past text that is not ASCII", async (t) => {
  const page = await open(t, linkTo('name = "시계 🕐"\nmodulos = 2\nmatrix = [[1]]'));
  assert.equal(await page.textContent("mark.error:not(:empty)"), "modulos");
  const mended = 'name = "시계 🕐"\nmodulus = 2\nmatrix = [[1], [0]]';
  await page.fill("#toml", mended);
  assert.equal(await page.textContent("mark.warning"), "[0]");
  await page.reload();
  assert.equal(await page.inputValue("#toml"), mended);
});

test("findings are listed by line, and a click on one scrolls to it", async (t) => {
  const gap = "# a comment\n".repeat(80);
  const page = await open(t, linkTo(`modulus = 2\nmatrix = [[1]]\nstrat = 1\n${gap}turn = 7\n${gap}nmae = "x"`));
  await page.waitForSelector("#findings button");
  const places = await page.locator("#findings strong").allTextContents();
  assert.deepEqual(places, ["error in line 3: ", "error in line 84: ", "error in line 165: "]);
  for (const index of [2, 1, 0]) {
    await page.locator("#findings button").nth(index).click();
    const [mark, editor] = await Promise.all(
      [page.locator("mark").nth(index), page.locator(".editor")].map((part) => part.boundingBox()),
    );
    assert.ok(mark.y >= editor.y && mark.y + mark.height <= editor.y + editor.height, places[index]);
  }
});

test("the analysis shows the published worst case of Lights Out, and its histogram", async (t) => {
  const page = await open(t, linkTo(bundled("lights-out"), "view=analysis&"));
  await page.waitForSelector("#chart");
  assert.match(await page.textContent(".facts"), /Worst case15.*8,388,608/);
  assert.equal(await page.locator("#chart > div").count(), 16);
  await page.getByText("Solve it").click();
  assert.match(await verdict(page), /15 presses/);
});

test("a long search shows its bounds, can be cancelled, and keeps its best so far", async (t) => {
  const random = new Random(1);
  const rows = Array.from({ length: 300 }, () => Array.from({ length: 150 }, () => random.below(2)));
  const page = await open(t, linkTo(`modulus = 2\nstart = 1\nmatrix = ${JSON.stringify(rows)}`), LAPTOP);
  await page.getByText(/Best cost so far: \d+/).waitFor();
  await page.click("#cancel");
  const leaveAndReturn = async () => {
    await tab(page, "board", "#solve");
    await page.goBack();
    return verdict(page);
  };
  assert.equal(await leaveAndReturn(), "Cancelled.");
  await page.click("#best");
  await page.waitForSelector("#next");
  const best = await verdict(page);
  assert.match(best, /^Stopped: cancelled.*unproved/);
  assert.equal(await leaveAndReturn(), best);
  await page.reload();
  assert.equal(await verdict(page), best);
  await page.click("#search-on");
  await page.click("#cancel");
  await page.waitForSelector("#next, #best");
});

test("a long search shows the counting bound", async (t) => {
  // A press turns at most five of the 79 × 79 lit cells.
  const page = await open(t, linkTo("modulus = 2\nstart = 1\n[grid]\nrows = 79\ncolumns = 79"));
  await page.locator("#progress").getByText("None costs less").waitFor();
  const [, bound] = (await page.textContent("#progress")).match(/less than (\d+)/);
  assert.ok(Number(bound) >= (79 * 79) / 5, bound);
});

test("running out of memory is a message, and the solver starts afresh", async (t) => {
  const page = await open(t, "about:blank");
  // The worker's clock is made to trap, as a failed allocation does. A hint has a deadline, so it reads the clock.
  await page.addInitScript(() => {
    const RealBlob = Blob;
    const trap = `Object.defineProperty(performance, "now", { value() { throw new WebAssembly.RuntimeError(); } });`;
    window.Blob = class extends RealBlob {
      constructor(parts, options) {
        super(options?.type === "text/javascript" ? [trap, ...parts] : parts, options);
      }
    };
  });
  await page.goto(linkTo(bundled("lights-out"), "view=play&"));
  await page.click("#step");
  await page.getByText("ran out of memory").waitFor();
  await tab(page, "board", "#solve");
});

test("a game with stamps, uses and a formula is won only by its rules, and help counts what is spent", async (t) => {
  const file = `modulus = 2\nclocks = 20\nstart = 0\ntarget = "= sum(x) % 4 == 2"
    switch = [{ name = "pair", stamp = "##", uses = 3 }]`;
  const page = await open(t, linkTo(file, "view=play&"), LAPTOP);
  await page.click('[data-name="0"]');
  assert.match(await page.textContent("#status"), /The target shows, but .* must be pressed 3 times/);
  for (const cost of ["2", "3"]) {
    await page.click("#step");
    await page.locator("#cost", { hasText: cost }).waitFor();
  }
  assert.match(await page.textContent("#status"), /Solved at the least cost/);
  await page.click('[data-name="0"]');
  assert.match(await page.textContent("#status"), /Refused: pair r0c0 is used up/);
});

test("text from a link stays text on every screen", async (t) => {
  const file = readFileSync(new URL("../../tests/cli/awkward-names.toml", import.meta.url), "utf8");
  const page = await open(t, linkTo(file));
  const screens = { answer: "#verdict", board: "#clear", play: "#step", analysis: ".facts", file: "#toml" };
  for (const [view, awaited] of Object.entries(screens)) {
    await tab(page, view, awaited);
    assert.equal(await page.textContent("h1"), '</script><b>시계</b> & "co"');
    assert.equal(await page.locator("b, img").count(), 0);
  }
});
