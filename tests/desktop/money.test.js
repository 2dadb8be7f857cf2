import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { builds, eventually, feature, onDesktop } from "./harness/index.js";

/** A hosted model with no price. Its program fails at once, so nothing is sent anywhere. */
const SPARE = `[agents.spare]\nkind = "codex"\ncommand = ["false"]\nmodel = "unheard-of"\nkey_name = "spare"`;
const tokens = { input: 100_000, cache_read: 1_000_000, output: 30_000 };
const USES = `result '${JSON.stringify({ works: "all", verdict: "approve", tokens })}'\n`;

test("a run asks for a missing price, Runs says where the money went, and Settings changes what it costs", () =>
  onDesktop({ tray: false, notifications: false }, async ({ user, app }) => {
    const config = () => fs.readFileSync(path.join(user.data, "config.toml"), "utf8");
    const saved = (text) => eventually(`the settings have ${text}`, () => config().includes(text));
    user.configure({ more: SPARE });
    user.buildsCorrectly(1, 2);
    user.script("implementer", 1, USES, builds(1) + USES);
    user.script("implementer", 2, USES);
    user.script("reviewer", 1, USES);
    await user.plan([feature(1), feature(2)]);
    await user.sereno("agent", "use", "spare", "--for", "fallback");
    await app.open();

    await app.click("nav-settings");
    await app.click("@agent-spare @set-key");
    await app.type("agent-key", "sk-dummy-0000000000");
    await app.click("save-key");
    await app.see("model-unheard-of", "No price");
    await app.click("@model-scripted @set-price");
    await app.type("price-input", "1");
    await app.type("price-output", "10");
    await app.type("price-cache_read", "0.1");
    await app.checkAccessibility();
    await app.saveScreenshots("settings-prices");
    await app.click("save-price");
    await app.see("model-scripted", "Input $1 · Output $10 · Cache read $0.1");

    await app.click("nav-board");
    await app.click("start-run");
    await app.see("unpriced", "unheard-of");
    await app.click("run-look");
    await app.saveScreenshots("tonight-unpriced");
    await app.click("run-start");
    await app.click("price-cancel");
    await app.gone("price-question");
    assert.equal((await user.status()).run.number, null);
    await app.click("run-start");
    await app.type("price-input", "3");
    await app.type("price-output", "15");
    await app.checkAccessibility();
    await app.saveScreenshots("price-question");
    await app.click("save-price");
    await saved("[prices.unheard-of]\ninput = 3.0\noutput = 15.0\n");
    await eventually("the run has ended", async () => (await user.status()).run.stop_reason === "blocked");

    await app.click("nav-runs");
    await app.see("report", "Where the money went");
    await app.click("tab-cost");
    await app.see("savings", /\$1\.00 \(40%\) went on work that is blocked: #2[^]*\$0\.50 \(20%\) went on retries of #1/);
    await app.see("cost-by-kind", /Cache reads\s+5M tokens · 20%\s+\$0\.50/);
    await app.see("cost-by-outcome", /trying the agents\s+cost unknown/);
    await app.saveScreenshots("runs-cost-plan");
    await app.click('@cost-scope input[value="run"] + label');
    await app.see("run-cost-by-role", /Implementer[^]*80%\s+\$2\.00/);
    await app.checkAccessibility();
    await app.saveScreenshots("runs-cost-run");

    await app.click("nav-settings");
    await app.click("@model-unheard-of @remove-price");
    await app.type("token-cap", "5000");
    await app.click("save-token-cap");
    await saved("unpriced_tokens = 5000\n");
    await app.type("reserve", "30");
    await app.click("save-reserve");
    await saved("subscription_reserve = 30\n");
    await (await app.find("role-simple")).selectByAttribute("value", "spare");
    await saved('simple = "spare"');
    await (await app.find("effort-tester")).selectByAttribute("value", "low");
    await saved('[effort]\ntester = "low"');
    await app.browser.execute(() => document.querySelector('[data-testid="efforts"]').scrollIntoView());
    await app.saveScreenshots("settings-effort");
  }));
