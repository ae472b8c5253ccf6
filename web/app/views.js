// Builds the screen for a view of a project, and hands it what it may read and do.

import { button, element } from "../play/dom.js";
import { savedGame } from "../play/game.js";
import { taskOf } from "../play/puzzle.js";
import { sheet } from "./frame.js";
import { ledgerOf } from "./model/ledger.js";
import { questionOf, rulesViewOf, textOf, titleOf, withLevel, withStart } from "./model/work.js";
import { ruleStrip } from "./rule.js";
import { analysisScreen } from "./screens/analysis.js";
import { answerScreen } from "./screens/answer.js";
import { entryScreen } from "./screens/entry.js";
import { fileScreen } from "./screens/file.js";
import { homeScreen } from "./screens/home.js";
import { newBoardScreen } from "./screens/new-board.js";
import { newLockScreen } from "./screens/new-lock.js";
import { playScreen } from "./screens/play.js";
import { Rejection, ask } from "./solver.js";

/** @import { Project } from "./model/project.js" */
/** @import { Opened, Question } from "./solver.js" */
/** @import { PuzzleVisit, Visit, Ways } from "./visit.js" */

/** @type {Map<string, (visit: PuzzleVisit) => HTMLElement | Promise<HTMLElement>>} */
const PUZZLE_SCREENS = new Map(
  Object.entries({
    board: entryScreen,
    target: entryScreen,
    answer: answerScreen,
    play: playScreen,
    analysis: analysisScreen,
  }),
);

/** The view that stands in for any other while the board doesn't fit the file. */
export const MISFIT = "misfit";

/** @type {{text: string, opened: Opened} | null} */
let lastOpened = null;

/**
 * @param {Question} question
 * @param {AbortSignal} signal
 */
export async function openPuzzle(question, signal) {
  const text = textOf(question);
  if (lastOpened?.text !== text) lastOpened = { text, opened: await ask("open", { question }, signal) };
  return lastOpened.opened;
}

/**
 * The file's next level that is not this one again. A board that was tapped in has none.
 * @param {Visit} visit
 * @param {Question} question
 * @param {Opened} opened
 */
function nextLevelOf(visit, question, { puzzle, level }) {
  const index = puzzle.levels.findIndex(
    (other, index) => index > (question.level ?? 0) && taskOf(other) !== taskOf(level),
  );
  if (index < 0 || question.start || question.target) return undefined;
  const { name } = puzzle.levels[index];
  const open = () => {
    visit.change(withLevel(visit.project.work, index), `going on to “${name}”`);
    visit.replace("play");
  };
  return { name, open };
}

/**
 * The board stays in the work, since the file may be only half changed. The player says which of them gives way.
 * @param {Visit} visit
 */
function misfitScreen({ project, change, go, replace, view }) {
  const drop = () => {
    change(withLevel(project.work, 0), "taking the file's own board");
    replace(view);
  };
  const text = element("p", { id: "misfit" }, "Your board, target or level doesn't fit the file as it is now.");
  const tools = [
    button("Back to the file", () => go("file")),
    button("Use the file's board", drop, { class: "primary" }),
  ];
  return sheet([element("div", { class: "card" }, element("h2", {}, "The rules have changed"), text)], tools);
}

/**
 * A view that the work isn't ready for gives way to the one in which it can be made ready.
 * @param {string} wanted
 * @param {Project | null} project
 * @param {Ways} ways
 * @returns {Promise<{view: string, title?: string, rule?: HTMLElement, screen: HTMLElement}>}
 */
export async function build(wanted, project, ways) {
  if (!project) return { view: "home", screen: await homeScreen(ways) };
  const { work } = project;
  const question = questionOf(work);
  /** @type {(view: string) => Visit} */
  const visitOf = (view) => ({
    ...ways,
    project,
    view,
    change: (changed, what, burst) => project.change(changed, what, view, burst),
  });
  const rules = async (title = titleOf(work)) => {
    const view = rulesViewOf(work);
    if (work.kind === "file") return { view, title, screen: await fileScreen(visitOf(view)) };
    if (work.kind === "lock") return { view, title: "Teach a lock", screen: newLockScreen(visitOf(view)) };
    return { view, title: "Set up a board", screen: newBoardScreen(visitOf(view)) };
  };
  if (!question || wanted.startsWith("new-")) return rules();

  let opened;
  try {
    opened = await openPuzzle(question, ways.signal);
  } catch (error) {
    if (!(error instanceof Rejection)) throw error;
    if (error.findings[0].code !== "damaged-link" || wanted === "file") return rules();
    return { view: MISFIT, title: titleOf(work), screen: misfitScreen(visitOf(wanted)) };
  }
  const { puzzle, level, has_start } = opened;
  if (wanted === "file") return { view: wanted, title: puzzle.name, screen: await fileScreen(visitOf(wanted)) };

  const needsBoard = !has_start && (wanted === "answer" || wanted === "play");
  const view = needsBoard || !PUZZLE_SCREENS.has(wanted) ? "board" : wanted;
  const visit = visitOf(view);
  const screen = await (PUZZLE_SCREENS.get(view) ?? entryScreen)({
    ...visit,
    ...opened,
    question,
    needsBoard,
    get game() {
      return ledgerOf(project, question, savedGame(puzzle, level));
    },
    nextLevel: nextLevelOf(visitOf("board"), question, opened),
    takeBoard(start, what, next) {
      project.change(withStart(project.work, start), what, "board");
      ways.go(next);
    },
  });
  return { view, title: puzzle.name, rule: ruleStrip(puzzle, () => ways.go(rulesViewOf(work))), screen };
}
