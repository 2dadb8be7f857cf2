import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { builds, eventually, feature, onDesktop, write, writes } from "./harness/index.js";

const PLAIN = { tray: false, keychain: false, notifications: false };
const HTML = '<img src="x" onerror="window.injected = true">';
const NOTES = Array.from({ length: 60 }, (_, n) => `note ${n + 1}\n`).join("");
const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

/** The lines that the diff has drawn. They lie in shadow trees. */
function drawn(app) {
  return app.browser.execute(() =>
    [...document.querySelectorAll("diffs-container")].flatMap(({ shadowRoot }) =>
      [...shadowRoot.querySelectorAll("[data-line]")].map((line) => line.textContent.trim()),
    ),
  );
}

function draws(app, text) {
  return eventually(`the diff draws ${text}`, async () => (await drawn(app)).some((line) => line.includes(text)));
}

async function inDiff(app, file, selector) {
  const container = await app.find(`diffs-container:has(@file-header[data-path="${file}"])`);
  return container.shadow$(selector);
}

test("uncommitted work that is in the way is stashed with a button", () =>
  onDesktop(PLAIN, async ({ user, app }) => {
    user.buildsCorrectly(1);
    await user.plan([feature(1)]);
    await user.sereno("run", "--unattended");
    write(path.join(user.repo, "fee1.py"), "# my own idea\n");
    await app.open();
    await app.click("accept");
    await app.see("failure", "fee1.py");
    await app.saveScreenshots("review-in-the-way");
    await app.click("stash-and-accept");
    await app.see("decided", "stash");
    assert.equal(await user.git("show", "stash^3:fee1.py"), "# my own idea");
    assert.match(await user.git("show", "main:fee1.py"), /price \+ 1/);
  }));

test("a commented feature goes back by keyboard alone, shows only what changed, and is accepted", () =>
  onDesktop(PLAIN, async ({ user, app }) => {
    user.buildsCorrectly(1, 2);
    user.script("implementer", 1, builds(1), writes("fee1.py", "def total(price):\n    return 1 + price"));
    // #3 is ready and first in the plan, yet no run that starts from the review may take it.
    await user.plan([feature(3), feature(1), feature(2, [1])]);
    await user.sereno("skip", "3");
    await user.trySereno("run", "--unattended", "--budget", "7");
    await user.sereno("retry", "3");
    await app.open();
    await draws(app, "return price + 1");

    await app.press("n", "Down", "Down");
    await app.see("cursor", "2:");
    await app.press("c");
    await app.see("@comment-text:focus");
    await app.write("Put the fee");
    await app.press("Escape");
    await app.see(".patches:focus");
    await app.press("c");
    await app.see("@comment-text:focus");
    await app.write(" first");
    await app.press("Escape");
    await app.see(".patches:focus");
    await app.see("send-back", "1 comment");
    await app.checkAccessibility();
    await app.saveScreenshots("review-comment");
    await app.click("accept");
    await app.see("unsent", "Put the fee first");
    await app.saveScreenshots("review-unsent");
    await app.click("accept-cancel");
    await app.gone('[role="dialog"]');
    await app.press("x");
    await app.see("dependants", "#2 Fee of 2");
    await app.see("undo-terms", "until you accept");
    await app.type("note", "Mind the order");
    await app.checkAccessibility();
    await app.saveScreenshots("review-send-back");
    await app.tabTo("note-confirm");
    await app.press("Return");
    await app.see("decided", "Sent back #1, #2");
    await app.see("left-review", "It depends on #1");
    await app.see("sent-back-with", "Mind the order");
    await app.saveScreenshots("review-rework");
    await app.browser.refresh();
    await app.see("empty", "Waiting for rework: #1, #2");
    await app.tabTo("rework");
    await app.press("Return");
    await app.see("limit-chip", "Only #1, #2");
    assert.equal((await user.status()).run.limits.budget, 7);
    await eventually("both are built again", async () => (await user.status()).run.state === "idle");
    assert.match(user.prompts("implementer", 1).at(-1), /fee1\.py:2\W+Put the fee first/);

    await app.tabTo("nav-review");
    await app.press("Return");
    await app.see("last-comments", /Mind the order[^]*Put the fee first/);
    await app.see("review-1", "Reworked");
    await draws(app, "return 1 + price");
    assert.deepEqual(await drawn(app), ["def total(price):", "return price + 1", "return 1 + price"]);
    assert.equal((await app.texts("diff-file")).length, 1);
    await app.saveScreenshots("review-since");

    await app.browser.execute(() => (document.querySelector(".queue").style.maxHeight = "150px"));
    await app.press("j");
    await app.see('@review-2[aria-current="true"]');
    await eventually("the queue has scrolled", () =>
      app.browser.execute(() => document.querySelector(".queue").scrollTop > 0),
    );
    await app.press("k");
    await eventually("the first feature is in view again", () =>
      app.browser.execute(() => {
        const [queue, first] = [".queue", '[data-testid="review-1"]'].map((one) =>
          document.querySelector(one).getBoundingClientRect(),
        );
        return first.top >= queue.top - 1 && first.bottom <= queue.bottom + 1;
      }),
    );
    await app.press("j");
    await app.browser.execute(() => (document.querySelector(".queue").style.maxHeight = ""));
    await app.press("ctrl+k");
    await app.see("input[aria-label^='Go to']:focus");
    await app.write("Fee of 1");
    await app.checkAccessibility();
    await app.saveScreenshots("palette");
    await app.press("Return");
    await app.gone('[role="dialog"]');
    await draws(app, "return 1 + price");
    await app.press("a");
    await app.see("@accept-cancel:focus");
    await app.checkAccessibility();
    await app.tabTo("accept-all-confirm");
    await app.press("Return");
    await app.see("decided", "Accepted #1 into main");
    assert.equal(await user.git("ls-files", "fee*"), "fee0.py\nfee1.py");
    assert.match(fs.readFileSync(path.join(user.repo, "fee1.py"), "utf8"), /1 \+ price/);

    await app.see("take-over");
    await app.press("t");
    await app.click("take-over-confirm");
    write(path.join(await app.see("taken-over-folder"), "mine.txt"), "by hand\n");
    await app.see("empty", "Nothing to review for now");
    await app.saveScreenshots("review-taken-over");
    await app.click("hand-back-and-run");
    await app.see("review-2");
    await eventually("the run has ended", async () => (await user.status()).run.state === "idle");
    assert.deepEqual(user.prompts("tester", 3), []);
    await app.click("review-2");
    await draws(app, "by hand");

    await app.click("try-out");
    await app.see("unsandboxed", "Outside the sandbox");
    await app.see("console", /[$#]/);
    await app.click("console");
    await app.write("python3 -B -c 'import fee2; print(fee2.total(4000))'\n");
    await app.see("console", "4002");
    await app.saveScreenshots("review-try");
    await app.closeDialog();
    await app.click("accept");
    await app.see("empty", "All reviewed");
    await app.saveScreenshots("review-done");
  }));

test("a huge, hostile change stays light and stays text, and is rejected, put back and accepted", () =>
  onDesktop(PLAIN, async ({ user, app }) => {
    await user.commit({ "docs/notes.txt": NOTES, "docs/old.txt": NOTES.toUpperCase() });
    user.buildsCorrectly(1, 2);
    const work = [
      builds(2),
      writes("a.html", HTML),
      "sed -i 's/^note 30$/note thirty/' docs/notes.txt; mv docs/old.txt docs/new.txt",
      `echo ${PIXEL} | base64 -d > docs/dot.png`,
      "seq -f 'row %g' 50000 > table.txt; yes 'wide ' | tr -d '\\n' | head -c 5000000 > wide.txt",
      `result '{"works": "the fee", "simulated": "The table of rates is made up.", "cost_usd": 0.4}'`,
    ];
    user.script("implementer", 2, work.join("\n"));
    const findings = [{ file: "a.html", line: 1, text: `Unescaped: ${HTML}` }];
    user.script("reviewer", 2, `result '${JSON.stringify({ verdict: "approve", findings, cost_usd: 0.1 })}'`);
    await user.plan([feature(1), feature(2)]);
    await user.sereno("run", "--unattended");
    await app.open();

    await app.see('@review-2[aria-current="true"]', "The table of rates is made up.");
    await app.see('@diff-file[data-path="table.txt"]', "large");
    await app.see('@diff-file[data-path="wide.txt"]', "too large to compare");
    await draws(app, HTML);
    await app.see("review-2", "1 reviewer's note");
    await app.click("next-finding");
    await app.see("line-finding", HTML);
    await app.see("file-header", "docs/old.txt → docs/new.txt");
    await app.see('@before-after img[src^="data:image/png"]');
    assert.equal(await app.browser.execute(() => "injected" in window), false);
    await app.saveScreenshots("review-full");
    await app.checkAccessibility();

    await app.click('@diff-file[data-path="docs/notes.txt"]');
    await draws(app, "note thirty");
    assert.ok(!(await drawn(app)).includes("note 20"));
    await (await inDiff(app, "docs/notes.txt", "[data-expand-button]")).click();
    await draws(app, "note 20");
    await app.click('@diff-file[data-path="table.txt"]');
    await draws(app, "row 1");
    // The file's opening is drawn first, and its length follows.
    await eventually("the end is drawn", async () => {
      await app.browser.execute(() => (document.querySelector(".patches").scrollTop = 1e9));
      return (await drawn(app)).includes("row 50000");
    });
    assert.ok((await drawn(app)).length < 1000);
    await app.click('@diff-file[data-path="wide.txt"]');
    await app.see("excerpt", "wide wide");
    await app.saveScreenshots("review-huge");

    await app.click('@diff-file[data-path="a.html"]');
    await draws(app, HTML);
    await (await inDiff(app, "a.html", "[data-column-number]")).click();
    await app.type("comment-text", "Escape this");
    await app.click('@file-header[data-path="a.html"] @viewed');
    await app.browser.refresh();
    await app.see("send-back", "1 comment");
    await app.see("diff", "one viewed");
    await app.click("send-back");
    await app.type("note", "Keep it small");
    await app.click("note-confirm");
    await app.see("decided", "Sent back #2");
    await user.collectGarbage();
    await app.click("undo");
    await app.see("decided", "Put back #2");
    await app.click("review-2");
    await app.see("send-back", "1 comment");
    await app.click("send-back");
    assert.equal(await (await app.find("note")).getValue(), "Keep it small");
    await app.closeDialog();

    await app.click("nav-runs");
    await app.see("work-interval", "#2 Fee of 2");
    await app.see("report", "The table of rates is made up.");
    await app.checkAccessibility();
    await app.saveScreenshots("runs");
    await app.click("tab-cost");
    await app.see("@cost-by-feature li", /#2 Fee of 2[^]*\$0\.\d0/);
    await app.checkAccessibility();
    await app.saveScreenshots("runs-cost");
    await app.click("tab-checkpoints");
    await app.click("rewind-1");
    await app.see("rewound", /#2 Fee of 2\s+#1 Fee of 1/);
    await app.checkAccessibility();
    await app.saveScreenshots("runs-rewind");
    await app.click("rewind-confirm");
    await app.see("empty", "Nothing to rewind");
    await app.click("undo");
    await app.see("rewind-2");
    await app.click("tab-requirements");
    await app.click('[data-fulfilment="simulated"] @close-gap');
    await app.see('[data-fulfilment="pending"]', "gap-1");
    await app.checkAccessibility();
    await app.saveScreenshots("runs-requirements");

    await app.click("nav-review");
    await app.click("accept-all");
    await app.click("choose-1");
    await app.click("choose-2");
    await app.tabTo(".why-disabled[tabindex]");
    await app.see('[role="tooltip"]', "Choose at least one feature");
    await app.saveScreenshots("review-accept");
    await app.click("choose-1");
    await app.click("accept-all-confirm");
    await app.see("decided", "Accepted #1 into main");
    assert.equal(await user.git("ls-files", "fee*", "table.txt"), "fee0.py\nfee1.py");

    await user.commit({ "a.html": "<p>mine</p>\n" });
    await app.click("accept");
    await app.see("unsent", "Escape this");
    await app.click("accept-all-confirm");
    await app.see("failure", "a.html");
    await app.see("rework", "Hand it to an agent");
    await app.saveScreenshots("review-conflict");

    const remote = path.join(user.root, "remote.git");
    await user.git("init", "-q", "--bare", remote);
    await user.git("remote", "add", "origin", remote);
    const hook = write(path.join(remote, "hooks/pre-receive"), "#!/bin/sh\necho Commits must be signed; exit 1\n");
    fs.chmodSync(hook, 0o755);
    await app.click("review-more");
    await app.click("publish");
    await app.click("publish-confirm");
    assert.doesNotMatch(
      await app.see("failure", /refused the push[^]*Commits must be signed/),
      /remote:|rejected\]|error:/,
    );
    await app.saveScreenshots("review-push-refused");
    fs.rmSync(hook);
    await app.click('[role="dialog"] @try-again');
    await app.see("published", "sereno/shop");
    assert.match(await user.git("ls-remote", "origin"), /refs\/heads\/sereno\/shop/);
    await app.closeDialog();

    user.script("implementer", 2, "", writes("a.html", "<p>both</p>"));
    await app.click("rework");
    await app.see("live-board");
    await eventually("the conflict is resolved", async () => (await user.status()).run.stop_reason === "done");
    assert.equal(await user.git("show", "sereno/shop:a.html"), "<p>both</p>");
    assert.deepEqual(user.prompts("tester", "gap-1"), []);
  }));
