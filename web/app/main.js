// Shows the screen that the address names, and keeps the address in step with it.

import { element, fill } from "../play/dom.js";
import { remember } from "../play/store.js";
import { masthead, problem, tabs } from "./frame.js";
import { BadLink, LONGEST_LINK, readLink, writeLink } from "./link.js";
import { analysisScreen } from "./screens/analysis.js";
import { answerScreen } from "./screens/answer.js";
import { boardScreen, targetScreen } from "./screens/entry.js";
import { fileScreen } from "./screens/file.js";
import { homeScreen } from "./screens/home.js";
import { newBoardScreen } from "./screens/new-board.js";
import { newLockScreen } from "./screens/new-lock.js";
import { playScreen } from "./screens/play.js";
import { Rejection, ask, messageOf } from "./solver.js";

/** @import { Place } from "./link.js" */
/** @import { Opened, Question } from "./solver.js" */

/**
 * @typedef {object} Visit What a screen is given.
 * @property {AbortSignal} signal Aborted when the screen is left.
 * @property {(place: Place) => void} go To another screen, from which Back returns.
 * @property {(place: Place) => void} replace The same, in place of this screen.
 * @property {(question: Question) => void} keep Puts a change into the address.
 * @property {(change: Promise<unknown>) => void} hold Makes the tabs wait for a change that is on its way.
 */

/** @typedef {Visit & Opened & {question: Question, suspects: number[], needsBoard: boolean}} PuzzleVisit */

/** @type {Map<string, (visit: Visit) => HTMLElement | Promise<HTMLElement>>} */
const PLAIN_SCREENS = new Map(
  Object.entries({ home: homeScreen, "new-board": newBoardScreen, "new-lock": newLockScreen }),
);

/** @type {Map<string, (visit: PuzzleVisit) => HTMLElement | Promise<HTMLElement>>} */
const PUZZLE_SCREENS = new Map(
  Object.entries({
    board: boardScreen,
    target: targetScreen,
    answer: answerScreen,
    play: playScreen,
    analysis: analysisScreen,
  }),
);

const top = element("header", { class: "top" });
const main = element("main", { tabindex: -1 });
/** @type {Place} */
let current = { view: "home" };
let leaving = new AbortController();

/**
 * The history's entry holds the place too, so that a puzzle too long for a link outlasts a reload.
 * @param {"pushState" | "replaceState"} method
 * @param {Place} place
 */
function record(method, place) {
  const link = writeLink(place);
  current = place;
  if (place.question) remember("last place", place);
  history[method](place, "", link.length <= LONGEST_LINK ? link : "#");
}

/** @param {Place} place */
function go(place) {
  record("pushState", place);
  show(place);
}

/** @param {Place} place */
function replace(place) {
  record("replaceState", place);
  show(place);
}

/**
 * @param {Place} place
 * @param {Visit} visit
 * @returns {Promise<{view: string, title?: string, screen: HTMLElement}>}
 */
async function build({ view, question, suspects = [] }, visit) {
  if (!question) {
    const screen = PLAIN_SCREENS.get(view);
    if (!screen) throw new BadLink("it holds no puzzle");
    return { view, screen: await screen(visit) };
  }
  let opened;
  try {
    opened = await ask("open", { question }, visit.signal);
  } catch (error) {
    if (!(error instanceof Rejection)) throw error;
    if (error.findings[0].code === "damaged-link") throw new BadLink(error.message);
    return { view: "file", screen: await fileScreen(visit, question, false) };
  }
  const title = opened.puzzle.name;
  if (view === "file") return { view, title, screen: await fileScreen(visit, question, true) };
  const needsBoard = !opened.has_start && (view === "answer" || view === "play");
  const shown = needsBoard || !PUZZLE_SCREENS.has(view) ? "board" : view;
  const screen = PUZZLE_SCREENS.get(shown) ?? boardScreen;
  return { view: shown, title, screen: await screen({ ...visit, ...opened, question, suspects, needsBoard }) };
}

/** @param {Place | null} known Null to read the address. */
async function show(known) {
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const focusedId = document.activeElement?.id;
  // The old screen stays in sight for a moment, but what is tapped on it would be lost.
  main.inert = true;
  try {
    const place = (current = known ?? readLink(location.hash));
    /** @param {Question} question */
    const keep = (question) => record("replaceState", { view: current.view, question });
    /** @type {Promise<unknown>} */
    let held = Promise.resolve();
    const { view, title, screen } = await build(place, {
      signal,
      go,
      replace,
      keep,
      hold: (change) => (held = change),
    });
    signal.throwIfAborted();
    current = { ...place, view };
    document.title = title ? `${title} · clocksolve` : "clocksolve";
    const turnTo = (/** @type {string} */ view) => held.then(() => go({ view, question: current.question }));
    fill(top, masthead(title, place.question && (() => current)), place.question && tabs(view, turnTo));
    fill(main, screen);
  } catch (error) {
    if (signal.aborted) return;
    const isBadLink = error instanceof BadLink;
    document.title = "clocksolve";
    fill(top, masthead());
    fill(main, problem(isBadLink ? `This link is damaged or incomplete: ${error.message}.` : messageOf(error)));
  }
  main.inert = false;
  // The control that had the focus is gone. Its successor takes over, or else the new screen.
  if (known) (document.getElementById(focusedId ?? "") ?? main).focus({ preventScroll: true });
}

addEventListener("popstate", () => show(history.state));
document.body.append(top, main);
show(history.state);
