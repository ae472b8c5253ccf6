// Runs a test in Chromium, Firefox and WebKit, through WebDriver. BROWSERS=firefox,webkit picks some of them.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { after, test } from "node:test";
import { Capabilities, Key, WebDriver } from "selenium-webdriver";
import chrome from "selenium-webdriver/chrome.js";
import firefox from "selenium-webdriver/firefox.js";
import http from "selenium-webdriver/http/index.js";
import { Pointer } from "selenium-webdriver/lib/input.js";
import { findFreePort } from "selenium-webdriver/net/portprober.js";
import remote from "selenium-webdriver/remote/index.js";
import { onPath } from "./browser.js";

export { Key };

/** Milliseconds to wait for something to show. */
const PATIENCE = 60_000;
/** No browser here makes its window as narrow as a phone. This is narrow enough for the same layout. */
const WINDOW = { width: 520, height: 900 };

/** What ends each browser and its helpers. */
const endings = [];

function startChromium() {
  const options = new chrome.Options().setBinaryPath(onPath("chromium"));
  options.addArguments("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync");
  options.addArguments("--disable-background-networking", "--disable-component-update");
  options.addArguments("--host-resolver-rules=MAP * ~NOTFOUND");
  if (process.getuid?.() === 0) options.addArguments("--no-sandbox");
  return chrome.Driver.createSession(options, new chrome.ServiceBuilder(onPath("chromedriver")).build());
}

function startFirefox() {
  const options = new firefox.Options().setBinary(onPath("firefox-esr", "firefox")).addArguments("-headless");
  // geckodriver itself turns off updates, telemetry and remote settings.
  options.setPreference("network.dns.disabled", true);
  options.setPreference("network.captive-portal-service.enabled", false);
  options.setPreference("network.connectivity-service.enabled", false);
  return firefox.Driver.createSession(options, new firefox.ServiceBuilder(onPath("geckodriver")).build());
}

/** WebKitGTK has no headless mode, so it gets a display of its own. It does no networking unasked. */
async function startWebKit() {
  const screen = spawn(onPath("Xvfb"), ["-displayfd", "1", "-nolisten", "tcp"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  endings.push(() => screen.kill());
  const [display] = await once(screen.stdout, "data");
  const port = await findFreePort();
  const service = new remote.DriverService(onPath("WebKitWebDriver"), {
    loopback: true,
    port,
    args: [`--port=${port}`],
    env: { ...process.env, DISPLAY: `:${Number(display)}`, WEBKIT_DISABLE_COMPOSITING_MODE: "1" },
  });
  endings.push(() => service.kill());
  return WebDriver.createSession(new http.Executor(new http.HttpClient(await service.start())), new Capabilities());
}

const STARTERS = { chromium: startChromium, firefox: startFirefox, webkit: startWebKit };
const drivers = new Map();

async function startBrowser(name) {
  const driver = await STARTERS[name]();
  await driver.getSession();
  endings.push(() => driver.quit());
  await driver.manage().window().setRect(WINDOW);
  return driver;
}

after(async () => {
  for (const end of endings.reverse()) await end();
});

/** A browser's window. Elements are given by CSS selectors, and are waited for. */
class Page {
  #surprises = [];
  #firstTab;
  #laterTabs = [];

  constructor(browser, driver, firstTab) {
    this.#firstTab = firstTab;
    this.browser = browser;
    this.driver = driver;
  }

  /** Runs a function in the page. */
  evaluate(work, ...values) {
    return this.driver.executeScript(work, ...values);
  }

  /** Waits until a function in the page gives something true, and returns that. */
  until(holds, ...values) {
    return this.driver.wait(() => this.evaluate(holds, ...values), PATIENCE, `${holds} of ${values}`, 40);
  }

  async #noteErrors() {
    this.#surprises.push(...(await this.evaluate(() => window.surprises?.splice(0) ?? [])));
  }

  async #navigate(leave) {
    await this.#noteErrors();
    await leave();
    await this.evaluate(() => {
      if (window.surprises) return;
      window.surprises = [];
      addEventListener("error", ({ message }) => window.surprises.push(message));
      addEventListener("unhandledrejection", ({ reason }) => window.surprises.push(String(reason)));
    });
  }

  goto(address) {
    return this.#navigate(() => this.driver.get(address));
  }

  reload() {
    return this.#navigate(() => this.driver.navigate().refresh());
  }

  back() {
    return this.#navigate(() => this.driver.navigate().back());
  }

  /** Opens an address in a second window, since WebKitGTK takes no input in a tab. Returns all handles. */
  async openTab(address) {
    await this.#navigate(() => this.driver.switchTo().newWindow("window"));
    this.#laterTabs.push(await this.driver.getWindowHandle());
    await this.goto(address);
    return [this.#firstTab, ...this.#laterTabs];
  }

  switchTab(handle) {
    return this.#navigate(() => this.driver.switchTo().window(handle));
  }

  /** The first element in sight that matches, and that has `text` in it if that is given. */
  find(selector, text = "") {
    const search = (selector, text) =>
      [...document.querySelectorAll(selector)].find(
        (found) => found.getClientRects().length > 0 && !found.closest("[inert]") && found.textContent.includes(text),
      );
    return this.until(search, selector, text);
  }

  async text(selector, text) {
    return this.evaluate((found) => found.textContent, await this.find(selector, text));
  }

  /** What the clocks show, as `verify` writes a state. */
  async faces() {
    await this.find(".screen .clock");
    return this.evaluate(() => [...document.querySelectorAll(".screen .clock")].map((at) => at.dataset.face).join(" "));
  }

  /** Puts a finger down on the first element, and lifts it on the last. WebKitGTK's driver has only a mouse. */
  async #stroke(...elements) {
    await this.evaluate((first) => first.scrollIntoView({ block: "nearest" }), elements[0]);
    const pointer = this.browser === "webkit" ? new Pointer("mouse", "mouse") : new Pointer("finger", "touch");
    const [first, ...later] = elements.map((origin, index) => pointer.move({ origin, duration: index && 100 }));
    await this.driver
      .actions({ async: true })
      .insert(pointer, first, pointer.press(), ...later, pointer.release())
      .perform();
    await this.driver.executeAsyncScript((done) => requestAnimationFrame(() => setTimeout(done)));
  }

  async tap(selector, text) {
    await this.#stroke(await this.find(selector, text));
  }

  async drag(from, to) {
    await this.#stroke(await this.find(from), await this.find(to));
  }

  /** Types into whatever has the focus. `Key` has the keys that are no characters. */
  async type(...keys) {
    await this.driver
      .actions()
      .sendKeys(...keys)
      .perform();
  }

  /** Types in place of what a field holds. */
  async fill(selector, text) {
    await this.evaluate((field) => (field.focus(), field.select()), await this.find(selector));
    await this.type(text || Key.BACK_SPACE);
  }

  /** Picks an option of a list by its text. */
  async choose(selector, text) {
    const search = (list, text) => [...list.options].find((option) => option.text === text);
    await (await this.evaluate(search, await this.find(selector), text)).click();
  }

  /** Leaves one blank tab and nothing stored, and fails if a script did. */
  async finish() {
    await this.#noteErrors();
    for (const handle of this.#laterTabs) {
      await this.driver.switchTo().window(handle);
      await this.driver.close();
    }
    await this.driver.switchTo().window(this.#firstTab);
    await this.evaluate(() => {
      if (location.protocol !== "file:") return;
      // A page may save as it is left.
      const clear = () => [localStorage, sessionStorage].forEach((storage) => storage.clear());
      clear();
      addEventListener("pagehide", clear);
    });
    await this.driver.get("about:blank");
    assert.deepEqual(this.#surprises, []);
  }
}

/** Declares one test for each browser. `body` gets a `Page`. */
export function testInEachBrowser(title, body) {
  for (const name of process.env.BROWSERS?.split(",") ?? Object.keys(STARTERS)) {
    test(`${title}, in ${name}`, async (t) => {
      if (!drivers.has(name)) drivers.set(name, startBrowser(name));
      const driver = await drivers.get(name);
      const page = new Page(name, driver, await driver.getWindowHandle());
      t.after(() => page.finish());
      await body(page);
    });
  }
}
