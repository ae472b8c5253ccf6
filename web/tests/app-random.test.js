// Hundreds of random actions in each way in. After each, what is shown is what is solved, and nothing is lost.

import assert from "node:assert/strict";
import { test } from "node:test";
import { readLink, readMoves } from "../app/model/link.js";
import { gameKeyOf, questionOf, textOf } from "../app/model/work.js";
import { parseExactly } from "../play/puzzle.js";
import { opening, play } from "../play/rules.js";
import { open } from "./app.js";
import { APP, clocksolve, clocksolveJson, linkTo } from "./browser.js";
import { Random } from "./random.js";

const ACTIONS = Number(process.env.ACTIONS ?? 250);
const SEED = Number(process.env.SEED ?? 1);

const FILES = [2, 3].flatMap((modulus) =>
  ["plus", "king"].map(
    (pattern) =>
      `modulus = ${modulus}\nstart = "110 / 100"\n[grid]\npattern = "${pattern}"\n[[case]]\nstart = "011 / 001"\n`,
  ),
);

/** Runs in the page. Notes what the solver is asked, and gives the test its eyes and hands. */
function instrument() {
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (message) {
    const request = typeof message === "string" ? JSON.parse(message) : {};
    if (request.ask === "solve" && !request.milliseconds) window.solved = [...(window.solved ?? []), request.question];
    post.call(this, message);
  };
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const pause = () => new Promise((resume) => setTimeout(resume, 2));
  const lit = (selector) => all(`${selector} button`).map((cell) => cell.ariaPressed === "true");

  window.look = async () => {
    await pause();
    while (!document.querySelector("main:not([inert]) > *") || document.querySelector(".job") || window.isBusy?.()) {
      await pause();
    }
    window.isBusy = null;
    dispatchEvent(new Event("blur"));
    const fields = all("main :is(input, select, textarea):not(#typed, #face, #amount, #backwards, [type=file])");
    return {
      ...history.state,
      hash: location.hash,
      solved: window.solved ?? [],
      verdict: document.getElementById("verdict")?.textContent,
      stored: Object.values(localStorage),
      screen: {
        faces: all(".screen .clock").map((clock) => clock.dataset.face),
        fields: Object.fromEntries(
          fields.map((field) => [
            field.id || field.parentNode.textContent,
            field.type === "checkbox" ? field.checked : field.value,
          ]),
        ),
        shape: lit("#shape"),
        stencil: lit("#stencil"),
        pieces: all(".piece").map((_, index) => lit(`.piece:nth-child(${index + 1}) .toggles`)),
      },
    };
  };

  /** Returns whether there was anything to act on. */
  window.act = (selector, index, value) => {
    const controls = all(selector).filter((control) => control.checkVisibility() && control.ariaDisabled !== "true");
    const control = controls[index % controls.length];
    if (!control) return false;
    if (control.id === "finish")
      window.isBusy = () => control.isConnected && !document.querySelector(".fault:not(:empty)");
    if (control.options) control.selectedIndex = value % control.length;
    else if (value !== null) control.value = value;
    if (value === null) control.click();
    else for (const type of ["input", "change"]) control.dispatchEvent(new Event(type));
    return true;
  };
}

/** A work as text, whatever the order of its fields. */
const digest = (work) =>
  JSON.stringify(
    Object.entries(work)
      .filter(([, value]) => value !== null)
      .sort(),
  );

const puzzles = new Map();

/** A file as the command-line tool reads it, or null if it has errors. */
function puzzleOf(toml, start = []) {
  if (toml.includes("oops")) return null;
  if (!puzzles.has(toml)) {
    const options = /^start/m.test(toml) ? [] : start;
    puzzles.set(toml, parseExactly(clocksolve(["export", "-", "--to", "json", "--no-solution", ...options], toml)));
  }
  return [puzzles.get(toml)].flat()[0];
}

const written = (puzzle, positions) => positions.map((position, clock) => puzzle.clocks[clock].faces[position] ?? "?");

/** The steps of a taught lock, worked out from the numbers on the screen alone. */
function assertLockIsSolved(fields, puzzle) {
  const faces = puzzle.clocks[0].faces;
  const row = (id) => puzzle.clocks.map((_, dial) => faces.indexOf(fields[`${id}-${dial}`]));
  assert.equal(puzzle.clocks.length, Number(fields.dials));
  let before = row("first");
  for (let press = 0; `name-${press}` in fields; press++) {
    if (`before-${press}-0` in fields) before = row(`before-${press}`);
    const after = row(`after-${press}`);
    const index = puzzle.switches.findIndex(({ name }) => name === fields[`name-${press}`]);
    assert.deepEqual(play(puzzle, opening(before), { switch: index, times: 1 }).positions, after);
    before = after;
  }
  assert.deepEqual(puzzle.levels[0].start, before);
}

/** The switches of a board that was set up, worked out from the marked cells alone. */
function assertGridIsSolved({ fields, shape, stencil }, puzzle) {
  const [rows, columns] = [Number(fields.rows), Number(fields.columns)];
  const cells = [...shape.keys()].filter((cell) => shape[cell]);
  const wraps = fields["The edges join up, left to right and top to bottom"];
  assert.equal(puzzle.clocks.length, cells.length);
  if (fields.pattern === "row-column") return;
  const expected = cells.map((cell) => {
    const reached = stencil.flatMap((isOn, spot) => {
      const row = Math.floor(cell / columns) + Math.floor(spot / 5) - 2;
      const column = (cell % columns) + (spot % 5) - 2;
      const isOff = row < 0 || row >= rows || column < 0 || column >= columns;
      if (!isOn || (isOff && !wraps)) return [];
      return [cells.indexOf(((row + 2 * rows) % rows) * columns + ((column + 2 * columns) % columns))];
    });
    return [...new Set(reached)].filter((clock) => clock >= 0).sort();
  });
  assert.deepEqual(
    puzzle.switches.map(({ clocks }) => clocks.toSorted()),
    expected,
  );
}

/** Each piece that is drawn is used once, and covers as many cells as are marked. */
function assertPiecesAreSolved({ pieces }, { uses, switches }) {
  assert.equal(uses.length, pieces.length);
  for (const [index, quota] of uses.entries()) {
    assert.deepEqual([quota.min, quota.max], [1, 1]);
    for (const place of quota.switches)
      assert.equal(switches[place].clocks.length, pieces[index].filter(Boolean).length);
  }
}

function assertShownIsSolved({ view, work, hash, screen, solved, verdict }) {
  const question = questionOf(work);
  if (!question) return assert.match(view, /^new-/);
  const puzzle = puzzleOf(question.toml, ["--start", work.faces?.style === "numbers" ? "1" : "0"]);
  if (view === "new-lock") return assertLockIsSolved(screen.fields, puzzle);
  if (view === "new-board") return (work.moves === "taps" ? assertGridIsSolved : assertPiecesAreSolved)(screen, puzzle);

  const linked = readLink(hash);
  const game = work.games[gameKeyOf(question)] ?? "";
  assert.deepEqual(
    [linked.view, textOf(linked.question), linked.game],
    [view === "misfit" ? "file" : view, textOf(question), game],
  );
  if (view === "file") return work.kind === "file" && assert.equal(screen.fields.toml, question.toml);
  if (screen.faces.length === 0) return;

  const level = puzzle.levels[question.level];
  const start = question.start ?? (work.kind === "board" ? puzzle.clocks.map(() => 0) : level.start);
  const target = question.target ?? level.target;
  const wanted = target === "same" ? puzzle.clocks.map(() => "=") : written(puzzle, target);
  const played = readMoves(view === "play" ? game : "").reduce(
    (moment, move) => play(puzzle, moment, move),
    opening(start),
  );
  assert.deepEqual(screen.faces, view === "target" ? wanted : written(puzzle, played.positions));
  if (view !== "answer") return;
  assert.ok(solved.map(textOf).includes(textOf(question)));
  const options = ["--start", screen.faces.join(" "), "--target", target === "same" ? target : wanted.join(" ")];
  const [{ status, cost }] = clocksolveJson(["solve", "-", ...options], question.toml);
  assert.match(verdict, status === "solved" ? new RegExp(`^Total: ${cost} `) : /^Unsolvable/);
}

/** What the player may enter on each screen: a selector, a value or null for a tap, and how often. */
function entriesOf({ view, screen }, random) {
  const face = () => String(1 + random.below(4));
  const any = () => random.below(99);
  const shuffled = () => random.distinct(screen.faces.length, screen.faces.length).map((clock) => screen.faces[clock]);
  const onBoard = [
    [".clock", null, 8],
    ["#picker .chip", null, 2],
    ["#clear", null, 1],
    ["#typed", shuffled().join(" "), 1],
    ["#level, #all", any(), 1],
  ];
  const entries = {
    board: onBoard,
    target: onBoard,
    play: [[".screen :is(button.clock, [data-switch])", null, 1]],
    file: [["#toml", random.oneIn(4) ? `${screen.fields.toml}oops` : random.pick(FILES), 1]],
    "new-lock": [
      [".dials button", null, 6],
      [".dials input", face(), 4],
      [".observation:last-child:not(:first-child) .dials input", face(), 2],
      ["#add", null, 1],
      [".remove", null, 1],
      ["#dials", random.pick(["2", "3"]), 1],
      ["#lowest, #target", any(), 1],
      ["#highest", random.pick(["4", "5", "6"]), 1],
    ],
    "new-board": [
      [":is(#shape, #stencil) button", null, 3],
      ["#rows, #columns", random.pick(["2", "3", "4"]), 2],
      ["#pattern", any(), 2],
      ["#add, .remove", null, 1],
      [".piece:last-child .toggles button:is(:nth-child(1), :nth-child(2), :nth-child(6))", null, 3],
      [".tick input", null, 1],
    ],
  };
  return (entries[view] ?? []).flatMap(([selector, value, weight]) => Array(weight).fill([selector, value]));
}

class Walk {
  #random;
  /** By project: the works that Undo and Redo must lead through, and the place among them. */
  #lines = new Map();
  /** The screen of each view of each work, when it was first seen. */
  #screens = new Map();
  /** What other tabs made. */
  #theirs = [];
  done = new Set();

  constructor(page, seed) {
    this.page = page;
    this.#random = new Random(seed);
  }

  get #line() {
    return this.#lines.get(this.now.ticket.id);
  }

  /** Looks at the page, and checks what must always hold. */
  async #look() {
    const now = (this.now = await this.page.evaluate(() => window.look()));
    if (!now.work) return null;
    const present = digest(now.work);
    if (!this.#line) this.#lines.set(now.ticket.id, { works: [{ work: present }], at: 0 });
    assertShownIsSolved(now);
    const key = `${now.view} ${present}`;
    assert.deepEqual(now.screen, this.#screens.get(key) ?? now.screen, "a work always looks the same");
    this.#screens.set(key, now.screen);
    return present;
  }

  #act(selector, value = null, page = this.page) {
    return page.evaluate((given) => window.act(...given), [selector, this.#random.below(1000), value]);
  }

  /** An action that is no entry, and so must change nothing. */
  async move(name, action) {
    if ((await action()) === false) return;
    this.done.add(name);
    const present = await this.#look();
    if (present) assert.equal(present, this.#line.works[this.#line.at].work, `${name} changes nothing`);
  }

  async enter(selector, value) {
    const before = this.now;
    if (!(await this.#act(selector, value))) return;
    const present = await this.#look();
    if (/^\.dials/.test(selector)) {
      const differs = ([id, text]) => before.screen.fields[id] !== text && id !== "target";
      assert.ok(Object.entries(this.now.screen.fields).filter(differs).length <= 1, "one dial changes");
    }
    const line = this.#line;
    if (present === line.works[line.at].work) return;
    this.done.add("entry");
    line.works.splice(++line.at, Infinity, { work: present, view: before.view, isTyped: typeof value === "string" });
  }

  /** Undo is −1. It may pass over several keys at once, but over nothing else. */
  async travel(way) {
    const line = this.#line;
    const step = line.works[line.at + (way > 0 ? 1 : 0)];
    const isKnown = line.works[line.at + way] !== undefined;
    // In Play the buttons take back moves only.
    if (!isKnown || (this.now.view === "play" && step.view !== "play")) return false;
    const hasButton = await this.page.evaluate(() => Boolean(document.getElementById("undo")));
    if (!hasButton) return false;
    assert.ok(await this.#act(way > 0 ? "#redo" : "#undo"), "there is a way back");
    this.done.add(way > 0 ? "Redo" : "Undo");
    const present = await this.#look();
    do line.at += way;
    while (line.works[line.at].work !== present && line.works[line.at].isTyped && line.works[line.at + 1]?.isTyped);
    assert.equal(present, line.works[line.at].work);
    return true;
  }

  /** Goes on from the same link in a second tab, whose work must stay on Home whatever this one does. */
  async #openAnother() {
    if (this.now.view !== "board") return false;
    const other = await this.page.context().newPage();
    await other.goto(APP + this.now.hash);
    assert.deepEqual((await other.evaluate(() => window.look())).screen.faces, this.now.screen.faces);
    await this.#act("#typed", this.now.screen.faces.toReversed().join(" "), other);
    const { work, ticket } = await other.evaluate(() => window.look());
    if (digest(work) !== digest(this.now.work))
      this.#theirs = [...this.#theirs.filter(({ key }) => key !== ticket.key), { key: ticket.key, work: digest(work) }];
    await other.close();
    return true;
  }

  #turn(way) {
    return this.page.evaluate(async (way) => {
      if (!(way < 0 ? window.navigation.canGoBack : window.navigation.canGoForward)) return false;
      history.go(way);
      return new Promise((resume) => addEventListener("popstate", () => resume(true), { once: true }));
    }, way);
  }

  async step() {
    const roll = this.#random.below(100);
    const entries = entriesOf(this.now, this.#random);
    if (roll < 2) return this.move("reload", () => this.page.reload());
    if (roll < 6 && this.#theirs.length < 2 && this.now.view === "board")
      return this.move("second tab", () => this.#openAnother());
    if (roll < 12) return this.move("Back", () => this.#turn(-1));
    if (roll < 18 || !this.now.work) return this.move("Forward", () => this.#turn(1));
    if (roll < 28) return (await this.travel(-1)) && this.#random.oneIn(3) && this.travel(1);
    if (roll < 32) return this.travel(1);
    if (roll < 56 || entries.length === 0) {
      const ways = "nav button:not(#tab-analysis, #tab-file), #tab-answer, #finish, #change-rules, [id^=enter-]";
      const isFile = this.now.work.kind === "file" || this.#random.oneIn(20);
      return this.move("another screen", () => this.#act(isFile ? `${ways}, #tab-file` : ways));
    }
    // An edit of a form's file takes the form's place, which would end the form's part in this walk.
    if (this.now.view === "file" && this.now.work.kind !== "file")
      return this.move("another screen", () => this.#act("#tab-board"));
    return this.enter(...this.#random.pick(entries));
  }

  /** Undo must lead all the way back. */
  async unwind() {
    while (!this.now.work) await this.move("Forward", () => this.#turn(1));
    const stored = this.now.stored
      .map((text) => JSON.parse(text).work)
      .filter(Boolean)
      .map(digest);
    for (const { work } of this.#theirs) assert.ok(stored.includes(work), "another tab's work is kept");
    while (this.#line.at > 0) {
      if (!(await this.travel(-1))) await this.move("another screen", () => this.#act("#tab-file"));
    }
  }
}

const WAYS_IN = {
  async "a lock"(walk, choose) {
    await choose("Teach a lock");
    await walk.enter("#target", 1);
    await walk.enter("#add", null);
    await walk.enter("#after-0-0", "2");
  },
  async "a board"(walk, choose) {
    await choose("Set up a board");
    await walk.enter("#rows", "3");
    await walk.enter("#columns", "3");
  },
  async "a board with pieces"(walk, choose) {
    await WAYS_IN["a board"](walk, choose);
    await walk.enter("#moves-pieces", null);
    await walk.enter(".piece .toggles button:first-child", null);
  },
  "a bundled puzzle": (_, choose) => choose("Magic squares"),
  "a link to a file": (walk) => walk.move("a link", () => walk.page.goto(linkTo(FILES[0], "view=file&"))),
};

for (const [index, [name, begin]] of Object.entries(WAYS_IN).entries()) {
  test(`random actions on ${name} solve what is shown, and lose nothing`, async (t) => {
    const page = await open(t, "about:blank");
    await page.context().addInitScript(instrument);
    await page.goto(APP);
    const walk = new Walk(page, 10 * SEED + index);
    await begin(walk, (title) => walk.move("Home", () => page.getByText(title, { exact: true }).click()));
    for (let action = 0; action < ACTIONS; action++) await walk.step();
    await walk.unwind();
    for (const kind of ["entry", "Undo", "Redo", "Back", "Forward", "reload", "second tab"])
      assert.ok(walk.done.has(kind), kind);
  });
}
