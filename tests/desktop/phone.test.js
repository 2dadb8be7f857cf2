import assert from "node:assert/strict";
import { once } from "node:events";
import http from "node:http";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { eventually, onDesktop } from "./harness/index.js";

const TOKEN = "4242:dummy-token";

/** As much of a Bot API on loopback as pairing needs. The crate `phone` is tested against a fuller one. */
async function botApi() {
  const api = { updates: [], sent: [] };
  const server = http.createServer(async (request, response) => {
    const fields = await json(request);
    const [, bot, method] = request.url.split("/");
    const answer = (status, body) => response.writeHead(status).end(JSON.stringify(body));
    if (bot !== `bot${TOKEN}`) return answer(401, { ok: false, description: "Unauthorized" });
    if (method === "sendMessage") api.sent.push(fields.text);
    if (method === "getUpdates") await new Promise((resolve) => setTimeout(resolve, 100));
    const results = {
      getMe: { id: 4242, is_bot: true, first_name: "Night", username: "night_bot" },
      getUpdates: api.updates.filter((update) => update.update_id >= fields.offset),
    };
    return answer(200, { ok: true, result: results[method] ?? { message_id: api.sent.length } });
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return { ...api, address: `http://127.0.0.1:${server.address().port}` };
}

test("Settings pairs a phone by a QR code, and the pairing outlives the executor", () =>
  onDesktop({ tray: false, notifications: false }, async ({ user, app }) => {
    const api = await botApi();
    user.env.SERENO_TELEGRAM_API = api.address;
    await app.open();
    await app.click("nav-settings");
    await app.click("to-phone");
    await app.see("phone", "Telegram can read what is sent");
    await app.saveScreenshots("phone-token");
    await app.type("@phone @agent-key", TOKEN);
    await app.click("pair-phone");
    await app.see("phone-link", "https://t.me/night_bot?start=");
    await app.checkAccessibility();
    await app.saveScreenshots("phone-code");

    const code = (await app.texts("phone-link"))[0].split("=")[1];
    const from = { id: 7, is_bot: false, first_name: "Ana" };
    api.updates.push({ update_id: 1, message: { from, chat: { id: 7, type: "private" }, text: `/start ${code}` } });
    await app.see("phone-paired", "Paired with Ana");
    await app.saveScreenshots("phone-paired");

    await app.quit();
    await user.sereno("shutdown");
    api.updates.push({ update_id: 2, message: { from, chat: { id: 7, type: "private" }, text: "/review" } });
    assert.match(await user.sereno("phone", "status"), /Paired with Ana/);
    await eventually("the next executor answers", () => api.sent.some((text) => text.includes("waits for your review")));
  }));
