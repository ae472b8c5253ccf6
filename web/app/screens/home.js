// The ways in: a board, a lock, earlier work, a bundled puzzle or a file.

import { Board } from "../../play/board.js";
import { button, element, fill } from "../../play/dom.js";
import { guardDoubleClick, sheet } from "../frame.js";
import { blankGrid } from "../model/grid.js";
import { blankLock } from "../model/lock.js";
import { fileWork, questionOf, rulesViewOf, titleOf } from "../model/work.js";
import { ask } from "../solver.js";
import { openFileButton } from "./file.js";

/** @import { Positions, Puzzle } from "../../play/puzzle.js" */
/** @import { Stored } from "../model/shelf.js" */
/** @import { Ways } from "../visit.js" */

/** These come first, in this order. The rest follow by name. */
const BEST_KNOWN = [
  "lights-out",
  "eight-puzzle",
  "rubiks-clock",
  "hanoi",
  "peg-solitaire",
  "jugs",
  "merlin",
  "chinese-rings",
  "lights-out-2000",
  "sliding-lock",
  "hex-arrows",
];
const MAX_RECENT = 3;
/** A larger board would keep the solver from what the player chooses next. */
const MAX_PICTURED = 200;

/**
 * The clocks alone, without the room for names and rulers.
 * @param {Puzzle} puzzle
 */
function cropped({ clocks, picture }) {
  const bare = { ...picture, name_lines: 0, labels: [], captions: [], folds: false };
  // Discs are placed by their pegs.
  if (picture.pegs.length > 0) return { clocks, picture: bare };
  const xs = clocks.flatMap(({ picture: { x, width = 1 } }) => [x - width / 2, x + width / 2]);
  const ys = clocks.flatMap(({ picture: { y, height = 1 } }) => [y - height / 2, y + height / 2]);
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return {
    clocks: clocks.map((clock) => {
      const { x, y } = clock.picture;
      return { ...clock, picture: { ...clock.picture, x: x - left, y: y - top } };
    }),
    picture: { ...bare, width: Math.max(...xs) - left, height: Math.max(...ys) - top },
  };
}

/**
 * @param {Puzzle} puzzle
 * @param {Positions} positions
 */
function thumbnail(puzzle, positions = puzzle.levels[0].start) {
  const board = new Board(cropped(puzzle));
  board.show(positions);
  return board.element;
}

/**
 * @param {Puzzle | undefined} pictured
 * @param {string} title
 * @param {string | null} description
 * @param {() => void} choose
 */
function choice(pictured, title, description, choose) {
  const card = button("", choose, { class: "choice" });
  const picture = element("span", { class: "thumbnail", "aria-hidden": "true" }, pictured && thumbnail(pictured));
  card.append(picture, element("span", {}, element("strong", {}, title), element("small", {}, description)));
  return card;
}

/**
 * @param {Stored} stored
 * @param {Element | null} frame
 * @param {AbortSignal} signal
 */
async function drawLater({ work, origin }, frame, signal) {
  const question = questionOf(work);
  const size = work.kind === "board" ? work.rows * work.columns : question?.start?.length;
  const isSmall = size === undefined ? work.kind === "lock" || origin !== null : size <= MAX_PICTURED;
  if (!frame || !question || !isSmall || signal.aborted) return;
  // It is quick, and to cancel it would end the worker.
  const opened = await ask("open", { question }, new AbortController().signal).catch(() => null);
  if (opened && opened.puzzle.clocks.length <= MAX_PICTURED) fill(frame, thumbnail(opened.puzzle, opened.level.start));
}

/**
 * @param {Ways} ways
 * @param {Stored} stored
 */
function recentChoice({ shelf, go, signal }, stored) {
  const { work, past, time } = stored;
  const title = titleOf(work);
  const isFinished = questionOf(work) !== null;
  const view = isFinished ? (past.at(-1)?.view ?? "board") : rulesViewOf(work);
  const when = new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  const state = isFinished ? (view === "play" ? "In play, " : "") : "Unfinished, ";
  const card = choice(undefined, title, state + when, () => go(view, shelf.open(stored)));
  /** @param {HTMLElement[]} content */
  const swap = (...content) => {
    fill(item, ...content);
    guardDoubleClick();
    item.querySelector("button")?.focus();
  };
  const remove = () => {
    const putBack = shelf.remove(stored);
    const restore = () => {
      putBack();
      swap(card, remover);
    };
    swap(element("span", { class: "faint" }, `${title} was removed.`), button("Put it back", restore));
  };
  const remover = button("✕", remove, { class: "remove", "aria-label": `Remove ${title}` });
  const item = element("div", { class: "recent" }, card, remover);
  drawLater(stored, card.querySelector(".thumbnail"), signal);
  return item;
}

/** @param {Ways} ways */
function recentWork(ways) {
  const all = ways.shelf.list();
  if (all.length === 0) return [];
  const choices = (/** @type {Stored[]} */ some) => some.map((stored) => recentChoice(ways, stored));
  const list = element("div", { class: "choices", id: "recent" }, ...choices(all.slice(0, MAX_RECENT)));
  const showAll = () => {
    list.append(...choices(all.slice(MAX_RECENT)));
    more.remove();
    guardDoubleClick();
  };
  const more = button(`Show all ${all.length}`, showAll, { id: "all-recent", class: "quiet" });
  const heading = element(
    "div",
    { class: "row spread" },
    element("h2", {}, "Your puzzles"),
    all.length > MAX_RECENT && more,
  );
  return [heading, list];
}

/** @param {Ways} ways */
export async function homeScreen(ways) {
  const { shelf, go, signal } = ways;
  const rankOf = (/** @type {{name: string}} */ { name }) => [...BEST_KNOWN, name].indexOf(name);
  const bundled = (await ask("catalogue", {}, signal)).sort((ours, theirs) => rankOf(ours) - rankOf(theirs));
  /** @param {string} wanted */
  const example = (wanted) => bundled.find(({ name }) => name === wanted)?.puzzle;

  const forms = [
    choice(
      example("lights-out"),
      "Set up a board",
      "A tap changes a cell and its neighbours, or you place pieces",
      () => go("new-board", shelf.begin(blankGrid())),
    ),
    choice(example("geared-lock"), "Teach a lock", "Each switch moves some dials. Show what you saw", () =>
      go("new-lock", shelf.begin(blankLock())),
    ),
  ];
  const known = bundled.map(({ name, toml, puzzle }) => {
    // One that was begun goes on, with its board and its games, unless its rules were changed.
    const open = () => {
      const begun = shelf
        .list()
        .find(({ origin, work }) => origin === name && work.kind === "file" && work.toml === toml);
      go("board", begun ? shelf.open(begun) : shelf.begin(fileWork({ toml }), name));
    };
    return choice(puzzle, puzzle.name, puzzle.description, open);
  });
  const write = () => go("file", shelf.begin(fileWork({ toml: "" })));
  return sheet([
    element(
      "div",
      { class: "hero" },
      element("h1", {}, "Stuck on a puzzle of lights, dials or locks?"),
      element("p", {}, "Tap in what your game shows, and get the fewest presses, proved. Nothing leaves this device."),
    ),
    element("div", { class: "choices ways" }, ...forms),
    ...recentWork(ways),
    element("h2", {}, "Or pick a known puzzle"),
    element("div", { class: "choices", id: "bundled" }, ...known),
    element("h2", {}, "For designers and students"),
    element("p", {}, "Every puzzle is a short text file, which its File tab lets you edit, check and save."),
    element("div", { class: "row" }, openFileButton(ways, "Open a file"), button("Write or paste one", write)),
  ]);
}
