import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { eventually, feature, onDesktop } from "./harness/index.js";

const SERVER = path.resolve(import.meta.dirname, "../scenarios/tools/http_server.py");
const BROWSER = `#!/usr/bin/env python3\nimport sys, urllib.request\nurllib.request.urlopen(sys.argv[1]).read()\n`;
const ERROR = ".mantine-InputWrapper-error";

test("agents, grants and an MCP login are managed in Settings, and a reload loses nothing typed", (context) =>
  onDesktop({ tray: false, notifications: false }, async ({ user, app }) => {
    const shop = spawn("python3", [SERVER, path.join(user.root, "requests"), "dummy"], { env: user.env });
    context.after(() => shop.stdin.end());
    const port = String((await once(shop.stdout, "data"))[0]).trim();
    const config = () => fs.readFileSync(path.join(user.data, "config.toml"), "utf8");
    const choose = async (target, value) => (await app.find(target)).selectByAttribute("value", value);
    user.install("xdg-open", BROWSER);
    await user.plan([feature(1)]);
    await app.open();
    await app.click("nav-settings");

    await app.click("add-agent");
    await choose("agent-cloud", "bedrock");
    await choose("agent-role", "fallback");
    await app.type("agent-bedrock-region", "us-east-1");
    await app.type("agent-model", "some-model");
    await app.type("agent-key", "dummy-bedrock-key");
    await app.saveScreenshots("settings-new-agent");
    await app.click("save-agent");
    await app.click("@agent-bedrock @edit-agent");
    await app.type("agent-name", "aws");
    await app.browser.refresh();
    await app.click("agent-more");
    await app.saveScreenshots("settings-edit-agent");
    await app.click("save-agent");
    await app.see("agent-aws", "Key in the keychain");
    assert.match(config(), /fallback = "aws"/);
    await app.click("@agent-aws @remove-agent");
    await app.see("heir", "scripted");
    await app.saveScreenshots("settings-remove-agent");
    await app.click("remove-agent-confirm");
    await app.gone("agent-aws");

    await app.click("to-sandbox");
    await app.click("edit-project-grants");
    await app.type("project-grants-hosts", "api.example.com");
    await app.type("project-grants-ports", "5432, 80");
    await app.click("save-project-grants");
    await app.see(ERROR, "Entry 2");
    await app.saveScreenshots("settings-grants");
    await app.type("project-grants-ports", "5432");
    await app.click("save-project-grants");
    await app.see("project-grants", /Hosts: api.example.com\s+Ports: 5432/);

    await app.click("add-server");
    await app.type("server-name", "shop");
    await app.type("server-url", `http://127.0.0.1:${port}/mcp`);
    await app.click("server-roles-qa");
    await app.saveScreenshots("settings-new-server");
    await app.click("save-server");
    await app.click("@mcp-shop @log-in");
    await app.see("mcp-shop", "Logged in");
    await app.click("edit-server");
    await app.type("server-name", "store");
    await app.click("save-server");
    await app.see("mcp-store", "Logged in");
    await app.saveScreenshots("settings-servers");
    await app.click("log-out");
    await app.see("mcp-store", "Not logged in");
    await app.click("remove-server");
    await app.click("remove-server-confirm");
    await eventually("the server is removed", () => !config().includes("mcp."));
  }));
