import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { write } from "./user.js";
import { eventually } from "./wait.js";

/** It names no service folder, so the bus starts nothing by itself. */
const busConfig = (address) => `<busconfig>
  <type>session</type>
  <listen>${address}</listen>
  <policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>`;

/** A private X display and session bus, with a window manager and the services that a test asks for. */
export class Desktop {
  #user;
  #children = [];

  constructor(user) {
    this.#user = user;
  }

  async open({ keychain = true, notifications = true, tray = true }) {
    const { env, root } = this.#user;
    const display = this.start("Xvfb", ["-displayfd", "1", "-screen", "0", "1600x1000x24", "-nolisten", "tcp"]);
    this.start("dbus-daemon", ["--config-file", write(`${root}/bus.conf`, busConfig(env.DBUS_SESSION_BUS_ADDRESS))]);
    env.DISPLAY = `:${String(await once(display.stdout, "data")).trim()}`;
    await this.#owned("org.freedesktop.DBus");

    const managing = path.join(root, "managing");
    this.start("openbox", ["--sm-disable", "--startup", `touch ${managing}`]);
    if (keychain) this.start("gnome-keyring-daemon", ["--foreground", "--unlock", "--components=secrets"], "test");
    if (notifications) this.start("dunst", ["-config", write(`${root}/dunstrc`, "[global]\norigin = bottom-right\n")]);
    await eventually("the window manager runs", () => fs.existsSync(managing));
    if (tray) {
      this.start("trayer", ["--edge", "bottom", "--align", "left", "--widthtype", "pixel", "--width", "26"]);
      await eventually("the tray shows", () => this.xdotool("search", "--onlyvisible", "--class", "trayer"));
    }
    if (keychain) await this.#owned("org.freedesktop.secrets");
    if (notifications) await this.#owned("org.freedesktop.Notifications");
  }

  /** Starts a program in a process group of its own, which ends with the desktop. */
  start(program, args = [], input = "", more = {}) {
    const log = fs.openSync(path.join(this.#user.root, `${path.basename(program)}.log`), "a");
    const env = { ...this.#user.env, ...more };
    const child = spawn(program, args, { env, cwd: this.#user.home, detached: true, stdio: ["pipe", "pipe", log] });
    fs.closeSync(log);
    if (input) child.stdin.end(input);
    else child.stdin.destroy();
    child.stdout.resume();
    this.#children.push(child);
    return child;
  }

  async end(child) {
    if (child.exitCode !== null || child.signalCode !== null) return;
    process.kill(-child.pid, "SIGTERM");
    await once(child, "exit");
  }

  async close() {
    for (const child of this.#children.toReversed()) await this.end(child);
  }

  xdotool(...args) {
    return this.#user.must("xdotool", ...args.map(String));
  }

  screenshot(window, file) {
    return this.#user.must("import", "-window", String(window), file);
  }

  /** The process that owns a name on the bus, if any does. */
  async owner(name) {
    const call = ["--dest=org.freedesktop.DBus", "/", "org.freedesktop.DBus.GetConnectionUnixProcessID"];
    const { stdout } = await this.#user.run("dbus-send", "--print-reply", ...call, `string:${name}`);
    return Number(/uint32 (\d+)/.exec(stdout)?.[1]) || undefined;
  }

  #owned(name) {
    return eventually(`${name} is on the bus`, () => this.owner(name));
  }

  /** Every notification so far, newest first, as `{ summary, body }`. */
  async notifications() {
    await this.#user.must("dunstctl", "close-all");
    const [shown] = JSON.parse(await this.#user.must("dunstctl", "history")).data;
    return shown.map(({ summary, body }) => ({ summary: summary.data, body: body.data }));
  }

  /** The tray's icon, its menu and GTK's own helper windows share one name, so size tells them apart. */
  async #trayShows() {
    const all = await this.xdotool("search", "--onlyvisible", "--name", "^sereno-desktop$", "getwindowgeometry", "%@");
    const height = Math.max(...[...all.matchAll(/Geometry: \d+x(\d+)/g)].map(([, each]) => Number(each)));
    return height > 50 ? "menu" : height > 15 && "icon";
  }

  /** Opens the tray's menu, unless it is open. */
  async openTray() {
    let again = 0;
    await eventually("the tray's menu opens", async () => {
      const shown = await this.#trayShows();
      // A menu does not open while the window manager holds the keyboard.
      if (shown === "icon" && Date.now() > again) {
        await this.xdotool("mousemove", 13, 987, "click", 1);
        again = Date.now() + 5000;
      }
      return shown === "menu";
    });
  }

  /** Chooses the entry of the tray's menu that lies `entry` enabled entries down, from 1. */
  async chooseInTray(entry) {
    await this.openTray();
    await this.xdotool("key", "Home", ...Array(entry - 1).fill("Down"), "Return");
    await eventually("the tray's menu closes", async () => (await this.#trayShows()) === "icon");
  }

  /** Drags a file from another program's window to the middle of the screen. Drops it once `noticed` is truthy. */
  async drag(file, noticed) {
    const source = this.start("/usr/bin/python3", [path.join(import.meta.dirname, "drag.py"), file]);
    await eventually("the file shows", () => this.xdotool("search", "--onlyvisible", "--name", "^drag source$"));
    await this.xdotool("mousemove", 1550, 50, "sleep", 0.2, "mousedown", 1);
    for (const x of [1540, 1520, 1500, 1000]) await this.xdotool("mousemove", x, 60);
    let step = 0;
    await eventually("the drag is noticed", async () => {
      await this.xdotool("mousemove", 700 + (step++ % 20), 400);
      return noticed();
    });
    await this.xdotool("mouseup", 1);
    await eventually("the drag ends", () => source.exitCode !== null);
  }
}
