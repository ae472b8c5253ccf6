// The ways in: a board, a lock, a bundled puzzle or a file.

import { Board } from "../../play/board.js";
import { button, element } from "../../play/dom.js";
import { recall } from "../../play/store.js";
import { sheet } from "../frame.js";
import { ask } from "../solver.js";
import { openFileButton } from "./file.js";

/** @import { Puzzle } from "../../play/puzzle.js" */
/** @import { Place } from "../link.js" */
/** @import { Visit } from "../main.js" */

/**
 * The clocks alone, without the room for names and rulers.
 * @param {Puzzle} puzzle
 */
function cropped({ clocks, picture }) {
  const xs = clocks.map((clock) => clock.picture.x);
  const ys = clocks.map((clock) => clock.picture.y);
  const left = Math.min(...xs) - 0.5;
  const top = Math.min(...ys) - 0.5;
  const width = Math.max(...xs) + 0.5 - left;
  const height = Math.max(...ys) + 0.5 - top;
  return {
    clocks: clocks.map((clock) => {
      const { x, y } = clock.picture;
      return { ...clock, picture: { ...clock.picture, x: x - left, y: y - top } };
    }),
    picture: { ...picture, width, height, name_lines: 0, labels: [] },
  };
}

/**
 * @param {Puzzle | undefined} pictured
 * @param {string} title
 * @param {string | null} description
 * @param {() => void} choose
 */
function choice(pictured, title, description, choose) {
  const card = button("", choose, { class: "choice" });
  if (pictured) {
    const board = new Board(cropped(pictured));
    board.show(pictured.levels[0].start);
    card.append(element("span", { class: "thumbnail", "aria-hidden": "true" }, board.element));
  }
  card.append(element("span", {}, element("strong", {}, title), element("small", {}, description)));
  return card;
}

/** @param {Visit} visit */
export async function homeScreen(visit) {
  const { go, signal } = visit;
  const bundled = await ask("catalogue", {}, signal);
  /** @param {string} wanted */
  const example = (wanted) => bundled.find(({ name }) => name === wanted)?.puzzle;
  const last = /** @type {Place | null} */ (recall("last place"));

  const ways = [
    choice(example("lights-out"), "Set up a board", "A tap changes a cell and its neighbours", () =>
      go({ view: "new-board" }),
    ),
    choice(example("sliding-lock"), "Teach a lock", "Each switch moves some dials. Show what you saw", () =>
      go({ view: "new-lock" }),
    ),
  ];
  const known = bundled.map(({ toml, puzzle }) =>
    choice(puzzle, puzzle.name, puzzle.description, () => go({ view: "board", question: { toml } })),
  );
  return sheet([
    element(
      "div",
      { class: "hero" },
      element("h1", {}, "Stuck on a puzzle of lights, dials or locks?"),
      element("p", {}, "Tap in what your game shows, and get the fewest presses, proved. Nothing leaves this device."),
    ),
    element("div", { class: "choices ways" }, ...ways),
    last?.question &&
      element(
        "div",
        { class: "row" },
        button("Go on with your last puzzle", () => go(last)),
      ),
    element("h2", {}, "Or pick a known puzzle"),
    element("div", { class: "choices", id: "bundled" }, ...known),
    element("h2", {}, "For designers and students"),
    element("p", {}, "Every puzzle is a short text file, which its File tab lets you edit, check and save."),
    element("div", { class: "row" }, openFileButton(visit)),
  ]);
}
