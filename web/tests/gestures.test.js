// Play on the board itself, on the exported page.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { LAPTOP, PHONE, clocksolveJson, exported, faces, launch, visit } from "./browser.js";
import { Random } from "./random.js";

const browser = await launch();
after(() => browser.close());

const open = (t, puzzle, device = PHONE) => visit(browser, t, exported(puzzle, "--no-solution"), device);
const clock = (page, name) => page.locator(`.clock[title="${name}"]`);
const offers = (page) => page.locator("#offers button").allTextContents();
const status = (page) => page.textContent("#status");

async function tap(page, ...names) {
  for (const name of names) await clock(page, name).click();
}

async function centreOf(locator) {
  const { x, y, width, height } = await locator.boundingBox();
  return [x + width / 2, y + height / 2];
}

/** `beyond` is in pixels to the right. */
async function drag(page, from, to, beyond = 0) {
  const [x, y] = await centreOf(to);
  await page.mouse.move(...(await centreOf(from)));
  await page.mouse.down();
  await page.mouse.move(x + beyond, y, { steps: 3 });
  await page.mouse.up();
}

/** Runs in the page. Taps whatever can be tapped, and returns the moves that were saved. */
function tapAtRandom(choices) {
  for (const [kind, choice] of choices) {
    const offered = document.querySelectorAll("#offers button");
    const selector = kind === 0 ? "button.clock, .post, .switch button, #undo" : "button.clock, .switch button";
    const controls = offered.length > 0 && kind > 0 ? offered : document.querySelectorAll(selector);
    controls[choice % controls.length].click();
  }
  const key = Object.keys(localStorage).find((key) => key.startsWith("clocksolve game"));
  const { actions, standing } = JSON.parse(localStorage.getItem(key));
  localStorage.clear();
  const [{ switches }] = JSON.parse(document.body.dataset.pack);
  return actions.slice(0, standing).map((move) => `${switches[move.switch].name}*${move.times}`);
}

test("random taps on every bundled puzzle agree with verify, and none has a wall of buttons", async (t) => {
  const page = await visit(browser, t, "about:blank", LAPTOP);
  for (const [seed, { name }] of clocksolveJson(["list"]).entries()) {
    const random = new Random(seed);
    await page.goto(exported(name, "--no-solution"));
    assert.ok((await page.locator(".switch").count()) <= 10, name);
    const choices = Array.from({ length: 60 }, () => [random.below(4), random.below(9973)]);
    const moves = await page.evaluate(tapAtRandom, choices);
    assert.ok(moves.length > 1, name);
    const [{ legal, state, cost, reaches_target }] = clocksolveJson(["verify", name, "--sequence", `${moves},`]);
    const isWon = (await page.locator(".solved").count()) > 0;
    const shown = [true, await faces(page), await page.textContent("#cost"), isWon];
    assert.deepEqual(shown, [legal, state, cost, reaches_target], `${name}: ${moves}`);
  }
});

test("a tile slides when it is tapped or dragged, and one that is hemmed in says so", async (t) => {
  const page = await open(t, "eight-puzzle");
  await tap(page, "r0c0");
  assert.match(await status(page), /^No move is possible/);
  await tap(page, "r0c1");
  assert.equal(await faces(page), "4 _ 3 7 1 5 8 2 6");
  assert.match(await status(page), /^Slid tile 1 down/);
  await drag(page, clock(page, "r0c0"), clock(page, "r1c0"));
  assert.match(await status(page), /^No move takes/);
  await drag(page, clock(page, "r0c0"), clock(page, "r0c1"));
  assert.equal(await faces(page), "_ 4 3 7 1 5 8 2 6");
  assert.equal(await page.textContent("#cost"), "2");
});

const PEGS = `faces = [".", "o"]\nstart = "oo. / o.. / ..."\ntarget = "??o / ??? / ???"
  switch = [{ stamp = "o o . -> . . o", rotate = true }]`;

test("a tap that follows a flick of the finger counts", async (t) => {
  const page = await open(t, "eight-puzzle");
  const session = await page.context().newCDPSession(page);
  const [x, y] = await centreOf(clock(page, "r0c1"));
  const start = Date.now() / 1000;
  for (const [step, type] of ["touchStart", "touchMove", "touchMove", "touchMove", "touchEnd"].entries()) {
    const touchPoints = type === "touchEnd" ? [] : [{ x, y: y + 30 * step }];
    await session.send("Input.dispatchTouchEvent", { type, touchPoints, timestamp: start + step / 100 });
  }
  await page.getByText("Slid tile 1 down").waitFor();
  await clock(page, "r0c0").tap();
  await page.getByText("Slid tile 4 right").waitFor();
});

test("a peg that could jump two ways offers both, by button, by its landing place and by key", async (t) => {
  const page = await open(t, PEGS);
  await tap(page, "r0c0");
  assert.deepEqual(await offers(page), ["r0c0 right", "r0c0 down"]);
  assert.equal(await page.locator("[data-mark=option]").count(), 2);
  await tap(page, "r0c0");
  assert.deepEqual([await offers(page), await page.textContent("#cost")], [[], "0"]);
  await tap(page, "r0c0", "r2c0");
  assert.equal(await faces(page), ". o . . . . o . .");
  await page.click("#undo");

  await clock(page, "r0c0").focus();
  for (const key of ["Enter", "Escape", "Enter", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  assert.equal(await faces(page), ". o . . . . o . .");
  assert.equal(await page.evaluate(() => document.activeElement.title), "r0c0");
  await page.keyboard.press("u");
  await tap(page, "r0c0");
  await page.getByRole("button", { name: "r0c0 right" }).tap();
  assert.match(await status(page), /^Jumped r0c0 right\. Solved/);
});

for (const turn of ["both", "any"]) {
  test(`a row that turns ${turn} way goes as far as it is dragged, from either end`, async (t) => {
    const file = `faces = ["a", "b", "c", "d", "e", "f", "g", "h"]\nstart = "abcd / efgh"\ntarget = "hgfe / dcba"
      turn = "${turn}"\nswitch = [{ for = "r in range(2)", cycle = "= [(r, c) for c in range(4)]" },
      { for = "c in range(4)", name = "column {c}", cycle = "= [(0, c), (1, c)]" }]`;
    const page = await open(t, file, LAPTOP);
    const cell = (index) => page.locator(".clock").nth(index);
    await drag(page, cell(0), cell(2));
    assert.equal(await faces(page), "c d a b e f g h");
    assert.equal(await page.textContent("#cost"), turn === "any" ? "1" : "2");
    await drag(page, cell(7), cell(6));
    assert.equal(await faces(page), "c d a b f g h e");
    await drag(page, cell(1), cell(5));
    assert.equal(await faces(page), "c g a b f d h e");
    await drag(page, cell(3), cell(3), 100);
    assert.equal(await faces(page), "b c g a f d h e");
    await cell(5).click();
    assert.equal((await offers(page)).length, 3);
  });
}

test("pieces are chosen, turned and laid, each once", async (t) => {
  const file = `modulus = 2\nstart = "110 / 011 / 011"\nswitch = [
    { name = "ell", stamp = "#. / ##", rotate = true, uses = 1 }, { name = "bar", stamp = "###", uses = 1 }]`;
  const page = await open(t, file);
  const pieces = page.locator(".tray button");
  assert.deepEqual([await pieces.count(), await page.locator(".switch").count()], [2, 0]);
  await pieces.nth(1).tap();
  await tap(page, "r0c0");
  assert.equal(await faces(page), "0 0 1 0 1 1 0 1 1");
  assert.match(await status(page), /^Placed bar at r0c0\./);
  // The other piece is in hand now. A quarter turn puts its corner at the top left.
  await pieces.nth(0).tap();
  await tap(page, "r1c1");
  assert.equal(await faces(page), "0 0 1 0 0 0 0 0 1");
  await tap(page, "r0c0");
  assert.match(await status(page), /is used up/);
});

test("a piece on a torus is one piece, and is laid round the edge", async (t) => {
  const grid = '[grid]\nrows = 4\ncolumns = 4\nwrap = true\npattern = "none"';
  const page = await open(t, `modulus = 2\nstart = 0\ntarget = 1\nswitch = [{ stamp = "###" }]\n${grid}`);
  assert.equal(await page.locator(".tray button").count(), 1);
  await tap(page, "r0c0");
  assert.match(await faces(page), /^1 1 0 1 0/);
});

test("discs go from peg to peg, and jugs are poured", async (t) => {
  const tower = await open(t, "hanoi");
  const post = (index) => tower.locator(".post").nth(index);
  await tap(tower, "2");
  assert.match(await status(tower), /^No move is possible with disc 2/);
  await tap(tower, "1");
  await post(2).click();
  await tap(tower, "2");
  await drag(tower, clock(tower, "1"), post(1));
  assert.match(await faces(tower), /^middle middle left/);
  const [upper, lower] = await Promise.all(
    ["1", "2"].map((name) =>
      tower.locator(`[data-name="${name}"]`).evaluate((disc) => Number(disc.style.getPropertyValue("--y"))),
    ),
  );
  assert.ok(upper < lower);

  const jugs = await open(t, "jugs");
  await tap(jugs, "large", "middle");
  await drag(jugs, clock(jugs, "middle"), clock(jugs, "small"));
  assert.equal(await faces(jugs), "3 2 3");
  assert.match(await status(jugs), /^Poured middle into small/);
});

test("a plate is a slider, which is pushed by a tap beside its knob, or dragged", async (t) => {
  const page = await open(t, "sliding-lock");
  const plate = page.locator(".slider").nth(3);
  const { width, height } = await plate.boundingBox();
  assert.ok(width > 4 * height);
  await plate.click();
  assert.equal(await faces(page), "7 7 6 2");
  await drag(page, plate, page.locator(".ruler").nth(3));
  assert.equal(await faces(page), "7 7 6 1");
  await drag(page, plate, page.locator(".ruler").nth(3));
  assert.match(await status(page), /would push slider 4 past its end/);
});

test("a switch that only sets faces is pressed, though one of them seems to travel", async (t) => {
  const file = 'faces = ["red", "green", "blue"]\nstart = "red green"\ntarget = "green green"';
  const page = await open(t, `${file}\nswitch = [{ name = "paint", set = { 0 = "blue", 1 = "red" } }]`);
  await tap(page, "0");
  assert.match(await status(page), /^Pressed paint/);
});

test("switches that never move anything are no wall of buttons either", async (t) => {
  const sliding = `modulus = 2
start = "100 / 000 / 000"
target = "000 / 000 / 001"
grid = { rows = 3, columns = 3, pattern = "none" }
[[switch]]
for = "r, c in cells for dr, dc in [(0, 1), (1, 0), (0, -1), (-1, 0)]"
let = { far = "= min(k for k in range(3) if x[r + (k + 1) * dr, c + (k + 1) * dc] != 0)" }
if = "= x[r, c] == 1 and far > 0"
cycle = "= [(r, c), (r + far * dr, c + far * dc)]"`;
  const page = await open(t, sliding);
  assert.equal(await page.locator(".switch").count(), 0);
  await drag(page, clock(page, "r0c0"), clock(page, "r0c2"));
  assert.equal(await faces(page), "0 0 1 0 0 0 0 0 0");
});

test("among many switches, taps on the dials narrow the choice down", async (t) => {
  const page = await open(t, "rubiks-clock");
  assert.deepEqual(await page.locator(".caption").allTextContents(), ["Front", "Back, 12 still on top"]);
  await tap(page, "C");
  assert.equal((await offers(page)).length, 15);
  await tap(page, "UL", "UR", "DL");
  assert.deepEqual(await offers(page), ["front-UL+UR+DL by +1", "front-UL+UR+DL+DR by +1"]);
  await page.fill("#amount", "3");
  await page.check("#backwards");
  await page.locator("#offers button").first().tap();
  assert.match(await status(page), /top left.*top right.*bottom left.*3 anticlockwise/);
});
