// Nothing that was entered is lost: not to Back, a level, a link, another tab, refused storage or a new release.

import assert from "node:assert/strict";
import { test } from "node:test";
import { address, bundled, choose, goHome, open, savedFile, settled, tab, tapClocks, verdict } from "./app.js";
import { APP, LAPTOP, faces, linkTo } from "./browser.js";

const ROW = "modulus = 2\nstart = '1 0 0 1 1'\n[grid]\nrows = 1\ncolumns = 5\nstencil = '#'";

async function press(page, ...cells) {
  for (const cell of cells) await page.click(`.screen [data-name="r0c${cell}"]`);
}

async function shown(page) {
  await settled(page);
  return faces(page);
}

async function secondTab(page, link) {
  const other = await page.context().newPage();
  await other.goto(link);
  await settled(other);
  return other;
}

test("a board is still there after Back and Next, and after Forward", async (t) => {
  const page = await open(t);
  await choose(page, "Set up a board");
  await page.click("#finish");
  await tapClocks(page, 0, 7);
  const entered = await faces(page);
  await page.goBack();
  await page.click("#finish");
  await page.waitForSelector("#solve");
  assert.equal(await faces(page), entered);
  await page.goBack();
  await page.waitForSelector("#finish");
  await page.goForward();
  await page.waitForSelector("#solve");
  assert.equal(await faces(page), entered);
});

test("a reload that finds an older link and no state, as in WebKit, shows the latest board", async (t) => {
  const link = linkTo(ROW, "view=board&");
  const page = await open(t, link);
  await tapClocks(page, 1, 2);
  await address(page);
  await page.evaluate((link) => history.replaceState(null, "", link), link);
  await page.reload();
  assert.equal(await shown(page), "1 1 1 1 1");
  await page.goto(`${APP}#tom`);
  await page.waitForSelector("#problem");
  await page.reload();
  await page.waitForSelector("#problem");
});

test("an edit in File is still there after Back, and Undo leads to it from another screen", async (t) => {
  const page = await open(t, linkTo(ROW, "view=board&"));
  await tab(page, "file", "#toml");
  const edited = ROW.replace("1 0 0 1 1", "0 0 0 0 1");
  await page.fill("#toml", edited);
  await page.goBack();
  await page.waitForSelector("#clear");
  assert.equal(await faces(page), "0 0 0 0 1");
  await tab(page, "file", "#toml");
  assert.equal(await page.inputValue("#toml"), edited);
  await tab(page, "board", "#clear");
  await page.click("#undo");
  assert.equal(await page.inputValue("#toml"), ROW);
  await page.click("#redo");
  assert.equal(await page.inputValue("#toml"), edited);
});

test("Home lists the player's own puzzles, then the best known, and a look at one of those loses nothing", async (t) => {
  const page = await open(t);
  const titles = (list) => page.locator(`${list} strong`).allTextContents();
  await choose(page, "Set up a board");
  await page.click("#finish");
  await tapClocks(page, 3);
  const entered = await faces(page);
  await goHome(page);
  await choose(page, "Lights Out", "#bundled");
  await goHome(page);
  assert.deepEqual(await titles("#recent"), ["My 5×5 board"]);
  assert.deepEqual((await titles("#bundled")).slice(0, 3), ["Lights Out", "Eight puzzle", "Rubik's Clock"]);
  await page.getByLabel("Remove My 5×5 board").click();
  await page.getByText("Put it back").press("Enter");
  await page.reload();
  await choose(page, "My 5×5 board", "#recent");
  assert.equal(await faces(page), entered);
});

test("loading a level or tapping leaves the file as it was, and Undo brings the tapped board back", async (t) => {
  const file = bundled("lights-out");
  const page = await open(t, linkTo(file, "view=board&"));
  await tapClocks(page, 0);
  const entered = await faces(page);
  assert.equal(await savedFile(page), file);
  await tab(page, "board", "#level");
  await page.selectOption("#level", "centre");
  assert.equal(await savedFile(page), file);
  await page.click("#undo");
  await page.waitForSelector("#clear");
  assert.equal(await shown(page), entered);
});

test("a change in File keeps the board, and asks where that no longer fits", async (t) => {
  const page = await open(t, linkTo(ROW, "view=board&"));
  await tapClocks(page, 1);
  await page.click("#change-rules");
  await page.fill("#toml", "modulus = 2\nstart = 1\n[grid]\nrows = 1\ncolumns = 2");
  await page.click("#solve");
  await page.waitForSelector("#misfit");
  const elsewhere = await open(t, await address(page));
  assert.match(await elsewhere.inputValue("#toml"), /columns = 2$/);
  await page.getByText("Back to the file").press("Enter");
  await page.fill("#toml", `${ROW}\ncost = 2`);
  await page.click("#solve");
  assert.match(await verdict(page), /cost 8 /);
  assert.equal(await faces(page), "1 1 0 1 1");
});

test("a file that is opened replaces nothing, and is saved as it came", async (t) => {
  const page = await open(t, linkTo(ROW, "view=file&"));
  const file = 'name = "Mine"\r\nmodulus = 5\r\nmatrix = [[1]]\r\nstart = 2\r\n';
  await settled(page);
  await page.setInputFiles("[type=file]", { name: "mine.toml", mimeType: "text/plain", buffer: Buffer.from(file) });
  await page.locator("h1", { hasText: "Mine" }).waitFor();
  await page.press("#solve", "Enter");
  assert.equal(await verdict(page), "Total: 3 presses, proved cheapest.");
  assert.equal(await savedFile(page), file);
  await goHome(page);
  await choose(page, "Puzzle file", "#recent");
  assert.equal(await faces(page), "1 0 0 1 1");
});

test("a link holds the game, and from disk says that it works only here", async (t) => {
  const page = await open(t, linkTo(ROW, "view=play&"), LAPTOP);
  await page.evaluate(() => (navigator.clipboard.writeText = async (text) => (window.copied = text)));
  await press(page, 0, 1, 3);
  await page.click("#share");
  assert.match(await page.textContent("#notice:not(:empty)"), /your game\..*works only here/);
  const link = await page.evaluate(() => window.copied);
  assert.equal(await address(page), link);

  const elsewhere = await open(t, link);
  assert.equal(await shown(elsewhere), "0 1 0 0 1");
  for (let undone = 0; undone < 2; undone++) await elsewhere.click("#undo");
  assert.equal(await faces(elsewhere), "0 0 0 1 1");
  await elsewhere.click("#redo");
  assert.equal(await faces(elsewhere), "0 1 0 1 1");
});

test("a win leads to the next level, and each level keeps its game", async (t) => {
  const cases = "[[case]]\nstart = '1 0 0 1 1'\n[[case]]\nname = 'last'\nstart = '0 0 1 0 0'";
  const page = await open(t, linkTo(`${ROW}\n${cases}`, "view=play&"));
  await press(page, 0, 3, 4);
  await page.getByRole("button", { name: /Next level/ }).click();
  await page.waitForSelector('main:not([inert]) [data-name="r0c2"][data-face="1"]');
  await tab(page, "board", "#level");
  await page.selectOption("#level", "start");
  await tab(page, "play", ".solved");
  assert.equal(await page.textContent("#cost"), "3");
});

test("one level in two tabs keeps both games, and says so", async (t) => {
  const link = linkTo(ROW, "view=play&");
  const page = await open(t, link);
  await press(page, 0);
  const other = await secondTab(page, link);
  await press(other, 1);
  await page.reload();
  assert.equal(await shown(page), "0 0 0 1 1");
  await press(page, 4);
  assert.match(await page.textContent("#warning"), /Another tab.*Both versions are kept/);
  await other.reload();
  assert.equal(await shown(other), "0 1 0 1 1");

  const games = [];
  for (const index of [0, 1]) {
    const third = await secondTab(page, APP);
    await third.locator("#recent .choice").nth(index).click();
    await third.waitForSelector("#cost");
    games.push(await faces(third));
  }
  assert.deepEqual(games, ["0 0 0 1 0", "0 1 0 1 1"]);
});

const REFUSALS = {
  "switched off": () => {
    const refuse = () => {
      throw new DOMException("", "SecurityError");
    };
    for (const area of ["localStorage", "sessionStorage"]) Object.defineProperty(window, area, { get: refuse });
  },
  full: () => {
    Storage.prototype.setItem = () => {
      throw new DOMException("", "QuotaExceededError");
    };
  },
};

for (const [how, refuse] of Object.entries(REFUSALS)) {
  test(`where storage is ${how} there is a notice, and a form and its game outlast a reload`, async (t) => {
    const page = await open(t, "about:blank");
    await page.addInitScript(refuse);
    await page.goto(`${APP}#view=new-board`);
    await page.fill("#rows", "1");
    assert.match(await page.textContent("#warning"), /won't store your work/);
    await page.click("#warning button");
    await page.click("#finish");
    await tapClocks(page, 2);
    await tab(page, "play", "#cost");
    await press(page, 0);
    await address(page);
    await page.reload();
    assert.equal(await shown(page), "1 1 1 0 0");
    await page.click("#change-rules");
    assert.equal(await page.inputValue("#rows"), "1");
    await page.fill("#rows", "2");
    await goHome(page);
    await choose(page, "My 2×5 board", "#recent");
  });
}

test("where storage takes a board and then no more, a reload shows the latest", async (t) => {
  const page = await open(t, linkTo(ROW, "view=board&"));
  await tapClocks(page, 0);
  await page.evaluate(REFUSALS.full);
  await tapClocks(page, 1);
  await address(page);
  await page.reload();
  assert.equal(await shown(page), "0 1 0 1 1");
});

test("a Home that another tab has outrun opens, removes and puts back the latest board", async (t) => {
  const page = await open(t, linkTo(ROW, "view=board&"));
  await settled(page);
  const home = await secondTab(page, APP);
  await tapClocks(page, 0);
  await home.click("#recent .remove");
  await home.getByText("Put it back").press("Enter");
  await choose(home, "Puzzle file", "#recent");
  assert.equal(await faces(home), "0 0 0 1 1");

  await goHome(home);
  await home.click("#recent .remove");
  await tapClocks(page, 1);
  await home.getByText("Put it back").press("Enter");
  await choose(home, "Puzzle file", "#recent");
  assert.equal(await faces(home), "0 1 0 1 1");
});

test("a file is pasted in from Home, played, and listed there", async (t) => {
  const page = await open(t);
  await page.getByText("Write or paste one").click();
  await page.fill("#toml", ROW);
  await tab(page, "play", "#cost");
  await press(page, 0);
  await goHome(page);
  await choose(page, "Puzzle file", "#recent");
  assert.equal(await shown(page), "0 0 0 1 1");
});

test("where storage fills up, an older puzzle gives up its Undo and no board is lost", async (t) => {
  const page = await open(t, linkTo(ROW, "view=board&"));
  await tapClocks(page, 0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 3);
  await page.evaluate(() => {
    for (let size = 2 ** 23; size >= 1; size /= 2) {
      try {
        localStorage.filler = (localStorage.filler ?? "") + "x".repeat(size);
      } catch {
        // A smaller piece may still fit.
      }
    }
  });
  await goHome(page);
  await choose(page, "Set up a board");
  await page.fill("#rows", "2");
  assert.equal(await page.textContent("#warning"), "");
  const other = await secondTab(page, APP);
  assert.deepEqual(await other.locator("#recent strong").allTextContents(), ["My 2×5 board", "Puzzle file"]);
  await choose(other, "Puzzle file", "#recent");
  assert.equal(await faces(other), "0 1 1 0 1");
});

test("a link of release 2 with every field opens", async (t) => {
  const file = "modulus%20%3D%203%0Amatrix%20%3D%20%5B%5B1%2C%201%5D%5D";
  const page = await open(t, `${APP}#view=answer&level=0&start=1.2&target=0.x&length=29&toml=${file}`);
  assert.equal(await verdict(page), "Total: 2 presses, proved cheapest.");
  await page.goto(`${APP}#view=target&start=1.2&target=same&length=29&toml=${file}`);
  await page.waitForSelector('[data-face="="]');
});

/** As release 2 wrote them. */
const STORED_BY_RELEASE_2 = {
  "clocksolve game 37wygfezasgo2":
    '{"actions":[{"switch":0,"times":1},{"switch":3,"times":1},{"switch":4,"times":1}],"standing":2}',
  "clocksolve last place":
    '{"view":"play","question":{"toml":"name = \\"Old row\\"\\nmodulus = 2\\n[grid]\\nrows = 1\\ncolumns = 5\\nstencil = \\"#\\"\\n","start":[1,1,0,1,0]}}',
  "clocksolve undo": '{"puzzle":"265nf5jaykj1o","earlier":[{},{"start":[1,0,0,0,0]},{"start":[1,1,0,0,0]}]}',
  "clocksolve new lock":
    '[{"dials":3,"lowest":1,"highest":[4],"blocks":false,"goesBothWays":false,"target":"4","first":[null,null,3],"presses":[{"name":"A","isBackwards":false,"shown":[1]},{"name":"B","isBackwards":false,"shown":[null,1]}]},{"dials":3,"lowest":1,"highest":[4],"blocks":false,"goesBothWays":false,"target":"4","first":[null,null,3],"presses":[{"name":"A","isBackwards":false,"shown":[1]},{"name":"B","isBackwards":false,"shown":[null,1,0]}]}]',
  "clocksolve new board":
    '{"rows":4,"columns":5,"colours":3,"pattern":"king","turnsSelf":true,"wraps":false,"stencil":["1,1","1,2","1,3","2,1","2,2","2,3","3,1","3,2","3,3"],"holes":["0,0"]}',
};

test("the game, the board and the forms that release 2 stored all open, with their Undo", async (t) => {
  const page = await open(t, "about:blank");
  await page.addInitScript((stored) => localStorage.length || Object.assign(localStorage, stored), STORED_BY_RELEASE_2);
  await page.goto(APP);
  await choose(page, "Old row", "#recent");
  assert.equal(await faces(page), "1 1 0 1 0");
  await tab(page, "play", "#cost");
  assert.equal(await faces(page), "0 1 0 0 0");
  await page.click("#undo");
  assert.equal(await faces(page), "0 1 0 1 0");
  for (let redone = 0; redone < 2; redone++) await page.click("#redo");
  assert.equal(await faces(page), "0 1 0 0 1");

  await goHome(page);
  await choose(page, "My lock of 3 dials", "#recent");
  const readings = () => page.$$eval(".observation .dials input", (all) => all.map(({ value }) => value).join(""));
  assert.equal(await readings(), "114214221");
  await page.click("#undo");
  assert.equal(await readings(), "114214224");

  await goHome(page);
  await choose(page, "My 4×5 board", "#recent");
  await page.click("#change-rules");
  assert.equal(await page.inputValue("#pattern"), "king");
  await page.click("#finish");
  await page.getByText("Faces turn 0 → 1 → 2 → 0").waitFor();
  assert.equal((await faces(page)).split(" ").length, 19);
  await goHome(page);
  await page.reload();
  await settled(page);
  assert.equal(await page.locator("#recent .choice, #all-recent").count(), 3);
});

test("what release 2 stored is taken up later if there is no room for it at first", async (t) => {
  const page = await open(t, "about:blank");
  await page.addInitScript((stored) => {
    if (localStorage.length > 0) return;
    Object.assign(localStorage, stored);
    const { setItem } = Storage.prototype;
    Storage.prototype.setItem = function (key, value) {
      if (value.length > 100) throw new DOMException("", "QuotaExceededError");
      setItem.call(this, key, value);
    };
  }, STORED_BY_RELEASE_2);
  await page.goto(APP);
  await page.getByText("won't store your work").waitFor();
  await page.reload();
  await settled(page);
  assert.equal(await page.locator("#recent .choice").count(), 3);
});

test("damaged and oversized links get a message, and are not kept", async (t) => {
  const page = await open(t, linkTo(bundled("lights-out"), "view=board&"));
  await tapClocks(page, 0);
  const whole = await address(page);
  const links = [
    [whole.slice(0, whole.lastIndexOf("%0A%0A")), /cut short/],
    [`${APP}#toml=modulus%2`, /not percent-encoded/],
    [whole.replace("start=0.", "start=7."), /board doesn't fit/],
    [whole.replace("start=0.", "start=x."), /number/],
    [whole.replace("view=board", "level=9"), /level doesn't fit/],
    [whole.replace("view=board", "game=1x0"), /a move/],
    [`${APP}#tom`, /no puzzle/],
    [linkTo("x".repeat(1_000_001)), /too long/],
  ];
  for (const [link, message] of links) {
    await page.goto(link);
    await page.locator("#problem", { hasText: message }).waitFor();
  }
  await goHome(page);
  assert.equal(await page.locator("#recent .choice").count(), 1);
});
