import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { eventually, feature, finish, jobOf, onDesktop, scriptedModel, testSource } from "./harness/index.js";

const SERVER = path.resolve(import.meta.dirname, "../../crates/agent/tests/it/builtin/shop.py");
const LOGIN = `#!/bin/sh\nprintf 'Your code: '; read -r code; echo {} > "$CODEX_HOME/auth.json"; echo "signed in with $code at $(stty size)"\n`;

function script(prompt) {
  if (jobOf(prompt) !== "tester 1") return [finish({ works: "yes" })];
  return [
    { tool: "write", input: { path: "tests/test_fee1.py", content: testSource(1) } },
    { tool: "run", input: { command: "echo '<i>first</i>' > first.txt" } },
    { tool: "run", input: { command: "touch second.txt" } },
    { tool: "shop__add", input: { a: 40, b: 2 } },
  ];
}

test("an agent CLI on this machine signs in through its own terminal, and is given a role", (context) =>
  onDesktop({ agent: false, tray: false, notifications: false }, async ({ user, app }) => {
    const model = await scriptedModel(context, null, script);
    const config = () => fs.readFileSync(path.join(user.data, "config.toml"), "utf8");
    const program = user.install("codex", LOGIN);
    user.configure({ agent: false, servers: [model.origin] });
    await app.open();

    await app.see("found-codex", program);
    await app.saveScreenshots("start-found");
    await app.click("@found-codex @adopt");
    await app.see("console", "Your code:");
    await app.write("Abc-123");
    await app.press("Return");
    await app.see("console", /signed in with Abc-123 at \d+ \d+[^]*status 0/);
    await app.saveScreenshots("sign-in");
    await app.click("sign-in-done");
    await app.see("chosen-agents", "codex");

    await app.click("open-agents");
    await app.click("add-agent");
    await (await app.find("found-role")).selectByAttribute("value", "default");
    await app.click("@found-server @adopt");
    await (await app.find("role-security")).selectByAttribute("value", "codex");
    await eventually("the role is saved", () => config().includes('security = "codex"'));
    await app.saveScreenshots("open-agents");
    await app.checkAccessibility();
    const other = await (await app.find("role-default")).getValue();
    await (await app.find("role-security")).selectByAttribute("value", other);
    await eventually("the role follows the default again", () => !config().includes("security ="));

    await app.click("add-agent");
    await app.type("@found-codex input", "gpt-large");
    await app.click("@found-codex @adopt-with-key");
    await app.see("agent-codex-gpt-large", "Codex with gpt-large");
    await app.click("add-agent");
    await (await app.find("agent-provider")).selectByAttribute("value", "openai-compatible");
    await app.type("agent-name", " ");
    await app.click("save-agent");
    await app.see(".mantine-InputWrapper-error", "Give it a name");
    await app.type("agent-name", other);
    await app.click("save-agent");
    await app.see(".mantine-InputWrapper-error", "is taken");
    await (await app.find("agent-role")).selectByAttribute("value", "tester");
    await app.type("agent-name", "second");
    await app.type("agent-model", "small-1");
    await app.type("agent-base_url", model.url);
    await app.saveScreenshots("agents-adding");
    await app.click("save-agent");
    await app.see("agent-second", `small-1 at ${model.url}`);
    await app.see(`@agent-${other}`, `scripted at ${model.url}`);
    assert.equal(await (await app.find("role-default")).getValue(), other);
    assert.equal(await (await app.find("role-tester")).getValue(), "second");
  }));

test("a local model server is adopted with one click, and when supervised asks in the Inbox", (context) =>
  onDesktop({ agent: false, tray: false }, async ({ user, desktop, app }) => {
    const model = await scriptedModel(context, null, script);
    const more = `[mcp.shop]\ncommand = ["python3", "${SERVER}"]\nread = ["${SERVER}"]`;
    user.configure({ agent: false, servers: [model.origin], more });
    await user.plan([feature(1)]);
    await app.open();
    await app.click("nav-start");
    await app.click("@found-server @adopt");
    await app.see("chosen-agents", "scripted");

    await app.click("nav-board");
    await app.click("start-run");
    await app.click("run-supervised");
    await app.click("run-start");
    await app.click("go-answer");
    await app.see("question-1", /Make this edit\?[^]*tests\/test_fee1.py/);
    await eventually("the edit shows as a diff", () =>
      app.browser.execute(() =>
        document.querySelector("diffs-container").shadowRoot.textContent.includes("total(100)"),
      ),
    );
    await app.saveScreenshots("inbox-edit");
    await app.checkAccessibility();
    await eventually("the question is notified", async () => (await desktop.notifications()).length > 0);
    await app.click("@question-1 @answer-once");
    await app.see("question-2", "echo '<i>first</i>' > first.txt");
    await app.click("@question-2 @answer-project");
    await app.see("question-3", "touch second.txt");
    await app.saveScreenshots("inbox-full");
    await app.click("revoke");
    await app.gone("revoke");
    await app.click("@question-3 @answer-deny");
    await app.see("question-4", /Call this tool\?[^]*shop: add[^]*"a": ?40/);
    await app.saveScreenshots("inbox-tool");
    assert.match(
      await user.must("find", user.data, "-name", "first.txt", "-o", "-name", "second.txt"),
      /^\S+first.txt$/,
    );
  }));

test("settings reach the executor, the keychain and the session, in either language", (context) =>
  onDesktop({}, async ({ user, desktop, app }) => {
    const messages = [];
    const hook = http.createServer(async (request, response) => response.end(void messages.push(await text(request))));
    await once(hook.listen(0, "127.0.0.1"), "listening");
    context.after(() => hook.close().closeAllConnections());
    const config = () => fs.readFileSync(path.join(user.data, "config.toml"), "utf8");
    await app.open();
    await app.press("ctrl+8");

    await app.type("limits-monthly_budget", "0");
    await app.click("save-limits");
    await app.see(".mantine-InputWrapper-error", "above zero");
    await app.type("limits-monthly_budget", "123");
    await app.click("save-limits");
    await app.see("spent", "$0.00 of $123.00");
    await app.saveScreenshots("settings-top");
    await app.click("qa");
    await app.see("@qa:checked");
    assert.match(config(), /\[qa\]\s+enabled = true/);
    await app.saveScreenshots("settings-journeys");

    await app.type("webhook-address", `http://127.0.0.1:${hook.address().port}/secret-path`);
    await app.click("add-webhook");
    await app.click("test-webhook");
    await app.see("webhook-slack", "was delivered");
    assert.ok(JSON.parse(messages[0]).text);
    assert.ok(!config().includes("secret-path"));

    await app.click("choose-dark");
    await app.see('html[data-mantine-color-scheme="dark"]');
    await app.click("at-login");
    await app.see("@at-login:checked");
    await app.saveScreenshots("settings-end");
    await app.checkAccessibility();
    await app.click("diagnose");
    assert.ok(!(await app.see("diagnostics", "123")).includes("secret-path"));
    await app.press("Escape");

    await app.click("choose-es");
    await app.see('html[lang="es"][data-mantine-color-scheme="dark"] @screen-settings h1', "Ajustes");
    await app.saveScreenshots("settings-spanish");

    await app.quit();
    const folder = path.join(user.home, ".config/autostart");
    const entry = fs.readFileSync(path.join(folder, fs.readdirSync(folder)[0]), "utf8");
    desktop.start("sh", ["-c", `exec ${/^Exec=(.*)$/m.exec(entry)[1]}`]);
    await desktop.openTray();
    assert.equal(await app.window(), undefined);
    await desktop.chooseInTray(1);
    await eventually("the tray opens the window", () => app.window());
  }));
