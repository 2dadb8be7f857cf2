import assert from "node:assert/strict";
import { test } from "node:test";
import { HOLD, builds, eventually, feature, onDesktop } from "./harness/index.js";

const BARE = { tray: false, keychain: false, notifications: false };

test("a night is scheduled, steered from the board, and outlasts a reload and a killed executor", () =>
  onDesktop(BARE, async ({ user, app }) => {
    user.buildsCorrectly(1, 2, 3);
    user.script(
      "implementer",
      2,
      `result '{"blocked": "Are fees in euros?", "suggested": "Yes, in euros"}'`,
      builds(2),
    );
    user.script("implementer", 3, `echo draft > half.txt\n${HOLD}\n${builds(3)}`);
    await user.plan([feature(1), feature(2, [1]), feature(3, [1])]);
    const told = (n, text) =>
      eventually(`an agent is told ${text}`, () => user.prompts("implementer", n).at(-1).includes(text));
    await app.open();
    await app.saveScreenshots("board-empty");

    await app.click("start-run");
    await app.see('@probe-verify[data-health="good"]');
    await app.see("estimate", "3 features left");
    assert.equal(await (await app.find("run-jobs")).getAttribute("placeholder"), "Automatic");
    await app.type("run-from", "soon");
    await app.see("@run-start:disabled");
    await app.type("run-from", String((new Date().getHours() + 5) % 24));
    await app.see("first-stop", "would stop after one feature");
    await app.saveScreenshots("tonight");
    await app.checkAccessibility();
    await app.click("build-first");
    await app.see("run-outcome", "ready for a look");

    await app.click("start-run");
    await app.click("run-nightly");
    await app.click("run-start");
    await app.see("wait", /Starts at[^]*\d h/);
    await app.see("live-board", "Every night");
    await app.saveScreenshots("board-waiting");
    await app.click("stop");
    await app.see("run-outcome", "You stopped");
    assert.ok(!(await app.has("schedule")));

    await app.press("ctrl+k");
    await app.see("input[aria-label^='Go to']:focus");
    await app.write("start a run");
    await app.press("Return");
    await app.see("@run-from:focus");
    await app.type("run-budget", "7");
    await app.tabTo("run-start");
    await app.press("Return");
    await user.waitForHold();
    await app.see("@column-needs-you @card-2", "Are fees in euros?");
    await app.saveScreenshots("board-full");
    await app.checkAccessibility();

    await app.browser.refresh();
    await app.see('@column-working @card-3[data-stage="build"]');
    await app.click("tab-changes");
    await app.see('@drawer @diff-file[data-path="half.txt"]');
    await app.saveScreenshots("board-changes");
    const [panel, files, diff] = await Promise.all(
      [".tab-bar", ".file-tree", ".patches"].map((one) => app.widthOf(`@drawer ${one}`)),
    );
    // The list of files is above the diff in a narrow drawer, and beside it in a wide one.
    assert.ok(
      [diff, files + diff].some((width) => Math.abs(width - panel) <= 2),
      `${files} + ${diff} of ${panel}`,
    );
    await app.press("t");
    await app.click("take-over-cancel");
    await app.type("tell", "Round to cents");
    await app.click("tell-send");
    await told(3, "Round to cents");
    await user.waitForHold();

    const { pid } = (await user.status()).executor;
    process.kill(pid, "SIGKILL");
    await user.waitForHold();
    await app.see('@run-state[data-state="running"]');
    await app.see("progress", "$7.00");
    assert.notEqual((await user.status()).executor.pid, pid);
    assert.equal(user.prompts("tester", 3).length, 1);

    await app.click("pause");
    await app.click("resume");
    await user.waitForHold();
    await app.click("show-graph");
    await app.click("node-3");
    assert.equal((await app.texts(".react-flow__edge")).length, 2);
    await app.saveScreenshots("board-graph");
    await app.checkAccessibility();
    await app.click("skip");
    await app.see('@run-state[data-state="idle"]');

    user.releaseAgent();
    await app.press("ctrl+7");
    await app.see("held-3");
    await app.saveScreenshots("inbox-held");
    await app.click("@held-3 @retry");
    await app.type("note", "Try once more");
    await app.click("note-confirm");
    await app.gone("note");
    await app.click("@held-2 @take-suggestion");
    await told(2, "Yes, in euros");
    await told(3, "Try once more");
    await app.see("empty", "Nothing needs you");
    await app.saveScreenshots("inbox-empty");
  }));

test("a plan of a thousand features draws only what can be seen, and finds any of them", () =>
  onDesktop(BARE, async ({ user, app }) => {
    await user.plan(Array.from({ length: 1000 }, (_, n) => feature(n + 1, n > 0 ? [Math.ceil(n / 3)] : [])));
    await app.open();
    await app.see("@column-next h2", "1000");
    assert.equal((await app.texts(".card")).length, 40);
    await app.click("more");
    await app.see("card-80");

    await app.click("nav-search");
    await app.see("input[aria-label^='Go to']:focus");
    await app.write("of 987");
    await app.press("Return");
    await app.see('@drawer[data-feature="987"]');
    await app.click("show-graph");
    await app.see("node-987");
    await app.see("node-329");
    assert.equal((await app.texts(".card")).length, 120);
    await app.saveScreenshots("board-huge");
  }));
