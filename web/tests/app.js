// What the tests of the solver's screens share.

import { readFileSync } from "node:fs";
import { after } from "node:test";
import { APP, PHONE, clocksolve, launch, visit } from "./browser.js";

const browser = await launch();
after(() => browser.close());

export const open = (t, address = APP, device = PHONE) => visit(browser, t, address, device);
export const bundled = (name) => clocksolve(["new", name]);

/** Waits until the screen that was asked for is there. */
export const settled = (page) => page.waitForSelector("main:not([inert]) > *");

export async function tab(page, view, awaited = "main > *") {
  await page.click(`#tab-${view}`);
  await page.waitForSelector(`#tab-${view}[aria-current]`);
  await page.waitForSelector(awaited);
}

export async function goHome(page) {
  await page.click(".brand");
  await page.waitForSelector("#bundled");
}

export async function choose(page, title, list = "") {
  await page
    .locator(`${list} .choice`, { has: page.getByText(title, { exact: true }) })
    .first()
    .click();
  await page.waitForSelector(".toolbar");
}

export async function verdict(page) {
  await page.waitForSelector("main:not([inert]) #verdict strong:not(:empty)");
  return page.textContent("#verdict");
}

export async function tapClocks(page, ...indices) {
  for (const index of indices) await page.click(`#clock-${index}`);
}

export async function typeBoard(page, text) {
  await page.fill("#typed", text);
  await page.press("#typed", "Enter");
}

/** The address, which lags behind quick changes until the window is left. */
export function address(page) {
  return page.evaluate(() => (dispatchEvent(new Event("blur")), location.href));
}

export async function savedFile(page) {
  await tab(page, "file", "#toml");
  await page.waitForSelector("#status:not(:empty)");
  const [download] = await Promise.all([page.waitForEvent("download"), page.click("#save")]);
  return readFileSync(await download.path(), "utf8");
}

/** The names of the clocks that have a “?” on them. */
export function suspects(page) {
  return page.$$eval(".clock[data-mark=effect]", (clocks) => clocks.map((clock) => clock.dataset.name));
}
