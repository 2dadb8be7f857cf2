import fs from "node:fs";
import path from "node:path";
import { App } from "./app.js";
import { Desktop } from "./desktop.js";
import { User } from "./user.js";

export { PROGRAM } from "./app.js";
export * from "./fees.js";
export { finish, jobOf, scriptedModel } from "./model.js";
export { FEES_PRD, feesNight } from "./night.js";
export { write } from "./user.js";
export { eventually } from "./wait.js";

/**
 * Runs `body({ user, desktop, app })` on a desktop of its own, and leaves no process or file behind. The app is not
 * open yet. Each of `keychain`, `notifications`, `tray` and `agent` is there unless `options` sets it to false.
 * `options.programs` names another build's folder. Gives what `body` gives.
 */
export async function onDesktop(options, body) {
  const user = new User(options.programs);
  const desktop = new Desktop(user);
  const app = new App(desktop, user.programs);
  const cleanUp = async () => {
    if (app.browser) await app.quit();
    await user.trySereno("shutdown");
    await desktop.close();
    fs.rmSync(user.root, { recursive: true, force: true, maxRetries: 5 });
  };
  // The desktop's programs are in process groups of their own, which Ctrl+C does not reach.
  const onSignal = () => void cleanUp().finally(() => process.exit(1));
  process.on("SIGINT", onSignal).on("SIGTERM", onSignal);
  try {
    await user.createRepository();
    user.configure(options);
    await desktop.open(options);
    return await body({ user, desktop, app });
  } catch (thrown) {
    const picture = `${user.root}-failure.png`;
    await user.run("import", "-window", "root", picture);
    const logs = [...executorLogs(user), path.join(user.root, "WebKitWebDriver.log")];
    console.error(
      `The screen is in ${picture}`,
      ...logs.filter(fs.existsSync).map((log) => `\n${fs.readFileSync(log)}`),
    );
    throw thrown;
  } finally {
    process.off("SIGINT", onSignal).off("SIGTERM", onSignal);
    await cleanUp();
  }
}

function executorLogs({ data }) {
  const folder = path.join(data, "logs");
  return fs.existsSync(folder) ? fs.readdirSync(folder).map((day) => path.join(folder, day)) : [];
}
