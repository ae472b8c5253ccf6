// Shows one view of one project. Back and Forward choose among those, and never change a project.

import { element, fill } from "../play/dom.js";
import { Address } from "./address.js";
import { guardDoubleClick, masthead, notices, notify, problem, tabs, warn } from "./frame.js";
import { blankGrid } from "./model/grid.js";
import { BadLink, LONGEST_LINK, readLink, writeLink } from "./model/link.js";
import { blankLock } from "./model/lock.js";
import { takeUpRelease2 } from "./model/release-2.js";
import { Shelf } from "./model/shelf.js";
import { fileWork, gameKeyOf, questionOf, textOf } from "./model/work.js";
import { Rejection, messageOf } from "./solver.js";
import { MISFIT, build, openPuzzle } from "./views.js";

/** @import { Place } from "./model/link.js" */
/** @import { Project } from "./model/project.js" */
/** @import { Work } from "./model/work.js" */

/** @typedef {{view: string, project: Project | null}} Spot */

const TROUBLES = {
  refused: "This browser won't store your work, so it lasts only while this tab is open. Copy link or Save keeps it.",
  forked: "Another tab has changed this puzzle too. Both versions are kept, and Home lists them.",
};
/** The view while an address is being read, or can't be. */
const UNKNOWN = "";
/** The parts of a screen that scroll. */
const SCROLLING = ".content, .scroller, .stage, .editor";

const top = element("header", { class: "top" });
const main = element("main", { tabindex: -1 });
const shelf = new Shelf((trouble) => warn(TROUBLES[trouble], trouble === "refused"));
/** @type {Spot} */
let here = { view: UNKNOWN, project: null };
let leaving = new AbortController();

/**
 * What a link to here holds.
 * @returns {Place}
 */
function place() {
  const { view, project } = here;
  const question = project && questionOf(project.work);
  if (!question || view.startsWith("new-")) return { view };
  const { games } = project.work;
  const game = Object.keys(games).length > 0 ? games[gameKeyOf(question)] : "";
  return { view: view === MISFIT ? "file" : view, question, game };
}

// The entry holds the work too, so that it outlasts a reload where storage is refused or a link would be too long.
const address = new Address(() => {
  const { view, project } = here;
  const link = writeLink(place());
  const state = { view, ticket: project && shelf.ticketOf(project), work: project?.work };
  return { state, link: link.length <= LONGEST_LINK ? link : "#" };
});

/** Ends the present screen. What is still being typed on it counts, as it does when a field is left. */
function leave() {
  leaving.abort();
  if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
}

/**
 * @param {string} view
 * @param {Project | null} project
 */
function go(view, project = here.project) {
  const isNowhere = here.view === UNKNOWN && view !== "home";
  if (isNowhere || (view === here.view && project === here.project)) return;
  leave();
  if (here.view !== UNKNOWN) address.follow();
  address.flush();
  here = { view, project };
  address.push();
  guardDoubleClick();
  show(async () => here);
}

/** @param {string} view */
function replace(view) {
  const spot = { ...here, view };
  show(async () => spot, view === here.view);
}

/**
 * The project that a link holds. If it is here already, that one serves, with its history and its forms.
 * @param {Place} place
 * @param {AbortSignal} signal
 */
async function projectOfLink({ view, question, game }, signal) {
  if (!question) {
    if (view === "home") return null;
    if (view === "new-board" || view === "new-lock")
      return shelf.begin(view === "new-lock" ? blankLock() : blankGrid());
    throw new BadLink("it holds no puzzle");
  }
  await openPuzzle(question, signal).catch((error) => {
    if (!(error instanceof Rejection)) throw error;
    // A file that is being edited need not fit the board that was tapped in before.
    if (error.findings[0].code === "damaged-link" && view !== "file") throw new BadLink(error.message);
  });
  const games = game ? { [gameKeyOf(question)]: game } : {};
  /** @param {Work} work */
  const holdsIt = (work) =>
    textOf(questionOf(work) ?? { toml: "" }) === textOf(question) &&
    Object.entries(games).every(([key, moves]) => work.games[key] === moves);
  const known = shelf.list().find(({ work }) => holdsIt(work));
  if (known) return shelf.open(known);
  const project = shelf.begin(fileWork(question, games));
  shelf.keep(project);
  return project;
}

/**
 * Where the browser's present entry leads. One of release 2 holds a place.
 * @param {AbortSignal} signal
 * @returns {Promise<Spot>}
 */
async function spotOfEntry(signal) {
  const { view, ticket, work, question } = Object(history.state);
  if (ticket) return { view, project: shelf.find(ticket, work) };
  const linked = question ? { view, question } : readLink(location.hash);
  return { view: linked.view, project: await projectOfLink(linked, signal) };
}

/**
 * @param {(signal: AbortSignal) => Promise<Spot>} find
 * @param {boolean} staysPut Whether it is the same screen anew, which keeps its scrolling.
 */
async function show(find, staysPut = false) {
  const focusedId = document.activeElement?.id;
  const isFirst = !main.firstChild;
  leave();
  leaving = new AbortController();
  const { signal } = leaving;
  // The old screen stays in sight for a moment, but what is tapped on it would be lost.
  main.inert = true;
  try {
    const spot = await find(signal);
    signal.throwIfAborted();
    here = spot;
    const { project } = spot;
    const ways = { signal, shelf, go, replace: (/** @type {string} */ view) => signal.aborted || replace(view) };
    const { view, title, rule, screen } = await build(spot.view, project, ways);
    signal.throwIfAborted();
    here = { view, project };
    address.follow();
    project?.watch(() => address.follow(), signal);

    const scrolled = [...main.querySelectorAll(SCROLLING)].map((part) => ({
      left: part.scrollLeft,
      top: part.scrollTop,
    }));
    const hasTabs = project !== null && !view.startsWith("new-");
    document.title = title ? `${title} · clocksolve` : "clocksolve";
    fill(top, masthead(goHome, title, hasTabs && copyLink), hasTabs && tabs(view, (view) => go(view)), rule);
    fill(main, screen);
    if (staysPut) main.querySelectorAll(SCROLLING).forEach((part, index) => part.scrollTo(scrolled[index] ?? {}));
  } catch (error) {
    if (signal.aborted) return;
    const isBadLink = error instanceof BadLink;
    document.title = "clocksolve";
    fill(top, masthead(goHome));
    fill(main, problem(isBadLink ? `This link is damaged or incomplete: ${error.message}.` : messageOf(error), goHome));
  }
  main.inert = false;
  main.querySelector("[data-arrival]")?.scrollIntoView({ block: "center" });
  // The control that had the focus is gone. Its successor takes over, or else the new screen.
  if (!isFirst) (document.getElementById(focusedId ?? "") ?? main).focus({ preventScroll: true });
}

function goHome() {
  go("home", null);
}

async function copyLink() {
  const linked = place();
  const link = writeLink(linked);
  const held = linked.game ? "the puzzle, your board and your game" : "the puzzle and your board";
  const reach = location.protocol === "file:" ? " It leads to a file on this device, so it works only here." : "";
  if (link.length > LONGEST_LINK) return notify("This puzzle is too long for a link. Save it as a file instead.");
  address.flush();
  try {
    await navigator.clipboard.writeText(new URL(link, location.href).href);
    notify(`Link copied. It holds ${held}.${reach}`);
  } catch {
    notify(`Copy the address of this page: it holds ${held}.${reach}`);
  }
}

addEventListener("popstate", () => {
  leave();
  address.forget();
  here = { view: UNKNOWN, project: null };
  show(spotOfEntry);
});
document.body.append(top, main, notices);
takeUpRelease2(shelf);
address.recover();
show(spotOfEntry);
