import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { FEES_PRD, eventually, feesNight, jobOf, onDesktop, scriptedModel, write } from "../harness/index.js";
import { Server } from "../harness/server.js";

const KEY = "sk-dummy-7c2e91b04d6a5f38";
const PASSPHRASE = "correct horse 41";

async function addMachine({ user, app }, server) {
  const key = path.join(server.folder, "client/key");
  await user.must("ssh-keygen", "-qp", "-P", "", "-N", PASSPHRASE, "-f", key);
  write(path.join(server.folder, "client/known_hosts"), "");
  await app.click("nav-settings");
  await app.click("to-machines");
  await app.click("add-machine");
  await app.type("machine-name", "box");
  await app.type("machine-address", "box");
  await app.saveScreenshots("machine-add");
  await app.click("save-machine");

  await app.see("ssh-prompt", "SHA256:");
  await app.saveScreenshots("ssh-host-key");
  await app.click("ssh-refuse");
  await app.see("@machine-box @failure", "got no answer");
  assert.equal(fs.readFileSync(path.join(server.folder, "client/known_hosts"), "utf8"), "");
  await app.click("check-machine");
  await app.click("ssh-answer");
  await app.type("ssh-secret", PASSPHRASE);
  await app.saveScreenshots("ssh-passphrase");
  await app.checkAccessibility();
  await app.click("ssh-answer");
  await app.see('@probe-sereno[data-health="failed"]', "not installed");
  await app.saveScreenshots("machine-fresh");

  await user.must("ssh-keygen", "-qp", "-P", PASSPHRASE, "-N", "", "-f", key);
  await app.click("install-sereno");
  await app.see('@probe-sandbox[data-health="good"]');
  await app.click("enable-service");
  await app.see('@probe-reboot[data-health="good"]');
  await app.saveScreenshots("machine-checked");
  await app.click("@machine-box @remedy");
  await app.see("restarted");
  await app.checkAccessibility();
}

async function night({ user, desktop, app }, server, model) {
  const before = await user.git("rev-parse", "main");
  await desktop.drag(write(path.join(user.home, "fees.md"), FEES_PRD), () => app.has("drop-overlay"));
  await app.see("inspection", "Fees");
  await app.type("repository", user.repo);
  await (await app.find("machine")).selectByAttribute("value", "box");
  await app.click("provider-openai-compatible");
  await app.type("agent-base-url", model.url);
  await app.type("agent-key", KEY);
  await app.saveScreenshots("remote-start");
  await app.click("new-plan");
  await app.see("screen-spec", "A fee of two");
  await app.see("@project-menu @machine-tag", "box");
  await app.click("approve-spec");
  await app.see("plan-feature-2", "Fee of 2");
  await app.click("approve-plan");

  await app.click("start-run");
  await app.see('@probe-agent[data-health="good"]');
  await app.see('@probe-reboot[data-health="good"]');
  await app.saveScreenshots("remote-tonight");
  await app.click("run-look");
  await app.click("run-start");
  await app.see('@column-working @card-2[data-stage="build"]');
  await app.click("tab-terminal");
  await app.see("terminal", "waiting-42");

  server.cut();
  await app.see("machine-offline", "box is offline");
  await app.see("@column-to-review @card-1");
  await app.see("@pause:disabled");
  await app.saveScreenshots("remote-offline");
  await app.checkAccessibility();
  server.mend();
  await app.gone("machine-offline");

  await app.quit();
  await user.sereno("shutdown");
  server.cut();
  user.releaseAgent();
  await eventually("the night has ended there", () => model.prompts.some((prompt) => jobOf(prompt).startsWith("qa")));
  await app.open();
  await app.see("machine-offline");
  await app.see("@column-working @card-2");
  await app.saveScreenshots("remote-reopened-offline");
  server.mend();
  await app.click("nav-review");
  await app.see("run-summary", "2 proven");
  await app.click("review-2");
  await app.see("diff-file", "fee2.py");
  await app.saveScreenshots("remote-review");
  assert.equal(await user.git("rev-parse", "main"), before);
  await app.click("accept-all");
  await eventually("the work is on main", async () => (await user.git("rev-parse", "main")) !== before);
  assert.equal(await user.must("python3", "-Bc", "import fee2; print(fee2.total(40))"), "42");
}

test("a fresh server builds a night over ssh, through a lost link and a closed app", (context) =>
  onDesktop({ agent: false, tray: false, keychain: false }, async (world) => {
    const { user, app } = world;
    const model = await scriptedModel(context, KEY, feesNight(user));
    const server = new Server(user);
    try {
      await server.open();
      server.takeSettings("local_servers = []\n");
      await app.open();
      await addMachine(world, server);
      await night(world, server, model);

      const jobs = model.prompts.map(jobOf).filter((job) => /\d/.test(job));
      assert.deepEqual(jobs, ["tester 1", "implementer 1", "reviewer 1", "tester 2", "implementer 2", "reviewer 2"]);
      await app.click("nav-settings");
      await app.see("agent-local", "encrypted");
      await app.saveScreenshots("remote-settings");
      await (await app.find("settings-machine")).selectByAttribute("value", "");
      await app.see("no-agent");
      await app.click("project-menu");
      await app.click("choose-machine");
      await (await app.find("machine")).selectByAttribute("value", "");
      await app.saveScreenshots("remote-move");
      await app.click("move-confirm");
      await app.gone("machine-tag");
      const found = await user.run("grep", "-rlaF", "-D", "skip", "-e", KEY, "-e", PASSPHRASE, user.root);
      assert.equal(found.stdout, "");
    } finally {
      await server.close();
    }
  }));
