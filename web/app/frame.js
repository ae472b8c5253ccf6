// What the screens have in common: the masthead, the tabs, notices, and a few controls.

import { button, element, fill } from "../play/dom.js";

/** @import { Child } from "../play/dom.js" */

const TABS = { board: "Board", answer: "Answer", play: "Play", analysis: "Analysis", file: "File" };
/** Milliseconds for each letter of a notice, and the least for a whole one. */
const LETTER_TIME = 70;
const NOTICE_TIME = 2000;
/** The second tap of a double tap comes within so many milliseconds and pixels of the first. */
const DOUBLE_TAP = { time: 400, distance: 12 };

const notice = element("p", { id: "notice", class: "notice", role: "status" });
const warning = element("div", { id: "warning", class: "notice warning", role: "alert" });
export const notices = element("div", { class: "notices" }, warning, notice);
let noticeTimer = 0;
/** @type {Set<string>} */
const warnedOf = new Set();

/**
 * Says something for a moment.
 * @param {string} text
 */
export function notify(text) {
  fill(notice, text);
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => fill(notice), Math.max(NOTICE_TIME, text.length * LETTER_TIME));
}

/**
 * Says something until it is acknowledged.
 * @param {string} text
 * @param {boolean} isLasting Whether it stays true, so that once is enough.
 */
export function warn(text, isLasting) {
  if (isLasting && warnedOf.has(text)) return;
  warnedOf.add(text);
  const close = button("OK", () => fill(warning));
  fill(warning, element("span", {}, text), close);
}

/** @type {MouseEvent | null} */
let lastClick = null;
let hasShifted = false;

/** Call it when a click has moved things. The rest of a double click would land on whatever lies there now. */
export function guardDoubleClick() {
  hasShifted = true;
}

/** @param {MouseEvent} event */
function dropStrayClick(event) {
  const isRepeat = event.detail > 1 || (event.detail === 1 && matchMedia("(pointer: coarse)").matches);
  const isSoon = lastClick && event.timeStamp - lastClick.timeStamp < DOUBLE_TAP.time;
  const isNear = lastClick && Math.hypot(event.x - lastClick.x, event.y - lastClick.y) < DOUBLE_TAP.distance;
  if (hasShifted && isRepeat && isNear && (isSoon || event.detail > 1)) {
    event.preventDefault();
    event.stopPropagation();
  } else {
    lastClick = event;
    hasShifted = false;
  }
}

addEventListener("click", dropStrayClick, { capture: true });
// Two clicks with typing between them are both meant, however the browser counts them.
addEventListener("input", () => (hasShifted = false), { capture: true });

/**
 * A link to Home, which can be opened in another tab too.
 * @param {() => void} goHome
 * @param {Record<string, string>} attributes
 * @param {string} label
 */
function homeLink(goHome, attributes, label) {
  const link = element("a", { href: "#", ...attributes }, label);
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    goHome();
  });
  return link;
}

/**
 * @param {() => void} goHome
 * @param {string} [title]
 * @param {(() => unknown) | false} [copyLink]
 */
export function masthead(goHome, title, copyLink) {
  const isInside = title !== undefined;
  const home = homeLink(goHome, { class: "brand", "aria-label": "clocksolve: Home" }, isInside ? "" : "clocksolve");
  const share = copyLink && button("Copy link", copyLink, { id: "share" });
  return element("div", { class: "bar" }, home, isInside && element("h1", {}, title), share);
}

/**
 * @param {string} shown
 * @param {(view: string) => void} turnTo
 */
export function tabs(shown, turnTo) {
  const current = shown === "target" ? "board" : shown;
  const buttons = Object.entries(TABS).map(([view, label]) =>
    button(label, () => turnTo(view), { id: `tab-${view}`, "aria-current": view === current && "page" }),
  );
  return element("nav", { "aria-label": "This puzzle" }, ...buttons);
}

/**
 * A screen that scrolls, above its tools.
 * @param {Child[]} content
 * @param {Child[]} tools
 */
export function sheet(content, tools = []) {
  const toolbar = tools.length > 0 && element("div", { class: "toolbar" }, ...tools);
  return element("div", { class: "sheet" }, element("div", { class: "content" }, ...content), toolbar);
}

/**
 * @param {string} message
 * @param {() => void} goHome
 */
export function problem(message, goHome) {
  const text = element("p", { id: "problem", role: "alert" }, message);
  const way = homeLink(goHome, {}, "Go to all puzzles");
  return sheet([element("div", { class: "card" }, element("h1", {}, "That didn't work"), text, way)]);
}

/** @param {string} text */
export function hint(text) {
  return element("p", { class: "faint" }, text);
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 */
export function field(label, control) {
  return element("label", { class: "field" }, element("span", {}, label), control);
}

/**
 * @param {HTMLSelectElement} list
 * @param {[value: string, label: string][]} choices
 * @param {string} chosen
 */
export function offer(list, choices, chosen) {
  const offered = [...list.options].map(({ value, text }) => [value, text]);
  if (JSON.stringify(offered) !== JSON.stringify(choices)) {
    fill(list, ...choices.map(([value, label]) => element("option", { value }, label)));
  }
  list.value = chosen;
}

/**
 * An empty list, for `offer` to fill.
 * @param {string} id
 * @param {(value: string) => void} onChange
 */
export function dropdown(id, onChange) {
  const list = element("select", { id, autocomplete: "off" });
  list.addEventListener("change", () => onChange(list.value));
  return list;
}

/** @param {Record<string, string>} attributes */
export function textField(attributes) {
  const plain = { autocomplete: "off", autocapitalize: "off", spellcheck: "false" };
  return element("input", { type: "text", ...plain, ...attributes });
}
