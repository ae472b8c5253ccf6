// The exported page: the levels of one puzzle or of several, one in play at a time.

import { element, fill } from "./dom.js";
import { StoredLedger } from "./game.js";
import { Guide } from "./guide.js";
import { Player } from "./player.js";
import { parseExactly, taskOf } from "./puzzle.js";
import { fingerprint, recall, remember } from "./store.js";

/** @import { Puzzle } from "./puzzle.js" */

/** @param {Puzzle[]} puzzles */
function levelList(puzzles) {
  // A browser that restored the list by itself would name one level over another's board.
  const list = element("select", { id: "level", autocomplete: "off", "aria-label": "Level" });
  for (const { name, levels } of puzzles) {
    const group = puzzles.length > 1 ? list.appendChild(element("optgroup", { label: name })) : list;
    for (const level of levels) group.append(element("option", {}, level.name));
  }
  list.hidden = list.length === 1;
  return list;
}

/**
 * @param {HTMLElement} root
 * @param {Puzzle[]} puzzles
 */
function playPack(root, puzzles) {
  const choices = puzzles.flatMap((puzzle) => puzzle.levels.map((level) => ({ puzzle, level })));
  const key = `level ${fingerprint(choices.map(({ puzzle, level }) => [puzzle.name, level.name, level.start]))}`;
  const list = levelList(puzzles);
  const heading = element("div");
  const main = element("main", { tabindex: -1 });
  const refusal = "This browser won't store your game, so it lasts only while this tab is open.";
  const warning = element("p", { id: "warning", class: "alarm", role: "alert", hidden: true }, refusal);
  let leaving = new AbortController();

  const open = () => {
    const { puzzle, level } = choices[list.selectedIndex];
    const description = level.description ?? puzzle.description;
    leaving.abort();
    leaving = new AbortController();
    remember(key, list.selectedIndex);
    fill(heading, element("h1", {}, puzzle.name), description && element("p", {}, description));

    const later = choices.findIndex(
      (other, index) =>
        index > list.selectedIndex && (other.puzzle !== puzzle || taskOf(other.level) !== taskOf(level)),
    );
    const next = choices[later];
    const goOn = () => {
      list.selectedIndex = later;
      open();
      main.focus();
    };
    const player = new Player(puzzle, level, {
      ledger: new StoredLedger(puzzle, level, () => (warning.hidden = false)),
      adviser: level.status ? new Guide(puzzle, level) : null,
      nextLevel: next && { name: next.puzzle === puzzle ? next.level.name : next.puzzle.name, open: goOn },
      signal: leaving.signal,
    });
    fill(main, player.element);
  };

  const kept = Number(recall(key));
  list.selectedIndex = kept in choices ? kept : 0;
  list.addEventListener("change", open);
  fill(root, element("header", { class: "masthead" }, heading, list), warning, main);
  open();
}

playPack(document.body, /** @type {Puzzle[]} */ (parseExactly(document.body.dataset.pack ?? "[]")));
