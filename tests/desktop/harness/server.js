import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";
import { write } from "./user.js";

const SCRIPT = path.resolve(import.meta.dirname, "../../sshd.sh");

/** The OpenSSH server of `tests/sshd.sh` on a port of loopback. The user's `ssh` reaches it as `box`. */
export class Server {
  /** The milliseconds that the link adds to a round trip. */
  delay = 0;
  #isDown = false;
  #connections = new Set();
  #listener = net.createServer({ noDelay: true }, (client) => this.#serve(client));
  #user;

  constructor(user) {
    this.#user = user;
    this.folder = path.join(user.root, "box");
  }

  /** `sereno` is a program to have there from the start. */
  async open(sereno) {
    const user = this.#user;
    await once(this.#listener.listen(0, "127.0.0.1"), "listening");
    fs.chmodSync(user.root, 0o755);
    fs.chmodSync(user.notes, 0o777);
    fs.chmodSync(user.home, 0o700);
    await user.must(SCRIPT, this.folder, "create", `${this.#listener.address().port}`, ...(sereno ? [sereno] : []));
    user.install("ssh", fs.readFileSync(path.join(this.folder, "client/ssh")));
  }

  /** Gives it the user's agents and settings, and leaves this machine with `instead`. */
  takeSettings(instead = "") {
    const file = path.join(this.#user.data, "config.toml");
    write(path.join(this.folder, "home/.config/sereno/config.toml"), fs.readFileSync(file));
    write(file, instead);
  }

  /** Sets a variable there, for every later login. */
  export(name, value) {
    const login = path.join(this.folder, "login");
    write(login, fs.readFileSync(login, "utf8").replace("env -i ", `env -i ${name}=${value} `));
  }

  cut() {
    this.#isDown = true;
    for (const connection of this.#connections) connection.destroy();
  }

  mend() {
    this.#isDown = false;
  }

  /** Runs a shell command there, without ssh. */
  run(command) {
    return this.#user.run(SCRIPT, this.folder, "run", command);
  }

  async close() {
    this.cut();
    this.#listener.close();
    await this.run(".local/bin/sereno shutdown");
  }

  #serve(client) {
    client.on("error", () => undefined);
    if (this.#isDown) return void client.destroy();
    const sshd = spawn(SCRIPT, [this.folder, "serve"], { env: this.#user.env, stdio: ["pipe", "pipe", "ignore"] });
    sshd.stdin.on("error", () => undefined);
    this.#connections.add(client);
    client.on("close", () => this.#connections.delete(client));
    this.#carry(client, sshd.stdin);
    return this.#carry(sshd.stdout, client);
  }

  #carry(from, to) {
    let last = Promise.resolve();
    const later = (act) => {
      const due = this.delay > 0 && new Promise((resolve) => setTimeout(resolve, this.delay / 2));
      last = last.then(() => due).then(act);
    };
    from.on("data", (bytes) => later(() => to.write(bytes)));
    from.on("close", () => later(() => to.end()));
  }
}
