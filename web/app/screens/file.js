// The puzzle's file, to edit and to save, with its errors and lints marked in place.

import { button, element, fill } from "../../play/dom.js";
import { counted } from "../../play/words.js";
import { hint, notify } from "../frame.js";
import { fileWork, questionOf, withLevel } from "../model/work.js";
import { Rejection, ask, messageOf } from "../solver.js";
import { burstOf, historyTools } from "../visit.js";

/** @import { Finding } from "../solver.js" */
/** @import { Visit, Ways } from "../visit.js" */

/** Milliseconds without a key before the text is checked. */
const PAUSE = 250;

/**
 * A file is opened as a project of its own, so it replaces nothing.
 * @param {Ways} ways
 * @param {string} label
 */
export function openFileButton({ shelf, go }, label) {
  const input = element("input", { type: "file", accept: ".toml,text/plain", hidden: true });
  input.addEventListener("change", () => {
    const reader = new FileReader();
    reader.addEventListener("error", () => notify("That file couldn't be read."));
    reader.addEventListener("load", () => {
      const project = shelf.begin(fileWork({ toml: String(reader.result) }));
      shelf.keep(project);
      go("file", project);
    });
    if (input.files?.[0]) reader.readAsText(input.files[0]);
  });
  return element(
    "span",
    { class: "opener" },
    input,
    button(label, () => input.click()),
  );
}

/**
 * A text area has only this kind of line break, and the places of findings count on that.
 * @param {string} text
 */
function asInArea(text) {
  return text.replace(/\r\n?/g, "\n");
}

/**
 * @param {string} text
 * @param {string} name
 */
function download(text, name) {
  const stem = name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["puzzle"];
  const href = URL.createObjectURL(new Blob([text], { type: "application/toml" }));
  element("a", { href, download: `${stem.join("-")}.toml` }).click();
}

/**
 * The text with a mark around the spot of each finding. Where spots overlap, the first has it.
 * @param {string} text
 * @param {Finding[]} findings
 */
function markedText(text, findings) {
  const spots = findings.flatMap(({ span, severity }) => (span ? [{ from: span[0], to: span[1], severity }] : []));
  const marked = document.createDocumentFragment();
  let at = 0;
  for (const { from, to, severity } of spots.sort((ours, theirs) => ours.from - theirs.from)) {
    if (from < at) continue;
    marked.append(text.slice(at, from), element("mark", { class: severity }, text.slice(from, to)));
    at = to;
  }
  // Without the line break, a last empty line would take no room.
  marked.append(`${text.slice(at)}\n`);
  return marked;
}

/**
 * Messages put code between backticks.
 * @param {string} message
 */
function withCode(message) {
  return message.split(/`([^`]+)`/).map((part, index) => (index % 2 === 1 ? element("code", {}, part) : part));
}

/**
 * Such as "1 error, 2 warnings".
 * @param {Finding[]} findings
 */
function tally(findings) {
  const counts = ["error", "warning", "note"].flatMap((wanted) => {
    const count = findings.filter(({ severity }) => severity === wanted).length;
    return count > 0 ? [counted(count, wanted)] : [];
  });
  return counts.join(", ");
}

class Editor {
  #visit;
  #name = "";
  /** Only the first findings are scrolled to, and only if they come before any typing. */
  #wasShown = false;
  #checking = new AbortController();
  #area = element("textarea", {
    id: "toml",
    "aria-label": "The puzzle's file",
    "aria-describedby": "status",
    placeholder: "Write or paste a puzzle file here.",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
  });
  /** A copy of the text lies behind the area, and carries the marks. */
  #backdrop = element("pre", { "aria-hidden": "true" });
  #status = element("p", { id: "status", role: "status" });
  #list = element("ul", { id: "findings", class: "findings" });
  #note = element("div", { id: "note", class: "stack" });
  /** The file of a form, with its board written in. */
  #ofForm;

  /**
   * @param {Visit} visit
   * @param {string} ofForm
   */
  constructor(visit, ofForm) {
    this.#visit = visit;
    this.#ofForm = ofForm;
    this.#area.addEventListener("input", () => this.#take(this.#area.value));
    const toolbar = element(
      "div",
      { class: "toolbar" },
      ...historyTools(visit),
      openFileButton(visit, "Open"),
      button("Save", () => download(this.#text, this.#name), { id: "save" }),
      button("Solve", () => visit.go("answer"), { id: "solve", class: "primary wide" }),
    );
    const editor = element("div", { class: "editor" }, element("div", {}, this.#backdrop, this.#area));
    const panel = element(
      "div",
      { class: "panel" },
      this.#status,
      element("div", { class: "scroller stack tall" }, this.#list, this.#note),
      toolbar,
    );
    this.element = element("div", { class: "screen" }, editor, panel);
    // Undo can bring a form back, whose text is still to be worked out.
    const follow = () => (visit.project.work.kind === "file" ? this.#showWork(PAUSE) : visit.replace("file"));
    visit.project.watch(follow, visit.signal);
    this.#showWork(0);
  }

  get #text() {
    const { work } = this.#visit.project;
    return work.kind === "file" ? work.toml : this.#ofForm;
  }

  /** @param {string} toml */
  #take(toml) {
    this.#wasShown = true;
    const { work } = this.#visit.project;
    const edited = work.kind === "file" ? { ...work, toml } : fileWork({ toml }, work.games);
    this.#visit.change(edited, "an edit of the file", burstOf("file", this.#text, toml));
  }

  /** @param {number} delay Before it is checked. */
  #showWork(delay) {
    if (this.#area.value !== asInArea(this.#text)) this.#area.value = this.#text;
    this.#showNote();
    this.#checkAfter(delay);
  }

  /** Says where the other tabs work on something that the text doesn't show. */
  #showNote() {
    const { project, change } = this.#visit;
    const { work } = project;
    if (work.kind !== "file") {
      return fill(this.#note, hint("Your form wrote this. An edit here takes the form's place, until you undo it."));
    }
    if (!work.start && !work.target) {
      return fill(this.#note, work.level > 0 && hint("The other tabs show the level that you loaded on Board."));
    }
    const drop = () => change(withLevel(work, 0), "taking the file's own board");
    const tools = [
      button("Write it in", () => this.#writeIn(), { id: "write-in" }),
      button("Use the file's", drop, { id: "drop" }),
    ];
    const text = hint("The other tabs show what you tapped in, which is not in this file.");
    fill(this.#note, text, element("div", { class: "row" }, ...tools));
  }

  async #writeIn() {
    const { project, change, signal } = this.#visit;
    const { work } = project;
    try {
      const toml = await ask("save", { question: questionOf(work) ?? { toml: "" } }, signal);
      if (project.work === work) change(fileWork({ toml }, work.games), "writing your board into the file");
    } catch (error) {
      if (!signal.aborted) notify(`It can't be written into the file as that is now. ${messageOf(error)}`);
    }
  }

  /** @param {number} delay */
  #checkAfter(delay) {
    this.#checking.abort();
    this.#checking = new AbortController();
    const signal = AbortSignal.any([this.#visit.signal, this.#checking.signal]);
    fill(this.#backdrop, markedText(this.#area.value, []));
    setTimeout(() => signal.aborted || this.#check(signal), delay);
  }

  /**
   * Errors and lints come at once. The cases may take long, so they follow.
   * @param {AbortSignal} signal
   */
  async #check(signal) {
    const question = { toml: this.#area.value };
    try {
      this.#name = (await ask("open", { question }, signal)).puzzle.name;
      this.#show(await ask("lint", { question }, signal), "The file is read. Checking its cases…", "plain");
      const findings = await ask("check", { question }, signal);
      if (findings.length > 0) this.#show(findings, `The file is read, with ${tally(findings)}.`, "plain");
      else this.#show(findings, "No errors and no lints. All that the file asserts is proved.", "good");
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof Rejection)) return this.#show([], messageOf(error), "refused");
      this.#show(error.findings, `The file has ${counted(error.findings.length, "error")}.`, "refused");
    }
  }

  /**
   * @param {Finding[]} findings
   * @param {string} summary
   * @param {"plain" | "good" | "refused"} tone
   */
  #show(findings, summary, tone) {
    fill(this.#status, summary);
    this.#status.dataset.tone = tone;
    this.#area.ariaInvalid = String(tone === "refused");
    fill(this.#backdrop, markedText(this.#area.value, findings));
    const inOrder = findings.toSorted((ours, theirs) => (ours.line ?? Infinity) - (theirs.line ?? Infinity) || 0);
    fill(this.#list, ...inOrder.map((finding) => element("li", {}, this.#entry(finding))));
    if (!this.#wasShown) this.#backdrop.querySelector("mark")?.scrollIntoView({ block: "center" });
    this.#wasShown ||= findings.length > 0;
  }

  /** @param {Finding} finding */
  #entry({ severity, message, help, line, span }) {
    const select = () => {
      if (!span) return;
      this.#area.setSelectionRange(...span);
      this.#area.focus({ preventScroll: true });
      this.#scrollTo(span[0]);
    };
    const entry = button("", select, { class: severity });
    const place = element("strong", {}, line === null ? `${severity}: ` : `${severity} in line ${line}: `);
    fill(entry, place, ...withCode(message), help && element("small", {}, ...withCode(help)));
    return entry;
  }

  /**
   * The area itself never scrolls, so the browser won't bring its cursor into sight. The copy behind it tells the place.
   * @param {number} offset
   */
  #scrollTo(offset) {
    const text = this.#area.value;
    const spot = element("span", {}, text.slice(offset, offset + 1));
    const ruler = element("pre", { class: "ruler-copy" }, text.slice(0, offset), spot);
    this.#backdrop.before(ruler);
    spot.scrollIntoView({ block: "center" });
    ruler.remove();
  }
}

/** @param {Visit} visit */
export async function fileScreen(visit) {
  const { work } = visit.project;
  const question = work.kind !== "file" && questionOf(work);
  return new Editor(visit, question ? await ask("save", { question }, visit.signal) : "").element;
}
