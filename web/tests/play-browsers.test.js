// The main paths of play, on the exported page and in the solver, in each browser.

import assert from "node:assert/strict";
import { clocksolve, exported, linkTo } from "./browser.js";
import { Key, testInEachBrowser } from "./webdriver.js";

const at = (name) => `.clock[title="${name}"]`;
const SLIDE = `faces = ["_", 1, 2, 3, 4, 5]\nstart = "412 / _53"\ntarget = "123 / 45_"
switch = [{ stamp = "$tile _ -> _ $tile", rotate = true }]\ncase = [{ name = "easy", start = "123 / 4_5" }]`;
const PAGES = { "the exported page": exported(SLIDE), "the solver": linkTo(SLIDE, "view=play&") };

for (const [name, address] of Object.entries(PAGES)) {
  testInEachBrowser(`${name} plays tiles by tap, drag, key and hint, keeps the game, and goes on`, async (page) => {
    await page.goto(address);
    await page.tap(at("r0c0"));
    await page.drag(at("r0c1"), at("r0c0"));
    await page.evaluate((tile) => tile.focus(), await page.find(at("r0c1")));
    await page.type(Key.ARROW_RIGHT, Key.ENTER);
    assert.equal(await page.faces(), "1 2 _ 4 5 3");
    await page.reload();
    assert.equal(await page.faces(), "1 2 _ 4 5 3");
    await page.tap("#undo");
    assert.equal(await page.faces(), "1 _ 2 4 5 3");
    await page.tap("#redo");
    await page.tap("#step");
    await page.find("#status", "Solved at the least cost");
    await page.tap("#next-level");
    await page.find(`${at("r1c1")}[data-face="_"]`);
    assert.equal(await page.faces(), "1 2 3 4 _ 5");
  });
}

testInEachBrowser("moves that are made just before a reload are kept, time after time", async (page) => {
  await page.goto(linkTo("modulus = 20\nmatrix = [[1]]\nstart = 1", "view=play&"));
  for (const face of ["4", "7", "10"]) {
    await page.evaluate((control) => [1, 2, 3].forEach(() => control.click()), await page.find("[data-switch]"));
    await page.reload();
    assert.equal(await page.faces(), face);
  }
});

testInEachBrowser("a choice of moves is offered, and a piece is laid", async (page) => {
  await page.goto(exported("jugs"));
  await page.tap(at("large"));
  await page.tap("#offers button", "into small");
  assert.equal(await page.faces(), "3 0 5");
  await page.goto(
    exported('modulus = 2\nstart = "110 / 000"\nswitch = [{ stamp = "# / #", rotate = true, uses = 1 }]'),
  );
  await page.tap(".tray button");
  await page.tap(at("r0c0"));
  await page.find("#status", "Solved");
});

testInEachBrowser("an answer is followed on the board, and the analysis is shown", async (page) => {
  await page.goto(linkTo(SLIDE));
  await page.find("#status", "Slide tile 4 down");
  await page.tap(at("r0c0"));
  await page.find("#status", "Slide tile 1 left");
  await page.goto(linkTo(clocksolve(["new", "lit-only"]), "view=analysis&"));
  await page.find(".facts", "Dead ends");
});
