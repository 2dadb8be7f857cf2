import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import axe from "axe-core";
import { remote } from "webdriverio";
import { BINARIES } from "./user.js";
import { eventually } from "./wait.js";

export const PROGRAM = path.join(BINARIES, "sereno-desktop");

/** A bare name is a `data-testid`; anything else is CSS, in which `@name` is one. */
function css(target) {
  return (/^[\w-]+$/.test(target) ? `@${target}` : target).replaceAll(/@([\w-]+)/g, '[data-testid="$1"]');
}

async function freePort() {
  const server = net.createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Runs in the page. A click on what is still sliding into place, as a dialog does, lands beside it. */
function isAtRest(selector, done) {
  const element = document.querySelector(selector);
  const before = JSON.stringify(element?.getBoundingClientRect());
  setTimeout(() => {
    const dialog = element?.closest('[role="dialog"]');
    const isOpening = dialog && (dialog.getAnimations().length > 0 || getComputedStyle(dialog).opacity !== "1");
    done(Boolean(element) && !isOpening && JSON.stringify(element.getBoundingClientRect()) === before);
  }, 60);
}

/** The real window. Every method that names a target waits for it. */
export class App {
  /** WebdriverIO's own object. */
  browser;
  #desktop;
  #driver;
  #program;

  constructor(desktop, programs) {
    this.#desktop = desktop;
    this.#program = path.join(programs, "sereno-desktop");
  }

  async open() {
    const port = await freePort();
    const automated = { TAURI_WEBVIEW_AUTOMATION: "true" };
    this.#driver = this.#desktop.start("WebKitWebDriver", [`--port=${port}`, "--host=127.0.0.1"], "", automated);
    await eventually("the driver listens", () => fetch(`http://127.0.0.1:${port}/status`));
    this.browser = await remote({
      hostname: "127.0.0.1",
      port,
      logLevel: "silent",
      connectionRetryCount: 0,
      capabilities: {
        "webkitgtk:browserOptions": { binary: this.#program },
        "wdio:enforceWebDriverClassic": true,
        timeouts: { script: 180_000 },
      },
    });
    await this.see("nav-settings");
  }

  /** Ends the app, as logging out would. The executor stays. */
  async quit() {
    this.browser = undefined;
    await this.#desktop.end(this.#driver);
    await eventually("the app has gone", async () => !(await this.pid()));
  }

  pid() {
    return this.#desktop.owner("dev.sereno.desktop.SingleInstance");
  }

  /** The window's X id, while it shows. */
  window() {
    return this.#desktop.xdotool("search", "--onlyvisible", "--name", "^Sereno$").catch(() => undefined);
  }

  /** Closes the window through the window manager. */
  async closeWindow() {
    // The window manager can miss a display's first key, as the keyboard's map changes with it.
    await eventually("the window has gone", async () => {
      if (!(await this.window())) return true;
      await this.press("alt+F4");
      return false;
    });
  }

  /** The text of each match, now. */
  texts(target) {
    return this.browser.execute((all) => [...document.querySelectorAll(all)].map((one) => one.innerText), css(target));
  }

  async has(target) {
    return (await this.texts(target)).length > 0;
  }

  /** Waits for a match that holds `text`, a string or a pattern, and gives all its text. */
  async see(target, text = "") {
    const holds = (shown) => (text instanceof RegExp ? text.test(shown) : shown.includes(text));
    const found = await eventually(`${target} shows ${text}`, async () => {
      const matches = (await this.texts(target)).filter((shown) => holds(shown ?? ""));
      return matches.length > 0 && matches;
    });
    return found[0];
  }

  gone(target) {
    return eventually(`${target} has gone`, async () => !(await this.has(target)));
  }

  async find(target) {
    await this.see(target);
    return this.browser.$(css(target));
  }

  async #use(doing, target, use) {
    await eventually(`${target} can be ${doing}`, async () => {
      const [found] = await this.browser.findElements("css selector", `${css(target)}:not(:disabled)`);
      // WebdriverIO hands back an element that has gone as a value, and throws for other errors.
      return found && !(await use(Object.values(found)[0]))?.error;
    });
  }

  click(target) {
    return this.#use("clicked", target, async (id) =>
      (await this.browser.executeAsync(isAtRest, `${css(target)}:not(:disabled)`))
        ? this.browser.elementClick(id)
        : { error: "it is moving" },
    );
  }

  /** A dialog is centred, so its button can jump from under a click when its content arrives. */
  closeDialog() {
    return eventually("the dialog has closed", async () => {
      const [button] = await this.browser.findElements("css selector", ".mantine-Modal-close");
      if (button) await this.browser.elementClick(Object.values(button)[0]);
      return !button;
    });
  }

  /** Replaces a field's text by typing. */
  type(target, text) {
    return this.#use("typed in", target, async (id) => {
      await this.browser.execute((field) => document.querySelector(field).select?.(), css(target));
      return this.browser.elementSendKeys(id, text);
    });
  }

  /** Presses real keys, named as for xdotool: `press("ctrl+k", "Down", "Return")`. */
  press(...keys) {
    return this.#desktop.xdotool("key", ...keys);
  }

  /** Types with real keys, wherever the focus is. */
  write(text) {
    return this.#desktop.xdotool("type", text);
  }

  /** Presses Tab until the target has the focus. */
  async tabTo(target) {
    const focused = () => this.browser.execute((wanted) => document.activeElement.matches(wanted), css(target));
    await eventually(`${target} has the focus`, async () => (await focused()) || void (await this.browser.keys("Tab")));
  }

  /** The width of the first match, in pixels. */
  async widthOf(target) {
    return (await this.find(target)).getSize("width");
  }

  /** Sets the window's width, and the theme (`dark` or `light`) as Settings does. */
  async setAppearance({ width, height = 860, theme }) {
    if (width) {
      await this.#desktop.xdotool(
        "windowsize",
        await this.window(),
        width,
        height,
        "windowmove",
        await this.window(),
        0,
        0,
      );
      await eventually("the page has its width", () => this.browser.execute((w) => innerWidth === w, width));
    }
    if (theme) {
      await this.browser.execute((newValue) => {
        const key = "mantine-color-scheme-value";
        localStorage.setItem(key, newValue);
        dispatchEvent(new StorageEvent("storage", { key, newValue, storageArea: localStorage }));
      }, theme);
    }
    await this.browser.executeAsync((done) =>
      requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done, 300))),
    );
    // On a busy machine, colours can still be fading from one theme to the other.
    await this.browser.execute(() =>
      document.getAnimations().forEach((one) => one instanceof CSSTransition && one.finish()),
    );
  }

  async screenshot(file, appearance = {}) {
    await this.setAppearance(appearance);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    // The driver's own screenshot waits for the next paint, which a page at rest may not make for a minute.
    await this.#desktop.screenshot(await this.window(), file);
  }

  /** With `SCREENSHOTS` set to a folder, saves the screen there in both themes and widths. */
  async saveScreenshots(name) {
    if (!process.env.SCREENSHOTS) return;
    for (const [width, theme] of [
      [1024, "dark"],
      [1024, "light"],
      [1440, "light"],
      [1440, "dark"],
    ]) {
      await this.screenshot(path.resolve(process.env.SCREENSHOTS, `${name}-${width}-${theme}.png`), { width, theme });
    }
  }

  /** Fails if axe finds anything serious on the screen, in either theme. The present theme stays. */
  async checkAccessibility() {
    const present = await this.browser.execute(() => document.documentElement.dataset.mantineColorScheme);
    for (const theme of [present === "dark" ? "light" : "dark", present]) await this.#checkIn(theme);
  }

  async #checkIn(theme) {
    await this.setAppearance({ theme });
    if (!(await this.browser.execute(() => "axe" in window))) await this.browser.executeScript(axe.source, []);
    const found = await this.browser.executeAsync((done) =>
      window.axe.run({ resultTypes: ["violations"], preload: false }).then(({ violations }) => done(violations)),
    );
    const serious = found.filter(({ impact }) => impact === "serious" || impact === "critical");
    assert.deepEqual(
      serious.flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`)),
      [],
    );
  }
}
