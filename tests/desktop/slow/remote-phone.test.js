import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { eventually, feature, onDesktop } from "../harness/index.js";
import { Server } from "../harness/server.js";

const STAND_IN = path.resolve(import.meta.dirname, "../../../crates/agent/tests/stand_in.py");
const FROM = { id: 7, is_bot: false, first_name: "Ana" };

/** A phone, and as much of a Bot API on loopback as its messages and buttons need. */
async function scriptedPhone() {
  const [updates, buttons] = [[], []];
  const api = http.createServer(async (request, response) => {
    const fields = await json(request);
    const method = request.url.split("/")[2];
    buttons.push(...(fields.reply_markup?.inline_keyboard?.flat() ?? []));
    if (method === "getUpdates") await new Promise((resolve) => setTimeout(resolve, 100));
    const results = {
      getMe: { id: 4242, is_bot: true, first_name: "Night", username: "night_bot" },
      getUpdates: updates.filter((update) => update.update_id >= fields.offset),
    };
    response.end(JSON.stringify({ ok: true, result: results[method] ?? { message_id: buttons.length } }));
  });
  await once(api.listen(0, "127.0.0.1").unref(), "listening");
  const deliver = (update) => updates.push({ update_id: updates.length + 1, ...update });
  return {
    address: `http://127.0.0.1:${api.address().port}`,
    say: (text) => deliver({ message: { from: FROM, chat: { id: FROM.id, type: "private" }, text } }),
    async tap(label) {
      const button = await eventually(`the phone shows ${label}`, () =>
        buttons.findLast(({ text }) => label.test(text)),
      );
      buttons.length = 0;
      deliver({ callback_query: { id: `${updates.length}`, from: FROM, data: button.callback_data } });
    },
  };
}

test("what the phone accepts on a remote waits to be confirmed in the window, and an agent signs in there", () =>
  onDesktop({ tray: false, keychain: false, notifications: false }, async ({ user, app }) => {
    const phone = await scriptedPhone();
    const server = new Server(user);
    try {
      await server.open(path.join(user.programs, "sereno"));
      server.export("SERENO_TELEGRAM_API", phone.address);
      user.env.SERENO_TELEGRAM_API = phone.address;
      server.takeSettings('local_servers = []\n[remotes.box]\nssh = "box"\n');
      await user.sereno("remote", "use", "box");
      user.buildsCorrectly(1);
      await user.plan([feature(1)]);
      await app.open();
      await app.click("nav-settings");
      await app.type("@phone @agent-key", "4242:dummy-token");
      await app.click("pair-phone");
      phone.say(`/start ${(await app.see("phone-link", "start=")).split("=")[1]}`);
      await app.see("phone-paired");
      await user.sereno("run", "--unattended");
      for (const label of [/^Results/, /^Accept all/, /^Accept it/]) await phone.tap(label);

      await app.see("phone-acceptance", "accepted on your phone");
      await app.click("nav-board");
      await app.saveScreenshots("phone-acceptance");
      await app.checkAccessibility();
      await app.click("nav-settings");
      await app.click("choose-es");
      await app.see('html[lang="es"] @phone-acceptance', "teléfono");
      await app.click("confirm-acceptance");
      await app.see("accept-all-confirm");
      await app.saveScreenshots("phone-confirmation");
      assert.ok(!fs.existsSync(path.join(user.repo, "fee1.py")));
      await app.click("accept-all-confirm");
      await app.gone("phone-acceptance");
      assert.ok(fs.existsSync(path.join(user.repo, "fee1.py")));

      await user.must("install", STAND_IN, path.join(server.folder, "bin/claude"));
      await user.sereno("agent", "add", "claude");
      await app.click("nav-board");
      await app.click("nav-settings");
      await app.click("@agent-claude @sign-in");
      await app.see("console", "Paste the code");
      await app.click("console");
      await app.write("code-123");
      await app.press("Return");
      const login = path.join(server.folder, "home/.local/share/sereno/logins/claude/.credentials.json");
      await eventually("the login is on the server", () => fs.readFileSync(login, "utf8") === "code-123");
      await app.click("sign-in-done");
      await app.click("check-machine");
      await app.see("machine-check", "sesión de claude");
      await app.saveScreenshots("machine-spanish");
    } finally {
      await server.close();
    }
  }));
