import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { test } from "node:test";
import { HOLD, PROGRAM, builds, eventually, feature, onDesktop, write } from "./harness/index.js";

async function startHeldRun(user, app) {
  user.buildsCorrectly(1);
  user.script("implementer", 1, `${HOLD}\n${builds(1)}`);
  await user.plan([feature(1)]);
  await app.open();
  await app.click("start-run");
  await app.click("run-start");
  await user.waitForHold();
}

test("with no tray library and no notifications, a second launch shows the run that ended out of sight", () =>
  onDesktop({ keychain: false, notifications: false }, async ({ user, app }) => {
    // An empty file that is found first cannot be loaded, as if the library were missing.
    user.env.LD_LIBRARY_PATH = path.join(user.root, "lib");
    for (const name of [
      "ayatana-appindicator3.so.1",
      "ayatana-appindicator3.so",
      "appindicator3.so.1",
      "appindicator3.so",
    ]) {
      write(path.join(user.env.LD_LIBRARY_PATH, `lib${name}`), "");
    }
    await startHeldRun(user, app);
    const first = await app.pid();
    await app.closeWindow();
    await user.must(PROGRAM);
    await eventually("a second launch brings the window back", () => app.window());
    assert.equal(await app.pid(), first);

    await app.closeWindow();
    user.releaseAgent();
    await eventually("the app, with no way back to it, leaves", async () => !(await app.pid()));
    await app.quit();
    await app.open();
    await app.see("run-summary", "1 proven");
  }));

test("the tray steers a run and stops a flood, keeping its work; no restart undoes a pause or a shutdown", () =>
  onDesktop({ keychain: false }, async ({ user, desktop, app }) => {
    const kill = async () => process.kill((await user.status()).executor.pid, "SIGKILL");
    await startHeldRun(user, app);
    await desktop.chooseInTray(2);
    await app.see('@run-state[data-state="paused"]');
    await kill();
    await app.see("carry-on");
    await app.gone("disconnected");
    await app.click("carry-on");
    await user.waitForHold();

    await user.sereno("shutdown");
    await app.see("disconnected", "shut down");
    assert.ok(!fs.existsSync(path.join(user.data, "sereno.sock")));
    await app.click("@disconnected button");
    await app.gone("disconnected");
    await app.click("carry-on");
    await user.waitForHold();

    await app.quit();
    user.script("implementer", 1, `${builds(1)}\nhead -c 50000000 /dev/zero | tr '\\0' x; echo; echo "The end"\n${HOLD}`);
    await kill();
    await app.open();
    await user.waitForHold();
    await app.see('@run-state[data-state="running"]');
    await app.click("tab-changes");
    await app.see("diff-file", "fee1.py");
    const [tools, panes] = await app.browser.execute(() =>
      [".changes .tools", ".changes .panes"].map((part) => document.querySelector(part).getBoundingClientRect().left),
    );
    assert.equal(panes, tools, "no column stands beside the diff");
    await app.saveScreenshots("board-changes");
    await app.click("tab-terminal");
    await app.see("terminal", "xxxxxxxx");
    await desktop.chooseInTray(3);
    await app.see("run-outcome", "You stopped");
    assert.equal(user.prompts("implementer", 1).length, 4);
    await app.see("terminal", "The end");

    await user.collectGarbage();
    await app.click("tab-changes");
    await app.see("diff-file", "fee1.py");
  }));

test("the page loads nothing and has no plugin, yet picks a file, and keeps a key with no keychain", (context) =>
  onDesktop({ agent: false, tray: false, keychain: false }, async ({ user, desktop, app }) => {
    const requests = [];
    const server = http.createServer((request, response) => response.end(void requests.push(request.url)));
    await once(server.listen(0, "127.0.0.1"), "listening");
    context.after(() => server.close());
    await app.open();

    const address = `http://127.0.0.1:${server.address().port}/`;
    await app.browser.execute((url) => {
      window.refused = new Set();
      addEventListener("securitypolicyviolation", (event) =>
        window.refused.add(event.effectiveDirective.split("-")[0]),
      );
      fetch(url).catch(() => undefined);
      document.head.append(
        Object.assign(new Image(), { src: url }),
        Object.assign(document.createElement("script"), { textContent: "window.injected = true" }),
      );
      location.href = url;
    }, address);
    const refused = () => app.browser.execute(() => [...window.refused].toSorted().join());
    await eventually("the policy refuses all three", async () => (await refused()) === "connect,img,script");
    assert.equal(await app.browser.execute(() => "injected" in window), false);
    for (const command of ["dialog|open", "notification|notify", "autostart|enable", "window|close", "event|emit"]) {
      const answer = await app.browser.executeAsync(
        (name, done) => window["__TAURI_INTERNALS__"].invoke(`plugin:${name}`).then(() => done("allowed"), done),
        command,
      );
      assert.match(answer, /not allowed/, command);
    }

    await app.click("pick-file");
    const chooser = await eventually("the file chooser opens", () =>
      desktop.xdotool("search", "--onlyvisible", "--name", "^Choose a PRD or a plan$"),
    );
    await desktop.xdotool("windowactivate", "--sync", chooser, "key", "ctrl+l");
    await app.write(write(path.join(user.root, "picked.md"), "# Picked\n\nAdd a fee.\n"));
    await eventually(
      "the file is taken",
      async () => (await app.has("inspection")) || void (await app.press("Return")),
    );
    await app.see("inspection", "Picked");

    await app.click("nav-settings");
    await app.see("no-agent");
    await app.see("save-agent");
    await app.saveScreenshots("settings-no-agent");
    await app.type("agent-key", "sk-dummy-in-memory-123456");
    await app.click("save-agent");
    await app.see("failure", /keychain/i);
    await app.click("key-in-memory");
    await app.see("agent-anthropic", "Key in memory only");
    assert.equal((await user.run("grep", "-rlaF", "-D", "skip", "sk-dummy-in-memory", user.root)).stdout, "");
    assert.deepEqual(requests, []);

    await app.closeWindow();
    await eventually("with no tray host, closing the window ends the app", async () => !(await app.pid()));
  }));
