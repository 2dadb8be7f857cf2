import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { onDesktop } from "../harness/index.js";

test("the demo goes from the first screen to accepted commits, with no agent and no keychain", () =>
  onDesktop({ agent: false, keychain: false, programs: process.env.PROGRAMS }, async ({ user, app }) => {
    const isCheckedOut = () => fs.existsSync(path.join(user.data, "demos/demo-1/splitbill/settle.py"));
    await app.open();
    await app.click("demo");
    await app.see("demo-banner", "recorded");
    await app.click("tab-questions");
    await app.see("questions", "Is there a largest amount?");
    await app.saveScreenshots("demo-questions");
    await app.click("approve-spec");
    await app.click("approve-plan");
    await app.click("start-run");
    await app.see("@column-to-review @card-4", "Proven");
    await app.see('@run-state[data-state="idle"]');
    await app.click("nav-review");
    await app.see("run-summary", "4 built, 3 proven");
    await app.see('@journey[data-state="works"]', "Cy pays Ana 15.00");
    assert.equal((await app.texts("journey")).length, 3);
    assert.ok(!(await app.has("use-product")));
    await app.checkAccessibility();
    await app.saveScreenshots("demo-journeys");

    await app.click("review-2");
    await app.see("evidence-strength", "splitbill/expenses.py:35");
    await app.see("survivor", /The tests still pass if this is .?<.? instead of .?<=/);
    assert.equal((await app.texts("survivor")).length, 1);
    await app.see(".next-finding", "The tests miss 1 fault");
    await app.click("next-finding");
    await app.checkAccessibility();
    await app.saveScreenshots("demo-survivor");

    await app.click("review-4");
    await app.see("diff-file", "settle.py");
    await app.checkAccessibility();
    await app.saveScreenshots("demo-review");
    assert.ok(!isCheckedOut());

    await app.click("accept-all");
    await app.click("accept-all-confirm");
    await app.see("empty", "All reviewed");
    assert.ok(isCheckedOut());
  }));
