import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { eventually, feature, onDesktop, write } from "./harness/index.js";

const KEYLESS_SERVER = '[mcp.shop]\nurl = "http://127.0.0.1:1/mcp"\nkey_name = "shop"';

test("an error's button opens its section of Settings, where a broken file is corrected or set aside", () =>
  onDesktop({ tray: false, notifications: false }, async ({ user, app }) => {
    const file = path.join(user.data, "config.toml");
    const read = (suffix = "") => fs.readFileSync(file + suffix, "utf8");
    const replaceFaultyLine = async (line) => {
      await app.click("repair-line");
      await app.see("@repair-text:focus");
      await app.write(line);
      const text = await app.find("repair-text");
      await eventually("the line is typed", async () => (await text.getValue()).startsWith(`${line}\n`));
      await app.click("repair-save");
    };
    user.configure({ more: KEYLESS_SERVER });
    await user.plan([feature(1)]);
    await user.sereno("shutdown");
    const working = read();
    fs.writeFileSync(file, `oops\n${working}`);
    await app.open();

    await app.click("start-run");
    await app.click("@failure @remedy");
    await app.see("repair-fault", "not valid TOML");
    await app.saveScreenshots("settings-broken");
    await replaceFaultyLine("colour = 3");
    await app.see("repair-fault", "colour");
    await replaceFaultyLine("# Corrected");
    await app.see("agent-scripted");
    assert.deepEqual([read(), read(".broken-1")], [`# Corrected\n${working}`, `oops\n${working}`]);

    await app.click("nav-board");
    await app.click("@preflight @remedy");
    await app.gone('[role="dialog"]');
    await app.see("#settings-mcp:focus", "shop");
    await eventually("the server is in view", () =>
      app.browser.execute(() => {
        const { top, bottom } = document.querySelector('[data-testid="mcp-shop"]').getBoundingClientRect();
        return top > 0 && bottom < innerHeight;
      }),
    );
    await app.saveScreenshots("settings-from-error");

    fs.writeFileSync(file, "[limits");
    await app.click("nav-runs");
    await app.click("nav-settings");
    await app.click("repair-reset");
    await app.click("repair-reset-confirm");
    await app.see("config-path");
    assert.deepEqual([read(), read(".broken-2")], ["", "[limits"]);
  }));

test("a broken sereno.toml is corrected where it stops a plan, and an accept is tried again after a merge", () =>
  onDesktop({ tray: false, keychain: false, notifications: false }, async ({ user, app }) => {
    const file = path.join(user.repo, "sereno.toml");
    const working = fs.readFileSync(file, "utf8");
    user.buildsCorrectly(1);
    await user.commit({ "sereno.toml": `colour = 3\n${working}` });
    await app.open();
    await app.click("type-prd");
    await app.type("prd-text", JSON.stringify({ project: "Shop", features: [feature(1)] }));
    await app.type("repository", user.repo);
    await app.click("new-plan");
    await app.see("failure", "sereno.toml:1");
    await app.saveScreenshots("commands-broken");
    await app.click("@failure @remedy");
    await app.click("repair-line");
    await app.see("@repair-text:focus");
    await app.write("# Corrected");
    const text = await app.find("repair-text");
    await eventually("the line is typed", async () => (await text.getValue()).startsWith("# Corrected\n"));
    await app.saveScreenshots("commands-repair");
    await app.click("repair-save");
    await app.see("corrected");
    assert.equal(fs.readFileSync(file, "utf8"), `# Corrected\n${working}`);
    await app.click("try-again");
    await app.click("approve-plan");
    await app.see("live-board");

    await user.git("commit", "-qam", "Correct the commands");
    await user.sereno("run", "--unattended");
    const merging = write(path.join(user.repo, ".git/MERGE_HEAD"), `${await user.git("rev-parse", "HEAD")}\n`);
    await app.click("nav-review");
    await app.click("accept");
    await app.see("failure", "merge");
    await app.saveScreenshots("review-try-again");
    fs.rmSync(merging);
    await app.click("try-again");
    await app.see("decided", "Accepted #1 into main");
  }));
