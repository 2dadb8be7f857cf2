import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { eventually, feature, finish, jobOf, onDesktop, scriptedModel, source, testSource, write } from "./harness/index.js";
import { BINARIES } from "./harness/user.js";

function script(prompt) {
  const [role] = jobOf(prompt).split(" ");
  if (role === "qa") return [finish({ journeys: [{ name: "Add the fee", works: true, saw: "It gave 101" }] })];
  const file = { tester: ["tests/test_fee1.py", testSource(1)], implementer: ["fee1.py", source(1)] }[role];
  const writing = file ? [{ tool: "write", input: { path: file[0], content: file[1] } }] : [];
  return [...writing, finish({ verdict: "approve", works: "Nothing was changed" })];
}

/** Stand-ins: a Chromium that stays open until `user.releaseAgent()`, and a Playwright that leaves one picture. */
function installBrowser(user) {
  const modules = path.join(user.data, "tools/playwright-mcp-0.0.86/node_modules");
  const picture = path.resolve(import.meta.dirname, "../../docs/board.png");
  write(`${modules}/@playwright/mcp/cli.js`, `require("fs").copyFileSync("${picture}", "page.png");`);
  write(`${modules}/playwright-core/index.js`, `console.log('{"cookies": [], "origins": []}'); process.exit();`);
  const chromium = write(`${user.home}/opt/chromium`, `#!/bin/sh\nuntil [ -e ${user.notes}/go ]; do sleep 0.2; done\n`);
  fs.chmodSync(chromium, 0o755);
  user.env.PATH += `:${path.dirname(process.execPath)}`;
  write(path.join(user.home, ".profile"), `PATH=${user.env.PATH}\n`);
  return chromium;
}

test("in Spanish, a run with no sandbox, a port and a browser is checked, notified, proven and reported", (context) =>
  onDesktop({ agent: false, keychain: false }, async ({ user, desktop, app }) => {
    const model = await scriptedModel(context, null, script);
    write(
      path.join(user.data, "config.toml"),
      `local_servers = []\n[agents.local]\nkind = "builtin"\nprovider = "openai-compatible"\nbase_url = "${model.url}"\nmodel = "scripted"\n` +
        `[sandbox]\nports = [${new URL(model.url).port}]\n[browser]\nchromium = "${installBrowser(user)}"\n`,
    );
    const withoutNamespaces = ["--dev-bind", "/", "/", "--unshare-user", "--disable-userns"];
    desktop.start("bwrap", [...withoutNamespaces, path.join(BINARIES, "sereno"), "serve"]);
    await eventually("the executor listens", () => fs.existsSync(path.join(user.data, "sereno.sock")));
    await user.plan([feature(1)]);
    await app.open();
    await app.click("card-1");
    await app.type("tell", "Still typing");
    await app.click("nav-settings");
    await app.click("choose-es");
    await app.see('html[lang="es"] @screen-settings');

    await app.click("nav-board");
    await app.click("card-1");
    assert.equal(await (await app.find("tell")).getValue(), "Still typing");
    await app.click("start-run");
    await app.see("no-sandbox", "no puede crear un sandbox");
    await app.see("@run-start:disabled");
    await app.saveScreenshots("es-no-sandbox");
    await app.click("waive-sandbox");
    await app.see("probe-sandbox", /El puerto \d+ está concedido/);
    assert.doesNotMatch(await app.see("tonight"), /allow_unconfined/);
    await app.checkAccessibility();
    await app.saveScreenshots("es-tonight");
    await app.press("Escape");

    await app.click("nav-settings");
    await app.click("browser");
    await app.click("browser-sign-in");
    await app.see("signing-in");
    await app.checkAccessibility();
    await app.saveScreenshots("es-browser");
    user.releaseAgent();
    await app.see("signed-in");

    await app.closeWindow();
    await user.sereno("run", "--unattended");
    const told = await eventually("the end is notified", async () =>
      (await desktop.notifications()).find(({ summary }) => summary === "Shop: la ejecución ha terminado"),
    );
    assert.equal(told.body.split("\n")[0], "No queda nada por construir: 1 funcionalidad construida, 1 demostrada");
    // The question whether mutants may run with no sandbox has its own notification, or a line in this one.
    assert.match(JSON.stringify(await desktop.notifications()), /Shop: una pregunta te espera/);

    await desktop.chooseInTray(1);
    await app.click("nav-review");
    await app.see("journey", /Add the fee\s+Funciona/);
    await app.saveScreenshots("es-journeys");
    await app.click("review-1");
    await app.see("evidence-tests", "1 prueba escrita y protegida en 1 archivo");
    await app.see("implementer-claims", "Nothing was changed");
    await app.click("@evidence-screenshot img");
    await app.see('[role="dialog"]:has(img)', "El implementador hizo la captura page.png");
    await app.checkAccessibility();
    await app.saveScreenshots("es-screenshot");
    await app.closeDialog();
    await app.saveScreenshots("es-review");

    await app.click("nav-runs");
    await app.see("report", "Se ejecutó sin sandbox");
    await app.click("save-report");
    const chooser = await eventually("the file chooser opens", () =>
      desktop.xdotool("search", "--onlyvisible", "--name", "^Save File$"),
    );
    await desktop.xdotool("windowactivate", "--sync", chooser, "key", "ctrl+a");
    const saved = path.join(user.root, "report.md");
    await app.write(saved);
    await eventually("it is saved", async () => (await app.has("saved")) || void (await app.press("Return")));
    assert.match(fs.readFileSync(saved, "utf8"), /Se ejecutó sin sandbox/);
    await app.saveScreenshots("es-runs");
  }));
