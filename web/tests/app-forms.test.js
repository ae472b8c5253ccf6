// Teaching a lock and setting up a board.

import assert from "node:assert/strict";
import { test } from "node:test";
import { choose, goHome, open, savedFile, settled, tab, tapClocks, typeBoard, verdict } from "./app.js";
import { APP, LAPTOP, PHONE, assertInSight, clocksolveJson, faces, linkTo } from "./browser.js";

const NEW_LOCK = `${APP}#view=new-lock`;
const NEW_BOARD = `${APP}#view=new-board`;
/** The first switch really left dial 2 at 2. */
const WITH_A_SLIP = ["2 1 6 6 5", "3 3 6 6 5", "3 3 1 6 5", "3 3 2 2 5", "3 3 2 3 6", "4 3 2 3 5"];

function readings(page) {
  const read = (rows) => rows.map((row) => [...row.querySelectorAll("input")].map(({ value }) => value).join(" "));
  return page.$$eval(".observation .dials", read);
}

/** Types only what differs from what the row shows, as a player would. */
async function copy(page, row, reading) {
  for (const [dial, face] of reading.split(" ").entries()) {
    if ((await page.inputValue(`#${row}-${dial}`)) !== face) await page.fill(`#${row}-${dial}`, face);
  }
}

async function teach(page, [first, ...later]) {
  await page.fill("#dials", String(first.split(" ").length));
  await copy(page, "first", first);
  for (const [index, reading] of later.entries()) {
    await page.press("#add", "Enter");
    await copy(page, `after-${index}`, reading);
  }
}

async function slippedLock(t) {
  const page = await open(t, NEW_LOCK);
  await page.fill("#highest", "6");
  await page.selectOption("#target", "All 1");
  await teach(page, WITH_A_SLIP);
  return page;
}

test("correcting one number of a lock changes that number alone", async (t) => {
  const page = await slippedLock(t);
  await page.getByLabel("Dial 2 after press 1: less").tap();
  assert.deepEqual(await readings(page), WITH_A_SLIP.with(1, "3 2 6 6 5"));
  await page.click("#finish");
  assert.equal(await verdict(page), "Total: 10 presses, proved cheapest.");
});

test("what was copied stays when the faces or the number of dials change", async (t) => {
  const page = await slippedLock(t);
  await page.selectOption("#lowest", "0");
  assert.deepEqual(await readings(page), WITH_A_SLIP);
  await page.fill("#highest", "5");
  assert.deepEqual(await readings(page), WITH_A_SLIP);
  assert.equal(await page.textContent("#first-fault"), "Dial 3 has no face “6”. Its faces are 0 to 5.");
  await page.fill("#highest", "6");
  await page.fill("#dials", "2");
  await page.fill("#dials", "5");
  await page.selectOption("#faces", "Colours");
  assert.deepEqual(await readings(page), WITH_A_SLIP);
});

test("the second half of a double click or tap lands on nothing else", async (t) => {
  for (const device of [PHONE, LAPTOP]) {
    const page = await open(t, NEW_LOCK, device);
    await teach(page, ["1 2 3", "2 2 3"]);
    await page.locator("#add").scrollIntoViewIfNeeded();
    await page.dblclick("#add");
    assert.deepEqual(await readings(page), ["1 2 3", "2 2 3", "2 2 3"]);
    await page.getByLabel("Remove press 1").dblclick();
    assert.deepEqual(await readings(page), ["1 2 3", "2 2 3", "2 2 3"]);
    assert.equal(await page.locator(".remove").count(), 1);
  }
});

test("two quick clicks on one spot both count if something is typed between them", async (t) => {
  const page = await open(t, NEW_LOCK, LAPTOP);
  const click = (detail) =>
    page.$eval("#add", (add, detail) => add.dispatchEvent(new MouseEvent("click", { detail })), detail);
  await settled(page);
  await click(1);
  await page.fill("#after-0-0", "2");
  await click(2);
  assert.deepEqual(await readings(page), ["1 1 1", "2 1 1", "2 1 1"]);
});

test("a dial at its end stays there if it stops, and says so if it goes round", async (t) => {
  const page = await open(t, NEW_LOCK);
  await teach(page, ["4 1 1", "4 1 1"]);
  await page.getByLabel("Dial 1 after press 1: more").tap();
  assert.equal(await page.textContent("#notice"), "Dial 1 went round, from 4 to 1.");
  await page.getByText("So A turns dial 1 by +1.").waitFor();
  await page.click("#undo");
  await page.getByLabel("A dial stops at its ends").check();
  await page.getByLabel("Dial 1 after press 1: more").tap();
  assert.equal(await page.textContent("#notice"), "Dial 1 stops at 4.");
  assert.deepEqual(await readings(page), ["4 1 1", "4 1 1"]);
});

test("a wrong answer leads to a summary of the switches, and a check finds the slip", async (t) => {
  const page = await slippedLock(t);
  await page.click("#finish");
  await verdict(page);
  await page.click(":is(#doubt > summary, #advice)");
  assert.match(await page.textContent("#checks"), /A turns dial 1 by \+1, dial 2 by \+2.*B turns dial 3 by \+1/);

  await page.getByLabel("Press A again").click();
  await settled(page);
  await assertInSight(page, ["#before-5-0", "#after-5-0"]);
  // The lock was moved meanwhile. The true A turns the first two dials by one.
  await copy(page, "before-5", "1 1 1 1 2");
  await copy(page, "after-5", "2 2 1 1 2");
  assert.match(await page.textContent("#after-5-fault"), /A turned dial 2 by \+1, but in press 1 by \+2/);
  await page.fill("#after-0-1", "2");
  await page.click("#finish");
  await verdict(page);
  assert.equal(await faces(page), "2 2 1 1 2");
});

test("an unsolvable lock leads back to its readings, where Undo keeps the place", async (t) => {
  const page = await open(t, NEW_LOCK);
  await page.selectOption("#target", "All 1");
  await teach(page, ["1 1 2", "2 2 2", "2 3 3", "3 4 3"]);
  await page.getByLabel("Switch of press 3").fill("A");
  await page.click("#finish");
  assert.match(await verdict(page), /^Unsolvable/);
  await page.click("#readings");
  await page.getByLabel("Dial 1 after press 3: more").tap();
  const scrolled = () => page.$eval(".content", (content) => content.scrollTop);
  await page.click("#undo");
  assert.ok((await scrolled()) > 400);
  await assertInSight(page, ["#after-2-0"]);
  assert.equal(await page.inputValue("#after-2-0"), "3");
});

test("removing a press changes no other switch, and Undo brings it back", async (t) => {
  const page = await open(t, NEW_LOCK);
  await teach(page, ["1 1 1", "2 1 1", "2 2 1", "2 2 2"]);
  await page.getByLabel("Remove press 2").tap();
  assert.deepEqual(await page.locator(".outcome").allTextContents(), [
    "So A turns dial 1 by +1.",
    "So C turns dial 3 by +1.",
  ]);
  await page.reload();
  await page.click("#undo");
  assert.deepEqual(await readings(page), ["1 1 1", "2 1 1", "2 2 1", "2 2 2"]);
});

test("a lock has named faces, and a target that is tapped in", async (t) => {
  const page = await open(t, NEW_LOCK);
  await page.selectOption("#faces", "compass");
  await page.selectOption("#target", "A code that I tap in");
  await page.getByLabel("Dial 1 of the target: more").tap();
  await page.getByLabel("Dial 3 of the target: less").tap();
  await teach(page, ["e s e", "S W E", "S N S"]);
  await page.click("#finish");
  // For E N ?, the first dial needs A three times, and then the second needs B once.
  assert.equal(await verdict(page), "Total: 4 presses, proved cheapest.");
  assert.match(await page.textContent("#rule"), /N → E → S → W → N/);
  assert.match(await savedFile(page), /^target = "E N \?"$/m);
});

test("a face with a leading zero is not taken for one without", async (t) => {
  const page = await open(t, NEW_LOCK);
  await page.fill("#dials", "1");
  await page.selectOption("#faces", "names");
  await page.fill("#names", "01 10 1");
  await page.selectOption("#target", "01");
  await page.click("#add");
  await page.fill("#after-0-0", "10");
  await page.click("#finish");
  assert.equal(await verdict(page), "Total: 2 presses, proved cheapest.");
  assert.match(await savedFile(page), /target = "01"/);
});

test("a lock's board is tapped in anew, and stays when a reading is corrected", async (t) => {
  const page = await open(t, NEW_LOCK);
  await page.selectOption("#target", "All 1");
  await teach(page, ["1 1 1", "2 1 1", "2 2 1", "2 2 2"]);
  await page.click("#finish");
  await tab(page, "board", "#typed");
  await typeBoard(page, "4 4 1");
  await page.click("#change-rules");
  await page.getByText("the board that you tapped in: 4 4 1").waitFor();
  await page.fill("#first-2", "4");
  await page.click("#finish");
  await verdict(page);
  assert.equal(await faces(page), "4 4 1");
});

for (const [name, device] of Object.entries({ phone: PHONE, laptop: LAPTOP })) {
  test(`a lock is taught by taps, and each fault is at its field, on a ${name}`, async (t) => {
    const page = await open(t, APP, device);
    await choose(page, "Teach a lock");
    await page.getByLabel("Dial 3 at first: less").click();
    for (const [index, dials] of [[1, 2], [2, 3], []].entries()) {
      await page.press("#add", "Enter");
      for (const dial of dials) await page.getByLabel(`Dial ${dial} after press ${index + 1}: more`).click();
    }
    await page.click("#finish");
    assert.match(await page.textContent("#target-fault"), /what the dials must show/);
    await assertInSight(page, ["#target", "#target-fault"]);
    await page.selectOption("#target", "All 4");
    await page.click("#finish");
    assert.match(await page.textContent("#after-2-fault"), /No dial has moved/);
    await assertInSight(page, ["#after-2-0", "#after-2-fault"]);
    await page.getByLabel("Dial 3 after press 3: more").click();
    await page.click("#finish");
    // From 2 3 2, the first dial needs A twice, the second then B three times, and the third C three times.
    assert.equal(await verdict(page), "Total: 8 presses, proved cheapest.");
    assert.equal(await faces(page), "2 3 2");
    assert.equal(clocksolveJson(["solve", "-"], await savedFile(page))[0].cost, "8");
  });

  test(`a board is set up, tapped in, followed and saved on a ${name}`, async (t) => {
    const page = await open(t, APP, device);
    await choose(page, "Set up a board");
    await page.fill("#rows", "41");
    await page.click("#finish");
    await assertInSight(page, ["#rows", ".field .fault:not(:empty)"]);
    await page.fill("#rows", "3");
    await page.getByLabel("Columns: less").click();
    await page.locator("#shape").getByLabel("row 3, column 4").click();
    await page.reload();
    await page.click("#finish");

    await tapClocks(page, 0, 1, 4, 9);
    await page.reload();
    await page.click("#undo");
    assert.equal(await faces(page), "1 1 0 0 1 0 0 0 0 0 0");
    await assertInSight(page, ["#rule", ".board", "#status", "#undo", "#solve"]);

    await page.click("#solve");
    assert.equal(await verdict(page), "Total: 1 press, proved cheapest.");
    assert.equal(await page.getAttribute("[data-mark=next]", "data-name"), "r0c0");
    await page.click("#next");
    await page.reload();
    await page.waitForSelector(".solved");
    assert.equal(clocksolveJson(["solve", "-"], await savedFile(page))[0].cost, "1");
  });
}

test("a new board takes on no earlier rules, and its rule is in sight on every screen", async (t) => {
  const page = await open(t, NEW_BOARD);
  await page.selectOption("#pattern", "king");
  await page.getByLabel("The edges join up").check();
  await page.click("#finish");
  await tapClocks(page, 0);
  for (const view of ["answer", "play", "analysis", "board"]) {
    await tab(page, view);
    assert.match(await page.textContent("#rule summary"), /changes it and all eight around it\. The edges join up\./);
    await assertInSight(page, ["#rule summary", "#change-rules"], view);
  }
  await goHome(page);
  await choose(page, "Set up a board");
  await page.click("#finish");
  assert.equal(await page.textContent("#rule summary"), "A tap on a lamp changes it and its four neighbours.");
});

test("the rule is read off the puzzle, whatever its description says", async (t) => {
  const page = await open(t, "about:blank");
  const rules = {
    'pattern = "diagonal"\nself = false': /changes only its diagonal neighbours\.$/,
    'pattern = "knight"\nwrap = true': /changes it and those a knight's move away\. The edges join up\.$/,
    'pattern = "row-column"': /changes it and its row and column\.$/,
    'stencil = "##. / .#. / ..."\nwrap = true': /changes the pattern around it\. The edges join up\.$/,
  };
  for (const [rule, words] of Object.entries(rules)) {
    await page.goto(
      linkTo(`description = "stale"\nmodulus = 2\n[grid]\nrows = 6\ncolumns = 7\n${rule}`, "view=board&"),
    );
    await page.locator("#rule summary", { hasText: words }).waitFor();
  }
  assert.equal(await page.locator("#rule .pattern .on").count(), 3);
});

test("changing the rule, the size or the holes keeps the board", async (t) => {
  const page = await open(t, NEW_BOARD);
  await page.click("#finish");
  await typeBoard(page, "11000 / 11000 / 00000 / 00000 / 00001");
  await page.click("#change-rules");
  await page.selectOption("#pattern", "king");
  await page.fill("#rows", "1");
  await page.fill("#rows", "5");
  await page.locator("#shape").getByLabel("row 5, column 5").click();
  await page.fill("#columns", "6");
  await page.click("#finish");
  await page.click("#solve");
  assert.equal(await verdict(page), "Total: 1 press, proved cheapest.");
  assert.equal((await faces(page)).replaceAll(" ", ""), `110000110000${"0".repeat(17)}`);
});

test("a board of three colours asks for them in turning order, and for its target", async (t) => {
  const page = await open(t, NEW_BOARD);
  await page.fill("#rows", "1");
  await page.fill("#columns", "2");
  await page.selectOption("#faces", "Colours");
  await page.click("#finish");
  assert.match(await page.textContent("#faces-fault"), /in the order in which they come round/);
  const pick = (colour) => page.locator("#colours").getByText(colour).click();
  for (const colour of ["white", "green", "red"]) await pick(colour);
  await page.click("#finish");
  assert.match(await page.textContent("#target-fault"), /must show/);
  await page.selectOption("#target", "All white");
  await page.click("#finish");
  await typeBoard(page, "red red");
  await page.click("#solve");
  assert.equal(await verdict(page), "Total: 1 press, proved cheapest.");
  assert.match(await page.textContent("#rule"), /white → green → red → white/);

  await page.click("#change-rules");
  for (const colour of ["green", "green"]) await pick(colour);
  await page.click("#finish");
  await page.click("#solve");
  assert.equal(await verdict(page), "Total: 2 presses, proved cheapest.");
  assert.equal(await faces(page), "red red");
});

test("a board with pieces is entered by drawing them", async (t) => {
  const page = await open(t, NEW_BOARD);
  await page.fill("#rows", "2");
  await page.fill("#columns", "3");
  await page.click("#moves-pieces");
  const draw = async (piece, ...cells) => {
    const grid = page.getByRole("group", { name: `Piece ${piece}` });
    for (const [row, column] of cells) await grid.getByLabel(`row ${row}, column ${column}`).click();
  };
  await draw(1, [2, 2], [3, 2], [3, 3]);
  await page.click("#add");
  await draw(2, [1, 1], [2, 1], [3, 1]);
  assert.equal(await page.textContent("#piece-1-fault"), "This piece is larger than the board.");
  await page.getByLabel("Pieces may be rotated").check();
  await page.click("#finish");
  // The bar lies along the top, and the corner over its left end.
  await typeBoard(page, "011 / 110");
  await page.click("#solve");
  assert.match(await verdict(page), /^Total: 2 .*proved cheapest/);
  assert.match(await page.textContent("#rule"), /Place each of 2 pieces once/);
});

test("joined edges are in sight for pieces too", async (t) => {
  const page = await open(t, NEW_BOARD);
  await page.getByText("The edges join up").click();
  await page.click("#moves-pieces");
  await page.click(".piece .toggles button");
  await page.click("#finish");
  assert.equal(await page.textContent("#rule summary"), "Place the piece once. The edges join up.");
});
