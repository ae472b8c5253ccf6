// Tapping in and typing a board and its target, and what an unsolvable board is told.

import assert from "node:assert/strict";
import { test } from "node:test";
import { bundled, choose, open, savedFile, settled, suspects, tab, tapClocks, typeBoard, verdict } from "./app.js";
import { APP, LAPTOP, assertInSight, clocksolveJson, faces, linkTo } from "./browser.js";

const onBoard = (t, file, device) => open(t, linkTo(file, "view=board&"), device);
const pick = (page, face) => page.locator("#picker").getByText(face, { exact: true }).tap();

/** Two drawings side by side, in another order than the file's, with twelve positions to a dial. */
const TWO_SIDES = `modulus = 12
clocks = ["a", "b", "c", "d", "e", "f", "g"]
layout = "b a . . e . / c d . . g f"
switches = [[0], [1], [2], [3], [4], [5], [6]]`;

test("the keyboard alone enters a board and follows its answer", async (t) => {
  const page = await open(t, APP, LAPTOP);
  await page.getByText("The 5×5 classic").locator("xpath=ancestor::button").press("Enter");
  await page.waitForSelector("#solve");
  await page.keyboard.press("Tab");
  await page.keyboard.type(`110001${"0".repeat(19)}1u`);
  await page.press("#solve", "Enter");
  assert.equal(await verdict(page), "Total: 1 press, proved cheapest.");
  await page.keyboard.press("ArrowRight");
  assert.match(await page.textContent("#status"), /Done/);
});

test("typed rows go where they are drawn, and 12 o'clock is understood", async (t) => {
  const page = await onBoard(t, TWO_SIDES);
  for (const text of ["12 1 / 2 3 / 4 / 5 6", "12 1 4 / 2 3 5 6", "0, 1, 2, 3, 4, 5, 06"]) {
    await page.click("#clear");
    await typeBoard(page, text);
    assert.equal(await faces(page), "1 0 2 3 4 6 5", text);
  }
  await typeBoard(page, "1 2 3 4 / 5 6 7");
  assert.match(await page.textContent("#status"), /rows of 4, 3, but the board has 7 dials, in rows of 2, 2, 1, 2/);

  const squares = await onBoard(t, bundled("magic-squares"));
  await typeBoard(squares, "1234 / 5678");
  assert.equal(await faces(squares), "1 2 3 4 8 7 6 5");
});

test("a Rubik's Clock takes one tap for each dial", async (t) => {
  const page = await open(t);
  await choose(page, "Rubik's Clock", "#bundled");
  await assertInSight(page, [".board", "#picker", "#solve"]);
  // The front's two upper rows are at eight, and all else is at twelve.
  for (let dial = 0; dial < 14; dial++)
    await page.locator("#picker .chip", { hasText: dial < 6 ? /^8$/ : /12$/ }).tap();
  await page.tap("#solve");
  assert.match(await verdict(page), /^Total: 1 .*proved cheapest/);
});

test("a tap on a dial's rim points its hand there", async (t) => {
  const page = await onBoard(t, TWO_SIDES, LAPTOP);
  const { width, height } = await page.locator("#clock-2").boundingBox();
  await page.click("#clock-2", { position: { x: width * 0.88, y: height / 2 } });
  assert.equal(await faces(page), "0 0 3 0 0 0 0");
});

test("tiles are entered by swapping two, or by picking each face in turn", async (t) => {
  const page = await onBoard(t, bundled("eight-puzzle"));
  await settled(page);
  await assertInSight(page, [".board", "#picker", "#status", "#typed", "#solve"]);
  await page.click("#clear");
  await tapClocks(page, 7, 8);
  assert.equal(await faces(page), "1 2 3 4 5 6 7 _ 8");
  await tapClocks(page, 0);
  for (const face of "6 4 7 8 5 gap 3 2".split(" ")) await pick(page, face);
  await page.click("#solve");
  assert.match(await verdict(page), /^Total: 31 /);
});

test("the target “All the same” stays so under taps, and looks unlike “anything”", async (t) => {
  const page = await onBoard(t, "modulus = 2\nstart = '110 / 100 / 000'\n[grid]");
  await page.click("#enter-target");
  await page.selectOption("#all", "All the same");
  await page.waitForSelector('[data-face="="]');
  await tapClocks(page, 4, 4, 4);
  await page.keyboard.type("1");
  assert.equal(await faces(page), "= = = = = = = = =");
  await page.click("#solve");
  assert.equal(await verdict(page), "Total: 1 press, proved cheapest.");
});

test("no tap replaces a target that is a choice or a formula", async (t) => {
  const page = await open(t, linkTo(bundled("rotation-game"), "view=target&"));
  await tapClocks(page, 0);
  assert.equal(await page.getAttribute("#undo", "aria-disabled"), "true");
  await page.click("#solve");
  assert.match(await verdict(page), /^Total: 4 /);
});

test("what is refused is never solved, and cases keep their meaning when a target is written in", async (t) => {
  const page = await onBoard(t, bundled("lights-out"));
  await page.fill("#typed", "0 1 2");
  await page.click("#solve");
  await page.waitForSelector("#status[data-tone=refused]");
  await page.fill("#typed", "0");
  await page.click("#enter-target");
  await page.selectOption("#all", "All on");
  await page.click("#solve");
  assert.equal(await verdict(page), "Total: 15 presses, proved cheapest.");
  await tab(page, "file", "#toml");
  await page.click("#write-in");
  await page.waitForSelector("#write-in", { state: "detached" });
  const saved = await savedFile(page);
  assert.equal(clocksolveJson(["solve", "-"], saved)[0].cost, "15");
  assert.equal(clocksolveJson(["check", "-"], saved)[0].ok, true);
});

test("a face that a dial lacks is refused, and the board from before it is not solved", async (t) => {
  const page = await onBoard(t, "modulus = 60\nmatrix = [[1]]");
  await page.fill("#face", "61");
  await page.click("#solve");
  assert.match(await page.textContent("#status"), /not a face/);
  await page.fill("#face", "58");
  await page.click("#solve");
  assert.equal(await verdict(page), "Total: 2 presses, proved cheapest.");
});

test("a puzzle without a start asks for one before it is played", async (t) => {
  const page = await open(t, linkTo("modulus = 3\nmatrix = [[1]]", "view=play&"));
  assert.match(await page.textContent("#status"), /nothing to solve or play yet/);
});

test("a level can be loaded again after it was changed", async (t) => {
  const page = await onBoard(t, bundled("lights-out"));
  await tapClocks(page, 0);
  assert.equal(await page.inputValue("#level"), "");
  await page.selectOption("#level", "start");
  await page.waitForSelector('[data-name="r0c0"][data-face="1"]');
});

test("an unsolvable board marks just the cells whose change alone would make it solvable", async (t) => {
  const page = await onBoard(t, bundled("lights-out"));
  await tapClocks(page, 0);
  await page.click("#solve");
  assert.match(await verdict(page), /^Unsolvable/);
  await page.waitForSelector("#advice[aria-busy=false]");
  const start = (await faces(page)).split(" ");
  const mending = start.flatMap((face, clock) => {
    const [{ status }] = clocksolveJson(["solve", "lights-out", "--start", start.with(clock, 1 - face).join("")]);
    return status === "solved" ? [`r${Math.floor(clock / 5)}c${clock % 5}`] : [];
  });
  assert.deepEqual(await suspects(page), mending);
  assert.match(await page.textContent("#advice"), new RegExp(`any one of the ${mending.length} lamps marked`));
  assert.equal(await page.isVisible("#proof p"), false);

  await page.getByText("Check the board").click();
  await page.waitForSelector("#solve");
  assert.deepEqual(await suspects(page), mending);
  await tapClocks(page, 0);
  await page.click("#solve");
  assert.equal(await verdict(page), "Total: 5 presses, proved cheapest.");
});

test("a slip is named with the face that mends it, and none is made up", async (t) => {
  const page = await open(t, linkTo("modulus = 5\nfirst_id = 1\nstart = '2 2 4'\nmatrix = [[1, 1, 1]]"));
  await page.getByText("It could be solved if dial 3 were 2.").waitFor();
  await page.goto(linkTo("modulus = 5\nstart = '1 2 4'\nmatrix = [[1, 1, 1]]"));
  await page.getByText("No change of one dial alone would make it solvable.").waitFor();
  await page.goto(linkTo(bundled("eight-puzzle"), "level=2&"));
  await page.getByText("Were two tiles mixed up?").waitFor();
  assert.deepEqual(await suspects(page), []);
});

test("on a phone a description and a proof can be read whole", async (t) => {
  const description = `${"A long description, ".repeat(20)}to its end.`;
  const page = await open(t, linkTo(`description = "${description}"\nmodulus = 5\nstart = '1 2'\nmatrix = [[1, 1]]`));
  await settled(page);
  await page.click("#proof summary");
  await page.locator("#proof p").scrollIntoViewIfNeeded();
  await assertInSight(page, ["#proof p"]);
  await page.click("#rule summary");
  assert.equal(await page.textContent("#rule .card p"), description);
  await assertInSight(page, ["#rule .card p"]);
});

test("a large board is drawn as it comes into sight, and takes taps and arrow keys anywhere", async (t) => {
  const page = await onBoard(t, "modulus = 2\n[grid]\nrows = 120\ncolumns = 10");
  await settled(page);
  const far = page.locator('[data-name="r118c4"]');
  assert.equal(await far.evaluate((clock) => clock.checkVisibility({ contentVisibilityAuto: true })), false);
  await page.$eval(".stage", (stage) => stage.scrollTo(0, stage.scrollHeight));
  await far.tap();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  const lit = await page.$$eval('.clock[data-face="1"]', (clocks) => clocks.map((clock) => clock.dataset.name));
  assert.deepEqual(lit, ["r118c4", "r119c4"]);
});
