import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { eventually, feature, handsIn, onDesktop, write } from "./harness/index.js";

const PLAIN = { tray: false, keychain: false, notifications: false };
const PRD = `# Fees

The shop adds a fee of 1 to every price.

The shop adds a fee of 2 to express orders.

Refunds give the whole fee back to the customer within a day.
`;
const SPEC = `# Fees

## Requirements

### RF-1 The plain fee

When a price is totalled, the system shall add 1. (PRD 3)

- A price of 100 totals 101.

### RF-2 The express fee

When an express price is totalled, the system shall add 2 quickly and in a user-friendly way. (PRD 5)

- A price of 100 totals 102.

## Out of scope

- Taxes.
`;
const DISCOVERY = {
  spec: SPEC,
  discovery: "`fee0.py` already totals a price, so **extend** it.",
  constitution: "# Constitution\n\n- Money is a whole number of cents.",
  agents_md: "# Shop\n\nRun the unit tests before you finish.",
  examples_wanted: ["A real order with its total"],
  questions: [
    { question: "Is the fee rounded?", suggested: "No, prices are whole numbers" },
    { question: "Do free items pay the fee?", suggested: "Yes" },
  ],
};
const NEGATIVE_PRICE = {
  question: "What does RF-1 do with a negative price?",
  suggested: "It is refused",
  edits: [{ old: "totals 101.", new: "totals 101.\n- A negative price is refused." }],
};

function order(app) {
  return app.texts("@edit-feature .id");
}

test("questions are answered, both sides' edits are kept, and the plan is reordered at the gates", () =>
  onDesktop(PLAIN, async ({ user, app }) => {
    const features = [1, 2, 3].map((n) => ({ ...feature(n), requirements: ["RF-1"] }));
    features[2].complexity = "high";
    const targets = [{ name: "Few lines", command: "wc -l fee1.py" }];
    features[0].milestone = true;
    const edits = [{ old: "- Taxes.", new: "- Taxes.\n- Fees on free items." }];
    const plan = { features, targets, start: "python3 shop.py" };
    user.script("planner", "", handsIn(DISCOVERY), handsIn({ edits }), handsIn(plan));
    user.script("spec_review", "", handsIn({ questions: [NEGATIVE_PRICE] }));
    await user.sereno("new", write(path.join(user.root, "prd.md"), PRD));
    await app.open();

    await app.see(".marked", "user-friendly");
    await app.checkAccessibility();
    await app.saveScreenshots("spec");
    await app.click("tab-prd");
    await app.see("@prd-editor .marked", "Refunds");
    await app.saveScreenshots("spec-prd");
    await app.click("tab-discovery");
    await app.see("discovery", /extend[^]*whole number of cents[^]*Run the unit tests/);
    await app.saveScreenshots("spec-discovery");
    await app.click("tab-examples");
    await app.see("examples-wanted", "A real order");
    await app.saveScreenshots("spec-examples");
    await app.click("tab-questions");
    await app.see("questions", /3\. What does RF-1 do with a negative price\?\s+Suggested: It is refused/);
    await app.type("answer-1", "Never");
    await app.checkAccessibility();
    await app.saveScreenshots("spec-questions");
    await app.click("send-answers");
    await app.see("preview", "Fees on free items");
    assert.match(user.prompts("planner", "")[1], /Do free items pay the fee\W+Never/);

    await app.click("spec-editor");
    await app.press("ctrl+End");
    await app.write("Gift cards too.");
    await app.see("preview", "Gift cards too.");
    await app.browser.refresh();
    await app.see("preview", "Gift cards too.");
    const file = await (await app.find("header.bar > p")).getAttribute("title");
    write(file, fs.readFileSync(file, "utf8").replace("The plain fee", "The usual fee"));
    await app.click("compare");
    await app.see('[role="dialog"] .patches');
    await app.saveScreenshots("spec-compare");
    await app.closeDialog();
    await app.click("keep-both");
    await app.see("preview", /The usual fee[^]*Gift cards too/);
    await app.click("approve-spec");

    await app.see("uncovered", "RF-2");
    assert.match(fs.readFileSync(file, "utf8"), /The usual fee[^]*Gift cards too/);
    await app.see("estimate", "3 features");
    assert.equal(await (await app.find("command-target")).getValue(), "wc -l fee1.py");
    assert.equal(await (await app.find("command-start")).getValue(), "python3 shop.py");
    await app.see("plan-feature-1", "Milestone");
    await app.see("@plan-feature-3 @split-feature");
    await app.checkAccessibility();
    await app.saveScreenshots("plan");
    await app.tabTo("@plan-feature-1 @move-down");
    await app.press("Return");
    await eventually("#1 has moved down", async () => (await order(app)).join() === "#2,#1,#3");
    // WebDriver aims at where a row is now, and rows slide into place after each move, so a gesture can miss.
    await eventually("#3 has been dragged up", async () => {
      const [from, to] = [await app.find("@plan-feature-3 @grip"), await app.find("uncovered")];
      const drag = app.browser.action("pointer").move({ origin: from }).down();
      await drag.move({ origin: to, y: 10 }).pause(200).move({ origin: to }).pause(200).up().pause(400).perform();
      return (await order(app)).join() === "#3,#2,#1";
    });
    await eventually("#2 is open", async () => {
      if (await app.has("feature-name")) return true;
      await app.click("@plan-feature-2 @edit-feature");
      return false;
    });
    await app.type("feature-name", "Express fee");
    await app.click("feature-milestone");
    await app.saveScreenshots("plan-edit");
    await app.type("command-start", "python3 serve.py");
    await app.click("approve-plan");
    await app.see("live-board");
    const approved = JSON.parse(await user.git("show", "sereno/fees:feature_list.json")).features;
    assert.deepEqual(
      approved.map(({ name, milestone }) => (milestone ? `${name}, a milestone` : name)),
      ["Fee of 3", "Express fee, a milestone", "Fee of 1, a milestone"],
    );
    assert.match(await user.sereno("show", "plan"), /python3 serve\.py/);

    write(file, fs.readFileSync(file, "utf8").replace("shall add 1", "shall add 9"));
    await app.click("nav-spec");
    await app.click("tab-changes");
    await app.see("affected", "Express fee");
    await app.saveScreenshots("spec-changes");
  }));
