// The puzzle's file, to edit and to save, with its errors and lints marked in place.

import { button, element, fill } from "../../play/dom.js";
import { counted } from "../../play/words.js";
import { Rejection, ask, messageOf } from "../solver.js";

/** @import { Visit } from "../main.js" */
/** @import { Finding, Question } from "../solver.js" */

/** Milliseconds without a key before the text is checked. */
const PAUSE = 250;

/** @param {Visit} visit */
export function openFileButton({ go }) {
  const input = element("input", { type: "file", accept: ".toml,text/plain", hidden: true });
  input.addEventListener("change", () => {
    const reader = new FileReader();
    reader.addEventListener("load", () => go({ view: "file", question: { toml: String(reader.result) } }));
    if (input.files?.[0]) reader.readAsText(input.files[0]);
  });
  return element(
    "span",
    { class: "opener" },
    input,
    button("Open a file", () => input.click()),
  );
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
  #checking = new AbortController();
  #area = element("textarea", {
    id: "toml",
    "aria-label": "The puzzle's file",
    "aria-describedby": "status",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
  });
  /** A copy of the text lies behind the area, and carries the marks. */
  #backdrop = element("pre", { "aria-hidden": "true" });
  #status = element("p", { id: "status", role: "status" });
  #list = element("ul", { id: "findings", class: "findings" });

  /**
   * @param {Visit} visit
   * @param {string} toml
   */
  constructor(visit, toml) {
    this.#visit = visit;
    this.#area.value = toml;
    this.#area.addEventListener("input", () => {
      visit.keep({ toml: this.#area.value });
      this.#checkAfter(PAUSE);
    });
    const solve = () => visit.go({ view: "answer", question: { toml: this.#area.value } });
    const toolbar = element(
      "div",
      { class: "toolbar" },
      openFileButton(visit),
      button("Save", () => download(this.#area.value, this.#name), { id: "save" }),
      button("Solve", solve, { id: "solve", class: "primary wide" }),
    );
    const editor = element("div", { class: "editor" }, element("div", {}, this.#backdrop, this.#area));
    const panel = element(
      "div",
      { class: "panel" },
      this.#status,
      element("div", { class: "scroller tall" }, this.#list),
      toolbar,
    );
    this.element = element("div", { class: "screen" }, editor, panel);
    this.#checkAfter(0);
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
    fill(this.#list, ...findings.map((finding) => element("li", {}, this.#entry(finding))));
    if (document.activeElement !== this.#area)
      this.#backdrop.querySelector("mark")?.scrollIntoView({ block: "center" });
  }

  /** @param {Finding} finding */
  #entry({ severity, message, help, line, span }) {
    const select = () => {
      if (!span) return;
      this.#area.setSelectionRange(...span);
      this.#area.focus();
    };
    const entry = button("", select, { class: severity });
    const place = element("strong", {}, line === null ? `${severity}: ` : `${severity} in line ${line}: `);
    fill(entry, place, ...withCode(message), help && element("small", {}, ...withCode(help)));
    return entry;
  }
}

/**
 * @param {Visit} visit
 * @param {Question} question
 * @param {boolean} isValid Whether the file can be read, and so take in what was tapped.
 */
export async function fileScreen(visit, question, isValid) {
  return new Editor(visit, isValid ? await ask("save", { question }, visit.signal) : question.toml).element;
}
