import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { FEES_PRD, eventually, feesNight, jobOf, onDesktop, scriptedModel, write } from "./harness/index.js";

const KEY = "sk-dummy-4f1c9a7e2b6d8035";
const MARKUP = `<img src=x onerror="document.title='run'"><b id="injected">bold</b>`;
const PRD = `${FEES_PRD}\n${MARKUP}\n`;

test("a dropped PRD becomes accepted commits, through a wrong key, a closed window and a full quit", (context) =>
  onDesktop({ agent: false }, async ({ user, desktop, app }) => {
    const model = await scriptedModel(context, KEY, feesNight(user, MARKUP));
    const before = await user.git("rev-parse", "main");
    const stored = () => user.must("secret-tool", "search", "--all", "service", "sereno");

    await app.open();
    await app.see("agent-key");
    await app.saveScreenshots("start-empty");
    await desktop.drag(write(path.join(user.home, "año nuevo.md"), PRD), () => app.has("drop-overlay"));
    await app.see("inspection", "Fees");
    await app.type("repository", user.repo);
    await app.click("provider-openai-compatible");
    await app.type("agent-base-url", model.url);
    await app.type("agent-key", "sk-dummy-wrong-0000000000");
    await app.saveScreenshots("start-full");
    await app.checkAccessibility();
    await app.click("new-plan");

    await app.see("failure", /key/i);
    await app.click("fix-agent");
    await app.click("@agent-local @set-key");
    await app.see("@agent-key:focus");
    await app.type("agent-key", KEY);
    await app.click("save-key");
    await app.gone("save-key");
    assert.match(await stored(), new RegExp(`secret = ${KEY}`));
    await app.click("@agent-local @edit-agent");
    await app.see("save-agent");
    assert.ok(!(await app.has("remove-key")));
    await app.click("@agent-local @cancel-agent");
    await app.click("agents-done");
    await app.see("failure", "The new key is saved");
    await app.saveScreenshots("key-replaced");
    await app.click("redraft");

    await app.see("screen-spec", "A fee of two");
    await app.click("tab-prd");
    await app.see("preview", MARKUP);
    assert.ok(!(await app.has("#injected, main img")));
    await app.click("approve-spec");
    await app.see("plan-feature-2", "Fee of 2");
    await app.click("approve-plan");

    await app.click("start-run");
    await app.see('@probe-agent[data-health="good"]');
    await app.see("run-note", "one feature");
    await app.click("run-look");
    await app.click("run-start");
    await app.see("@column-to-review @card-1", "Proven");
    await app.see('@column-working @card-2[data-stage="build"]');
    await app.see("activity", MARKUP);
    assert.ok(!(await app.has("#injected, main img")));
    await app.click("tab-terminal");
    await app.see("terminal", "waiting-42");

    await app.closeWindow();
    assert.equal((await user.status()).run.state, "running");
    await desktop.chooseInTray(1);
    await eventually("the tray brings the window back", () => app.window());

    await app.quit();
    await user.sereno("shutdown");
    await app.open();
    await app.see("run-summary");
    await app.click("nav-board");
    await app.click("carry-on");
    await app.see('@run-state[data-state="running"]');

    await app.closeWindow();
    user.releaseAgent();
    const told = await eventually("the end is notified", async () =>
      (await desktop.notifications()).find(({ summary, body }) => /run/i.test(summary) && /built/i.test(body)),
    );
    assert.match(told.summary, /Fees/);
    const jobs = model.prompts.map(jobOf).filter((job) => /\d/.test(job));
    assert.deepEqual(jobs, [
      "tester 1",
      "implementer 1",
      "reviewer 1",
      "tester 2",
      "implementer 2",
      "implementer 2",
      "reviewer 2",
    ]);

    await desktop.chooseInTray(1);
    await app.see("run-summary", "2 proven");
    await app.see('@journey[data-state="works"]', MARKUP);
    assert.ok(!(await app.has("#injected, main img")));
    await app.click("review-1");
    await app.see('@criterion[data-met="true"]', /100 totals 101[^]*test_adds_the_fee/);
    await app.saveScreenshots("review-criteria");
    await app.click("review-2");
    await app.see("diff-file", "fee2.py");
    await app.see("evidence-criteria", "not mapped");
    assert.ok(!(await app.has("@evidence-criteria .green, @criterion .green")));
    await app.saveScreenshots("review-unmapped");
    assert.equal(await user.git("rev-parse", "main"), before);
    await app.click("accept-all");
    // The files are written before the branch moves.
    await eventually("the work is on main", async () => (await user.git("rev-parse", "main")) !== before);
    assert.ok(fs.existsSync(path.join(user.repo, "fee2.py")));
    assert.equal((await user.git("log", "--format=%s", "main")).match(/Fee of \d \(#\d\)/gi).length, 2);
    assert.equal(await user.must("python3", "-Bc", "import fee2; print(fee2.total(40))"), "42");

    const answers = await app.browser.executeAsync((done) => {
      const asked = ["snapshot", "settings", "diagnose"].map((type) =>
        window["__TAURI_INTERNALS__"].invoke("send", { command: { type } }),
      );
      Promise.all(asked).then((all) => done(JSON.stringify(all)));
    });
    assert.ok(answers.includes("in_keychain") && !answers.includes(KEY));
    assert.equal((await user.run("grep", "-rlaF", "-D", "skip", KEY, user.root)).stdout, "");
  }));
