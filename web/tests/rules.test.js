// Random play on the exported page, against the command-line tool.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { LAPTOP, clocksolveJson, exported, faces, launch, visit } from "./browser.js";
import { Random, randomPuzzle } from "./random.js";

const PUZZLE_COUNT = Number(process.env.PUZZLES ?? 45);
const browser = await launch();
after(() => browser.close());

/** Runs in the page. Tries the moves by its controls, and returns them as `verify` writes them. */
function tryMoves(tries) {
  const amount = document.getElementById("amount");
  const count = document.querySelectorAll(".switch").length;
  return tries.map(({ choice, presses, isBackwards }) => {
    const times = amount ? presses : 1;
    if (amount) amount.value = String(times);
    const control = document.querySelector(`.switch [data-switch="${choice % count}"]`);
    control.dispatchEvent(new MouseEvent("click", { shiftKey: isBackwards }));
    const isRefused = document.getElementById("status").textContent.startsWith("Refused");
    return { move: `${choice % count}*${isBackwards ? -times : times}`, isRefused };
  });
}

/** Runs in the page. Takes all the help on offer, and returns what was said. */
function followHelp() {
  const said = [];
  const [next, offer, status] = ["step", "offer", "status"].map((id) => document.getElementById(id));
  while (next.ariaDisabled === "false" && said.length < 100) {
    (offer.hidden ? next : offer).click();
    said.push(status.textContent);
  }
  return said;
}

test("random play agrees with verify, and help with solve", async (t) => {
  const page = await visit(browser, t, "about:blank", LAPTOP);
  const seen = { refusals: 0, deadEnds: 0, hints: 0 };
  for (let seed = 1; seed <= PUZZLE_COUNT; seed++) {
    const file = randomPuzzle(seed);
    const verify = (moves) => clocksolveJson(["verify", "-", "--sequence", moves.join(" ")], file)[0];
    const random = new Random(seed);
    const tries = Array.from({ length: 12 }, () => ({
      choice: random.below(60),
      presses: random.pick([1, 1, 2, 3, 1000]),
      isBackwards: random.oneIn(4),
    }));
    await page.goto(exported(file));

    const made = [];
    for (const { move, isRefused } of await page.evaluate(tryMoves, tries)) {
      if (isRefused) assert.equal(verify([...made, move]).legal, false, `${move} after ${made} in\n${file}`);
      else made.push(move);
      seen.refusals += isRefused;
    }
    if (made.length === 0) continue;
    const { legal, state, cost, reaches_target, least_cost } = verify(made);
    const isWon = (await page.locator(".solved").count()) > 0;
    const shown = [true, await faces(page), await page.textContent("#cost"), isWon];
    assert.deepEqual(shown, [legal, state, cost, reaches_target], `${made} in\n${file}`);
    if (least_cost === null || isWon) continue;

    const said = await page.evaluate(followHelp);
    assert.match(said.at(-1), /Solved/, file);
    if (/max_presses|uses/.test(file)) continue;
    // These puzzles are small enough for the page's search to settle.
    const [rest] = clocksolveJson(["solve", "-", "--start", state], file);
    if (rest.status === "unsolvable") assert.match(said[0], /can't be reached/, file);
    else assert.equal(BigInt(await page.textContent("#cost")), BigInt(cost) + BigInt(rest.cost), file);
    seen[rest.status === "unsolvable" ? "deadEnds" : "hints"]++;
  }
  t.diagnostic(JSON.stringify(seen));
  assert.ok(seen.refusals > 0 && seen.hints > 0);
});

test("a formula that stays a tree is played, and its failure is shown", async (t) => {
  const file = `clocks = ["a", "b"]\nmodulus = 2147483647\nstart = [2, 0]\ntarget = "= b * b == 1000 ** 2"
    switch = [{ name = "down", clocks = ["a"], step = -1 }, { name = "share", set = { b = "= 1000 // a" } }]`;
  const page = await visit(browser, t, exported(file, "--no-solution"), LAPTOP);
  const press = async (index) => {
    await page.click(`[data-switch="${index}"]`);
    return page.textContent("#status");
  };
  await press(1);
  assert.equal(await faces(page), "2 500");
  await press(0);
  assert.match(await press(1), /Solved/);
  await press(0);
  assert.match(await press(1), /`1000 \/\/ a` fails: it divides by zero/);
});
