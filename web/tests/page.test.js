// The exported page, played well and badly.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { LAPTOP, PHONE, assertInSight, clocksolveJson, exported, faces, launch, scratch, visit } from "./browser.js";

const browser = await launch();
after(() => browser.close());

const BEST = /Solved at the least cost!/;
const open = (t, puzzle, device, ...options) => visit(browser, t, exported(puzzle, ...options), device);
const control = (page, index) => page.locator(`[data-switch="${index}"]`).first();

async function press(page, ...indices) {
  for (const index of indices) await control(page, index).click();
}

async function assertShows(page, cost, status) {
  assert.match(await page.textContent("#status"), status);
  assert.equal(await page.textContent("#cost"), String(cost));
}

async function followHelp(page) {
  for (let left = 60; left > 0 && (await page.getAttribute("#step", "aria-disabled")) === "false"; left--) {
    await page.keyboard.press("n");
  }
}

test("every bundled puzzle has board, status and Undo in sight together", async (t) => {
  const pages = clocksolveJson(["list"]).map(({ name }) => [name, exported(name)]);
  pages.push(["10×10", exported("modulus = 2\nstart = 1\n[grid]\nrows = 10\ncolumns = 10")]);
  for (const device of [PHONE, LAPTOP]) {
    const page = await visit(browser, t, "about:blank", device);
    for (const [name, address] of pages) {
      await page.goto(address);
      await assertInSight(page, [".stage", ".board", "#status", "#undo", "#step"], name);
    }
  }
});

test("after eight right presses of nine, help makes the ninth", async (t) => {
  const page = await open(t, "clocksync", LAPTOP);
  const [{ presses }] = clocksolveJson(["solve", "clocksync"]);
  const order = presses.flatMap((count, index) => Array(count).fill(index));
  await press(page, ...order.slice(1).reverse());
  await page.click("#step");
  await assertShows(page, 9, BEST);
  assert.equal(await faces(page), Array(16).fill(12).join(" "));
});

test("help leads on after wrong presses", async (t) => {
  const page = await open(t, "clocksync");
  await page.selectOption("#level", "two presses");
  await press(page, 0, 3);
  await followHelp(page);
  // Each wrong press takes three more to come round.
  await assertShows(page, 2 + 3 + 3 + 2, /Solved!/);
});

test("at a dead end, help says so and offers the last board that wasn't one", async (t) => {
  const page = await open(t, 'modulus = 6\noverflow = "block"\nmatrix = [[2], [1]]\nstart = 0\ntarget = 4');
  await press(page, 1, 0, 0);
  await page.click("#step");
  await assertShows(page, 3, /can't be reached from this board/);
  assert.equal(await faces(page), "5");
  await page.getByRole("button", { name: "Go back 1 move" }).click();
  assert.equal(await faces(page), "3");
  await page.click("#undo");
  assert.equal(await faces(page), "5");
  await page.click("#redo");
  await page.click("#step");
  await assertShows(page, 3, /Solved!/);
});

test("after play past the target, help offers the board that was won", async (t) => {
  const page = await open(t, 'modulus = 6\noverflow = "block"\nmatrix = [[1]]\nstart = 0\ntarget = 2');
  await press(page, 0, 0, 0);
  await page.click("#step");
  await page.getByRole("button", { name: "Go back 1 move" }).click();
  await assertShows(page, 2, BEST);
});

test("where its search is too short, help admits that it doesn't know", async (t) => {
  const counters = 'clocks = 4\nmodulus = 900\noverflow = "block"\nstart = 0\ntarget = 600';
  const page = await open(t, `${counters}\nswitches = [[0, 1, 2, 3], [0, 1], [1, 2], [2, 3], [0, 2, 3]]`);
  await press(page, 4);
  await page.click("#step");
  await assertShows(page, 1, /No way on from this board was found. A way is known from 1 move back/);
});

test("a press, help and Restart can each be undone and redone", async (t) => {
  const page = await open(t, "lights-out");
  const boards = [await faces(page)];
  for (const selector of ['[data-switch="7"]', "#step", "#reset", '[data-switch="3"]']) {
    await page.tap(selector);
    boards.push(await faces(page));
  }
  assert.equal(boards[3], boards[0]);
  for (const board of boards.slice(0, -1).reverse()) {
    await page.tap("#undo");
    assert.equal(await faces(page), board);
  }
  for (const board of boards.slice(1)) {
    await page.tap("#redo");
    assert.equal(await faces(page), board);
  }
});

test("level and game outlast a reload, Back and another level", async (t) => {
  const page = await open(t, "lights-out");
  await page.selectOption("#level", "all lit");
  await press(page, 0, 12);
  const board = await faces(page);
  const leavings = [
    () => page.reload(),
    () => page.goto("about:blank").then(() => page.goBack()),
    () => page.selectOption("#level", "centre").then(() => page.selectOption("#level", "all lit")),
  ];
  for (const leave of leavings) {
    await leave();
    assert.deepEqual([await page.inputValue("#level"), await faces(page)], ["all lit", board]);
    assert.match(await page.textContent("#least"), /15/);
  }
  await page.click("#undo");
  await assertShows(page, 1, /Undone/);
});

test("the keyboard alone plays, and the focus is never lost", async (t) => {
  const page = await open(t, "lights-out", LAPTOP);
  const type = async (keys) => {
    for (const key of keys.split(" ")) await page.keyboard.press(key);
  };
  await type("Tab ArrowDown Tab n");
  assert.equal(await page.inputValue("#level"), "centre");
  await assertShows(page, 1, BEST);
  await type("u ArrowRight ArrowRight ArrowDown ArrowDown Enter");
  await assertShows(page, 1, BEST);
  await type("Tab Tab Tab Enter Enter");
  await assertShows(page, 0, /Undone/);
  assert.equal(await page.evaluate(() => document.activeElement.id), "undo");
});

test("a finger that rests on a switch previews it without pressing", async (t) => {
  const page = await open(t, "clocksync");
  const { x, y } = await control(page, 0).boundingBox();
  const session = await page.context().newCDPSession(page);
  await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: x + 9, y: y + 9 }] });
  await page.waitForTimeout(600);
  await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  assert.deepEqual(await page.locator("[data-mark=effect] .name").allTextContents(), ["0", "1", "2"]);
  await control(page, 1).tap();
  await assertShows(page, 1, /Pressed switch 1/);
});

test("an amount is played as typed, or refused", async (t) => {
  const page = await open(t, "rubiks-clock");
  await page.click("#all-switches summary");
  const start = await faces(page);
  for (const amount of ["0", "1.5", "", "two"]) {
    await page.fill("#amount", amount);
    await press(page, 0);
    await assertShows(page, 0, /Refused/);
  }
  assert.equal(await faces(page), start);
  await page.fill("#amount", "−2");
  await press(page, 0, 0, 0);
  const [verified] = clocksolveJson(["verify", "rubiks-clock", "--sequence", "front-UL*-2 ".repeat(3)]);
  assert.equal(await faces(page), verified.state);
  await assertShows(page, verified.cost, /by −2/);
  assert.equal(await control(page, 0).locator(".tally").textContent(), "−6");
});

test("Backwards holds for an amount that is typed after it, and a minus ticks it only while it stands", async (t) => {
  const page = await open(t, 'modulus = 100\nturn = "any"\nmatrix = [[1]]\nstart = 50');
  const pressBy = async (amount) => {
    await page.fill("#amount", amount);
    await press(page, 0);
    return [await faces(page), await page.isChecked("#backwards")];
  };
  assert.deepEqual(await pressBy("-2"), ["48", true]);
  assert.deepEqual(await pressBy("5"), ["53", false]);
  await page.check("#backwards");
  assert.deepEqual(await pressBy("10"), ["43", true]);
  await page.getByRole("button", { name: "More" }).click();
  await press(page, 0);
  assert.equal(await faces(page), "32");
});

test("keys that are typed in the level list move the list, and leave the games alone", async (t) => {
  const cases = 'case = [{ name = "run", start = 2 }, { name = "up", start = 3 }]';
  const page = await open(t, `modulus = 9\nmatrix = [[1]]\nstart = 1\n${cases}`, LAPTOP);
  await press(page, 0, 0, 0);
  await page.press("#level", "r");
  assert.deepEqual([await page.inputValue("#level"), await faces(page)], ["run", "2"]);
  await page.selectOption("#level", "start");
  assert.equal(await faces(page), "4");
});

test("a win offers the next level that is another task, and the last offers none", async (t) => {
  const cases = 'case = [{ name = "again", start = 1 }, { name = "other", start = 2 }]';
  const page = await open(t, `modulus = 3\nmatrix = [[1]]\nstart = 1\n${cases}`);
  assert.equal(await page.isVisible("#next-level"), false);
  await press(page, 0, 0);
  await page.getByRole("button", { name: "Next level: other" }).tap();
  assert.deepEqual([await page.inputValue("#level"), await faces(page)], ["other", "2"]);
  await press(page, 0);
  await assertShows(page, 1, BEST);
  assert.equal(await page.isVisible("#next-level"), false);
});

test("two tabs share a level's game, and Undo reaches what a tab that was behind played over", async (t) => {
  const page = await open(t, "modulus = 90\nmatrix = [[1], [10]]\nstart = 1");
  const [other, behind] = [await page.context().newPage(), await page.context().newPage()];
  await behind.addInitScript(() => addEventListener("storage", (event) => event.stopImmediatePropagation()));
  for (const tab of [other, behind]) await tab.goto(page.url());
  await press(page, 0);
  await other.getByText("another tab").waitFor();
  await press(other, 0);
  await page.waitForSelector('[data-face="3"]');
  await press(behind, 1);
  await page.waitForSelector('[data-face="11"]');
  await page.click("#undo", { clickCount: 2 });
  assert.equal(await faces(page), "3");
});

test("where storage is refused, a notice says so and play goes on", async (t) => {
  const page = await open(t, "lights-out");
  assert.equal(await page.isVisible("#warning"), false);
  await page.evaluate(() => (Storage.prototype.setItem = () => JSON.parse("")));
  await press(page, 0, 1);
  await page.click("#undo");
  await assertShows(page, 1, /Undone/);
  assert.equal(await page.isVisible("#warning"), true);
});

test("a game that release 2 saved opens, with its Undo and Redo", async (t) => {
  const page = await open(t, 'modulus = 2\nstart = "1 1 0 1 0"\n[grid]\nrows = 1\ncolumns = 5\nstencil = "#"');
  const save = '{"actions":[{"switch":0,"times":1},{"backTo":0},{"switch":4,"times":1}],"standing":2}';
  await page.evaluate((save) => localStorage.setItem("clocksolve game 37wygfezasgo2", save), save);
  await page.reload();
  await page.click("#redo");
  assert.equal(await faces(page), "1 1 0 1 1");
  await page.click("#undo", { clickCount: 2 });
  assert.equal(await faces(page), "0 1 0 1 0");
});

test("on a phone, a long description and a long reason are whole, and the board stays put", async (t) => {
  const names = ["drawbridge", "portcullis", "watchtower", "gatehouse", "barbican"];
  const wanted = names.map((name) => `${name} = 1`).join(", ");
  const file = `description = "${"A long story. ".repeat(12)}"\nclocks = ${JSON.stringify(names)}\nmodulus = 9\nstart = 2
    switch = [{ name = "the heavy iron lever", clocks = [0], if = { ${wanted} } }]`;
  const page = await open(t, file);
  const before = await page.locator(".board").boundingBox();
  await press(page, 0);
  await assertShows(page, 0, /but drawbridge is 2/);
  const isWhole = (part) => part.scrollHeight <= part.clientHeight + 1;
  for (const selector of [".masthead > div", ".masthead p", "#status"])
    assert.ok(await page.$eval(selector, isWhole), selector);
  await assertInSight(page, ["#status"]);
  assert.deepEqual(await page.locator(".board").boundingBox(), before);
});

test("of 123×123 lamps only those in sight are drawn, and the far corner plays too", async (t) => {
  const page = await open(t, "modulus = 2\nstart = 1\n[grid]\nrows = 123\ncolumns = 123", LAPTOP, "--no-solution");
  await page.waitForSelector(".face.lit");
  assert.ok((await page.evaluate(() => document.querySelectorAll(".face").length)) < (123 * 123) / 4);
  await page.$eval(".stage", (stage) => stage.scrollTo(1e6, 1e6));
  await page.click('[data-name="r122c122"] > .face');
  await page.waitForSelector('[data-name="r122c121"] > .face:not(.lit)');
  await assertShows(page, 1, /Pressed r122c122/);
  await page.evaluate(() => {
    for (let step = 0; step < 100; step++) {
      document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowUp", bubbles: true }));
    }
  });
  await page.keyboard.press("Enter");
  await assertShows(page, 2, /Pressed r22c122/);
});

test("each refusal gives its reason", async (t) => {
  const page = await open(
    t,
    `clocks = ["door", "dial"]
    faces = [["shut", "open"], [1, 2, 3]]
    overflow = ["wrap", "block"]
    start = "shut 3"
    target = "open 1"
    avoid = { door = "open", dial = 3 }
    switch = [
      { name = "up", clocks = ["dial"] },
      { name = "kick", clocks = ["door"] },
      { name = "enter", clocks = ["dial"], if = { door = "open" } },
      { name = "down", clocks = ["dial"], step = -1, max_presses = 1 },
      { name = "spin", clocks = ["dial"], turn = "any" },
    ]`,
  );
  const reasons = [/up would push dial past its end/, /forbidden board, where door is open and dial is 3/];
  reasons.push(/only if door is open, but door is shut/);
  for (const [index, reason] of reasons.entries()) {
    await press(page, index);
    await assertShows(page, 0, reason);
  }
  await press(page, 3, 3);
  await assertShows(page, 1, /at most 1 time/);
  await page.check("#backwards");
  await press(page, 0);
  await assertShows(page, 1, /up can't go backwards/);
});

test("costs and steps past 2^53 are exact", async (t) => {
  const dear = "{ clocks = [0], cost = 9007199254740993 }";
  const far = '{ clocks = [1], step = 2147483646, turn = "any" }';
  const page = await open(t, `modulus = [4, 2147483647]\nclocks = 2\nstart = "1 0"\nswitch = [${dear}, ${far}]`);
  await press(page, 0, 0, 0);
  await assertShows(page, 3n * 9007199254740993n, BEST);
  await page.fill("#amount", "2147483645");
  await press(page, 1);
  assert.equal(await faces(page), "0 2");
});

test("clocks show their names, and lamps shine when they are on", async (t) => {
  const lamps = 'clocks = ["red", "green"]\nfaces = ["on", "off"]\nstart = "on off"\ntarget = "off"';
  const page = await open(t, `${lamps}\n[graph]\nedges = [["red", "green"]]`);
  assert.deepEqual(await page.locator(".name").allInnerTexts(), ["red", "green"]);
  assert.deepEqual(await page.locator(".face.lit").allTextContents(), ["on"]);
});

test("lamps, tiles and dials are called so", async (t) => {
  const page = await open(t, "lights-out");
  await assertShows(page, 0, /Tap a lamp/);
  await page.goto(exported("rotation-game"));
  await assertShows(page, 0, /Target: tiles 6, 7/);
  await page.goto(exported("trapped-lock"));
  await assertShows(page, 0, /Target: dial 0 at 0, dial 1 at 2/);
});

test("a board has labels, and a clock without a switch is no button", async (t) => {
  const page = await open(t, 'modulus = 2\nfirst_id = 1\nstart = 0\n[grid]\nshape = "#o / .#"');
  assert.deepEqual(await page.locator(".ruler").allTextContents(), ["r1", "r2", "c1", "c2"]);
  assert.equal(await page.getByRole("img").getAttribute("data-name"), "r1c2");
});

test("the hexagon is one, and Rubik's Clock has two sides", async (t) => {
  const centres = (page) =>
    page.$$eval(".clock", (clocks) => clocks.map((clock) => clock.getBoundingClientRect().toJSON()));
  const cells = await centres(await open(t, "hex-arrows"));
  const distances = [0, 3, 15, 21, 33, 36].map((at) =>
    Math.hypot(cells[at].x - cells[18].x, cells[at].y - cells[18].y),
  );
  assert.ok(Math.max(...distances) - Math.min(...distances) < 2, `${distances}`);
  const dials = await centres(await open(t, "rubiks-clock"));
  assert.ok(dials.slice(9).every((back) => dials.slice(0, 9).every((front) => back.left > front.right)));
});

test("a pack has different boards, and --no-solution leaves help and costs out", async (t) => {
  const folder = join(scratch, "pack");
  mkdirSync(folder);
  writeFileSync(join(folder, "a.toml"), "modulus = 2\nstart = 1\n[grid]\nrows = 2\ncolumns = 2");
  writeFileSync(join(folder, "b.toml"), "modulus = 9973\nstart = 1\nmatrix = [[1]]");
  const page = await open(t, folder, PHONE, "--no-solution");
  assert.equal(await faces(page), "1 1 1 1");
  await page.selectOption("#level", { index: 1 });
  await page.keyboard.press("n");
  assert.equal(await faces(page), "1");
  assert.equal(await page.locator("#step, #least").count(), 0);
  assert.doesNotMatch(await page.content(), /:9972|cost&quot;:4/);
});

test("names stay text", async (t) => {
  const file = readFileSync(new URL("../../tests/cli/awkward-names.toml", import.meta.url), "utf8");
  const page = await open(t, file);
  await press(page, 0, 1);
  assert.equal(await page.locator("b, img").count(), 0);
  assert.equal(await page.textContent("h1"), '</script><b>시계</b> & "co"');
  assert.equal(await page.title(), await page.textContent("h1"));
});
