import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { HOLD, builds, eventually, feature, handsIn, onDesktop, write } from "./harness/index.js";

const PLAIN = { tray: false, keychain: false, notifications: false };

test("no way of accepting brings a simulated prerequisite without a question, until its admission is withdrawn", () =>
  onDesktop(PLAIN, async ({ user, app }) => {
    user.buildsCorrectly(1, 2);
    user.script("implementer", 1, `${builds(1)}${handsIn({ works: "The fee", simulated: "The card gateway" })}`);
    await user.plan([feature(1), feature(2, [1])]);
    await user.trySereno("run", "--unattended");
    await user.sereno("release", "1");
    await user.sereno("run", "--unattended");
    const main = await user.git("rev-parse", "main");
    await app.open();
    await app.click("review-2");
    await app.see("@accept:not(:disabled)", "#2");

    for (const accept of [() => app.click("accept"), () => app.press("a"), () => app.click("accept-all")]) {
      await accept();
      await app.see("unproven", "#1 Simulated: The card gateway");
      await app.click("accept-cancel");
      await app.gone('[role="dialog"]');
    }
    await app.click("accept");
    await app.see("unproven");
    await app.checkAccessibility();
    await app.saveScreenshots("accept-unproven");
    await app.click("accept-cancel");
    assert.equal(await user.git("rev-parse", "main"), main);

    await app.click("review-1");
    await app.see("flag", "The card gateway");
    await app.saveScreenshots("admission");
    await app.click("@flag @withdraw");
    await app.see("admission", "The card gateway");
    await app.checkAccessibility();
    await app.saveScreenshots("admission-withdraw");
    await app.click("withdraw-confirm");
    await app.see("review-1", "Proven");
    await app.see("implementer-claims", "Withdrawn: The card gateway");
    await app.click("review-2");
    await app.see("@accept:not(:disabled)", "#2");
    await app.click("accept");
    await app.see("decided", "Accepted #1, #2 into main");
  }));

test("a refused agent form keeps the agent's stored key", () =>
  onDesktop({ tray: false, notifications: false }, async ({ user, app }) => {
    const keyState = async () => JSON.parse(await user.sereno("agent", "list", "--json"));
    const fill = async (url, key) => {
      await app.type("agent-base_url", url);
      await app.type("agent-key", key);
      await app.click("save-agent");
    };
    await app.open();
    await app.click("nav-settings");
    await app.click("add-agent");
    await app.type("agent-name", "own");
    await fill("http://127.0.0.1:1/v1", "dummy-first");
    await app.see("agent-own", "127.0.0.1:1");
    const before = await keyState();
    assert.match(JSON.stringify(before), /in_keychain/);

    await app.click("@agent-own @edit-agent");
    await fill("no address", "dummy-second");
    await app.see(".mantine-InputWrapper-error", "must be a URL");
    await app.saveScreenshots("agent-refused");
    assert.deepEqual(await keyState(), before);
    await fill("http://127.0.0.1:2/v1", "dummy-second");
    await app.see("agent-own", "127.0.0.1:2");
  }));

test("trying a failed split again keeps the edited plan, which shows what may be simulated", () =>
  onDesktop(PLAIN, async ({ user, app }) => {
    const parts = handsIn({ features: [feature(3), feature(4)] });
    user.script("planner", "", handsIn({}), handsIn({}), handsIn({}), parts);
    const terms = { may_simulate: "the card gateway", criteria: ["A price of 100 totals 101"] };
    await user.importPlan([feature(1, [], terms), feature(2, [], { complexity: "high" })]);
    await app.open();
    await app.see("feature-terms", "It may simulate: the card gateway");
    await app.click("@plan-feature-1 @edit-feature");
    await app.type("feature-name", "My own name");
    await app.click("split-feature");
    await app.see("failure", "no usable plan");
    await app.saveScreenshots("split-failed");
    await app.browser.refresh();
    await app.click("redraft");
    await app.see("plan-feature-4");
    assert.deepEqual(await app.texts("@edit-feature strong"), ["#1 My own name", "#3 Fee of 3", "#4 Fee of 4"]);
  }));

test("a run takes no task with stricter limits, and a project is forgotten only after it", () =>
  onDesktop(PLAIN, async ({ user, app }) => {
    user.buildsCorrectly(1);
    user.script("implementer", 1, `${HOLD}\n${builds(1)}`);
    await user.plan([feature(1)]);
    const run = user.sereno("run", "--unattended");
    await user.waitForHold();
    await app.open();
    await app.click("nav-task");
    await app.see("joins");
    await app.type("task-text", "Add a fee of 7");
    await app.type("task-budget", "1");
    await app.click("start-task");
    await app.see("failure", "over your budget of $1.00");
    await app.click("task-supervised");
    await app.click("start-task");
    await app.see("failure", "does not ask before each command");
    await app.saveScreenshots("task-refused");
    assert.equal((await user.status()).features.length, 1);

    const openForget = async () => {
      await app.click("project-menu");
      await app.click("forget");
    };
    await openForget();
    await app.see('[role="dialog"]', "A run is going");
    await app.see("@forget-confirm:disabled");
    await app.click("forget-cancel");
    user.releaseAgent();
    await run;

    const moved = path.join(user.home, "store");
    fs.renameSync(user.repo, moved);
    write(path.join(user.repo, "other.txt"), "");
    await openForget();
    await app.see("forgetting", /no longer there[^]*#1, not accepted, on sereno\/shop[^]*forgotten\/shop-1/);
    await app.checkAccessibility();
    await app.saveScreenshots("forget");
    await app.click("forget-confirm");
    await app.see("screen-start");
    await app.gone("project-menu");
    await eventually("its folder has moved", () => fs.existsSync(path.join(user.data, "forgotten/shop-1/drafts")));
    assert.match(await user.git("-C", moved, "show", "sereno/shop:fee1.py"), /price \+ 1/);
  }));

test("a renamed project is opened at its new place, and is still one project", () =>
  onDesktop(PLAIN, async ({ user, desktop, app }) => {
    user.buildsCorrectly(1);
    await user.plan([feature(1)]);
    await user.sereno("run", "--unattended");
    await app.open();
    const moved = path.join(user.home, "store");
    fs.renameSync(user.repo, moved);
    user.repo = moved;
    await app.click("project-menu");
    await app.click("open-folder");
    const chooser = await eventually("the folder chooser opens", () =>
      desktop.xdotool("search", "--onlyvisible", "--name", "^Choose the project's folder$"),
    );
    // The chooser opens on its recent files, where it takes no folder.
    await desktop.xdotool("windowactivate", "--sync", chooser, "key", "alt+Home", "sleep", "0.5", "key", "ctrl+l");
    await app.write(moved);
    const isOpen = async () => (await app.texts("project-menu")).join().includes("store");
    await eventually("the folder is taken", async () => (await isOpen()) || void (await app.press("Return")));
    await app.press("Escape");
    await app.click("nav-start");
    await app.see("recent-1", moved);
    assert.equal((await app.texts(".recent li")).length, 1);
    await app.click("nav-review");
    await app.click("accept");
    await app.see("decided", "Accepted #1 into main");
  }));
