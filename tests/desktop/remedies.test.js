import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { HOLD, builds, eventually, feature, onDesktop } from "./harness/index.js";

const PLAIN = { tray: false, keychain: false, notifications: false };
const DAY = 86_400_000;

/** The width of the ring around what has the focus. */
function focusRing(app) {
  return app.browser.execute(() => {
    const { outlineStyle, outlineWidth } = getComputedStyle(document.activeElement);
    return outlineStyle === "none" ? 0 : parseFloat(outlineWidth);
  });
}

test("a night is set up, carried on and accepted by buttons, and keeps what was typed", () =>
  onDesktop(PLAIN, async ({ user, app }) => {
    const pid = async () => (await user.status()).executor.pid;
    const config = path.join(user.data, "config.toml");
    const working = fs.readFileSync(config, "utf8");
    const absent = 'kind = "claude"\ncommand = ["absent"]\nkey_env = "DUMMY_KEY"';
    user.env.DUMMY_KEY = "dummy-key";
    fs.writeFileSync(config, working.replace(/kind = "command"\ncommand = .*/, absent));
    user.buildsCorrectly(1);
    user.script("implementer", 1, `${HOLD}\n${builds(1)}`);
    await user.plan([feature(1)]);
    await app.open();

    await app.click("start-run");
    await app.type("run-budget", "7");
    await app.type("run-cap", "3");
    assert.doesNotMatch(await app.see("probe-agent", "restart the background process"), /sereno shutdown/);
    await app.saveScreenshots("remedy-restart");
    const first = await pid();
    await app.click("@probe-agent @remedy");
    await app.see("restarted");
    assert.notEqual(await pid(), first);
    await app.gone("disconnected");

    fs.writeFileSync(config, working);
    await app.browser.refresh();
    const typed = await Promise.all(["run-budget", "run-cap"].map(async (id) => (await app.find(id)).getValue()));
    assert.deepEqual(typed, ["7", "3"]);
    await app.see("@run-from:focus");
    await eventually("Tab has reached a button", async () => {
      if (await app.has("button:focus")) return true;
      await app.press("Tab");
    });
    assert.ok((await focusRing(app)) >= 2);
    await app.saveScreenshots("tonight-focus");
    await app.click("run-start");
    await user.waitForHold();

    await user.sereno("shutdown");
    await app.click("@disconnected button");
    await app.see("carry-on");
    await app.browser.execute((later) => {
      const { now } = Date;
      Date.now = () => now() + later;
    }, 2 * DAY);
    await app.click("carry-on");
    await app.see("new-run-limits", "a fresh budget of $7");
    await app.saveScreenshots("carry-on-late");
    assert.equal((await user.status()).run.state, "idle", "nothing starts before the limits are confirmed");
    await app.click("new-run-confirm");
    await user.waitForHold();
    await app.browser.refresh();
    user.releaseAgent();

    await app.see("run-outcome");
    await app.click("nav-review");
    await app.click("send-back");
    await app.type("note", "Name it better");
    await app.closeDialog();
    await app.click("accept");
    await app.see("unsent", "Name it better");
    await app.click("accept-all-confirm");
    await app.see("decided", "Accepted #1 into main");
    await app.browser.refresh();
    await app.click("review-1");
    await app.see("unsent-comments", "Name it better");
    await app.saveScreenshots("accepted-with-unsent");
    await app.click("nav-runs");
    await app.see("report", "What now works");
    await app.saveScreenshots("report");
  }));
