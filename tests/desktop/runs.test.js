import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { HOLD, VERIFY, builds, eventually, feature, onDesktop, testSource, write, writes } from "./harness/index.js";

const BARE = { tray: false, keychain: false, notifications: false };
const reaches = (host) => `python3 -c "import urllib.request as web; web.urlopen('http://${host}.invalid/')"\n`;

test("hosts are narrowed in the Inbox, Runs shows lanes, waits and targets, and a loop starts from the box", () =>
  onDesktop(BARE, async ({ user, app }) => {
    const commands = `setup = "sh install.sh"\nverify = ["${VERIFY}"]\ntargets = [{ name = "Small", command = "wc -l fee1.py" }]\n`;
    user.configure({ more: 'host_wait = "1s"' });
    await user.commit({ "sereno.toml": commands, "install.sh": reaches("one") + reaches("two") });
    user.buildsCorrectly(1, 2);
    user.script("implementer", 2, `result '{"retry_at": "2020-01-01T00:00:00Z"}'`, builds(2));
    user.script("implementer", "loop-1", `${writes("NOTES.md", "Tried.")}result '{"message": "HARDENED"}'`);
    await user.plan([feature(1), feature(2)]);
    await app.open();
    for (const screen of ["spec", "review", "runs"]) {
      await app.click(`nav-${screen}`);
      await app.see(`screen-${screen}`);
      await app.saveScreenshots(`${screen}-empty`);
    }

    assert.equal((await user.trySereno("run", "--unattended", "--jobs", "2")).code, 3);
    await user.commit({ "install.sh": "true\n" });
    await app.click("nav-inbox");
    await app.click('@question-3 input[type="checkbox"]');
    await app.checkAccessibility();
    await app.saveScreenshots("inbox-hosts");
    await app.click("answer-project");
    await app.see("grant-1", "two.invalid");
    await eventually("the run that stopped for it is done", async () => (await user.status()).run.stop_reason === "done");

    await app.click("nav-runs");
    await app.see("work-interval", "#2 Fee of 2");
    await app.see("report", "tried again later");
    await app.checkAccessibility();
    await app.saveScreenshots("runs-lanes");
    await app.click("tab-requirements");
    await app.see("target", "2 fee1.py");
    await app.checkAccessibility();
    await app.saveScreenshots("runs-targets");

    await app.click("nav-task");
    await app.click('@task-kind input[value="loop"] + label');
    await app.type("task-promise", "HARDENED");
    await app.click("start-task");
    await app.see("column-to-review", "Iteration 1");
    await eventually("the promise has ended the loop", async () => (await user.status()).run.stop_reason === "done");
    assert.equal(user.prompts("implementer", "loop-2").length, 0);
  }));

test("a run that waits for a git lock names it, and promises no time", () =>
  onDesktop(BARE, async ({ user, app }) => {
    user.buildsCorrectly(1);
    await user.plan([feature(1)]);
    const lock = write(path.join(user.repo, ".git/refs/heads/sereno/shop.lock"), "");
    const run = user.sereno("run", "--unattended");
    await app.open();
    await app.see("wait", /^Waiting, and trying again[^]*shop\.lock/);
    await app.saveScreenshots("board-git-lock");
    fs.rmSync(lock);
    await run;
    await app.see("@column-to-review @card-1", "Proven");
  }));

test("a package's commands pass the gate, and what the sandbox withholds is granted with a button", () =>
  onDesktop(BARE, async ({ user, app }) => {
    const rates = write(path.join(user.root, "home/.config/shop/rates.toml"), "vat = 21\n");
    await user.commit({
      "sereno.toml": `verify = ["cat ${rates}"]\n`,
      "apps/api/sereno.toml": 'verify = ["test -f rates.py"]\n',
      "apps/api/rates.py": "",
    });
    user.script("tester", 1, writes("tests/test_fee1.py", testSource(1)));
    user.script("implementer", 1, `${HOLD}\n${builds(1)}`);
    await user.importPlan([feature(1)]);
    await app.open();
    await app.click("nav-board");
    await app.see("package", "apps/api");
    await app.saveScreenshots("plan-packages");
    await user.sereno("approve", "plan");

    assert.equal((await user.trySereno("run", "--unattended")).code, 3);
    await app.see("grant-access");
    await app.checkAccessibility();
    await app.saveScreenshots("board-access");
    await app.click("grant-access");
    await user.waitForHold();
    await app.see("run-note", "report no test");
    await app.saveScreenshots("board-note");
    user.releaseAgent();
    await app.see("@column-to-review @card-1", "Proven");

    await app.click("nav-settings");
    await app.click("edit-project-grants");
    await app.type("project-grants-env", "APP_MODE");
    await app.press("Return");
    const config = path.join(user.data, "config.toml");
    await eventually("the variable is granted", () => fs.readFileSync(config, "utf8").includes('env = ["APP_MODE"]'));
    await app.saveScreenshots("settings-variables");
  }));
