// The main paths of entry and solving, in each browser.

import assert from "node:assert/strict";
import { APP, linkTo } from "./browser.js";
import { Key, testInEachBrowser } from "./webdriver.js";

const verdict = (page) => page.text("#verdict", "Total");

testInEachBrowser("a board is set up, tapped in and solved, and outlasts Back and a reload", async (page) => {
  await page.goto(APP);
  await page.tap(".choice", "Set up a board");
  await page.fill("#rows", "2");
  await page.fill("#columns", "3");
  await page.choose("#pattern", "all eight around it");
  await page.tap("#finish");
  for (const clock of [0, 1, 3, 4, 5]) await page.tap(`#clock-${clock}`);
  await page.tap("#undo");
  await page.back();
  await page.find("#finish");
  await page.reload();
  await page.tap("#finish");
  assert.equal(await page.faces(), "1 1 0 1 1 0");
  await page.find("#solve");
  await page.evaluate(() => document.getElementById("solve").focus());
  await page.type(Key.ENTER);
  assert.equal(await verdict(page), "Total: 1 press, proved cheapest.");
});

testInEachBrowser("a lock with named faces is taught, corrected and solved", async (page) => {
  await page.goto(`${APP}#view=new-lock`);
  await page.fill("#dials", "2");
  await page.choose("#faces", "Directions: N, E, S, W");
  await page.choose("#target", "All N");
  await page.tap("#add");
  await page.fill("#after-0-0", "s");
  await page.tap("#add");
  await page.fill("#after-1-1", "e");
  await page.tap('[aria-label="Dial 1 after press 1: less"]');
  await page.tap("#finish");
  // A turns the first dial and B both. From S E, B three times leaves E N, and A three times N N.
  assert.equal(await verdict(page), "Total: 6 presses, proved cheapest.");
  assert.equal(await page.faces(), "S E");
});

testInEachBrowser("tiles are swapped and picked, and solved", async (page) => {
  await page.goto(APP);
  await page.tap("#bundled .choice", "Eight puzzle");
  await page.tap("#clear");
  await page.tap("#clock-7");
  await page.tap("#clock-8");
  await page.tap("#clock-6");
  await page.tap("#picker .chip", "gap");
  assert.equal(await page.faces(), "1 2 3 4 5 6 _ 7 8");
  await page.tap("#solve");
  assert.match(await verdict(page), /^Total: 2 /);
});

testInEachBrowser("110 cells that are typed quickly are all kept, solved and linked to", async (page) => {
  await page.goto(linkTo("modulus = 2\n[grid]\nrows = 10\ncolumns = 11\nstencil = '#'", "view=board&"));
  await page.evaluate((first) => first.focus(), await page.find("#clock-0"));
  await page.type("1".repeat(110));
  await page.until((start) => location.hash.includes(start), `start=${"1.".repeat(109)}1&`);
  await page.tap("#solve");
  assert.equal(await verdict(page), "Total: 110 presses, proved cheapest.");
});

testInEachBrowser("Backspace that is held in File is all kept", async (page) => {
  const file = "modulus = 9\nmatrix = [[1]]\nstart = 2";
  await page.goto(linkTo(`${file}\n#${"-".repeat(150)}`, "view=file&"));
  await page.evaluate((area) => (area.focus(), area.setSelectionRange(999, 999)), await page.find("#toml"));
  await page.type(...Array(153).fill(Key.BACK_SPACE), "5");
  await page.reload();
  assert.equal(await page.evaluate((area) => area.value, await page.find("#toml")), file.replace("2", "5"));
  await page.tap("#solve");
  assert.equal(await verdict(page), "Total: 4 presses, proved cheapest.");
});
