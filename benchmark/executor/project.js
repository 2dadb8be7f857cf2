import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { feature, source, testSource } from "../../tests/desktop/harness/fees.js";
import { User, write } from "../../tests/desktop/harness/user.js";
import { timed } from "../figure.js";

const FILES_A_FOLDER = 20;
const LINES_A_FILE = 80;

/** A scratch user with a Python repository, and the instant agent in every role. */
export class Project extends User {
  #program;

  /** @param {string} programs */
  constructor(programs) {
    super();
    this.#program = path.join(programs, "sereno");
  }

  /** @type {(...args: string[]) => Promise<string>} */
  sereno(...args) {
    return this.must(this.#program, ...args);
  }

  /** Commits so many source files, each different and of about 3 KB. @type {(files: number) => Promise<void>} */
  async fill(files) {
    write(path.join(this.home, ".gitconfig"), "[user]\nname = Tester\nemail = tester@example.com\n");
    write(path.join(this.repo, "tests/__init__.py"), "");
    for (let n = 1; n < files; n++) {
      const folder = Math.floor(n / FILES_A_FOLDER);
      const lines = Array.from({ length: LINES_A_FILE }, (_, at) => `def rule_${n}_${at}(x): return x * ${n + at}\n`);
      write(path.join(this.repo, `src/area${folder % 16}/part${folder}/rules${n}.py`), lines.join(""));
    }
    await this.git("init", "-q", "-b", "main");
    await this.git("add", "-A");
    await this.git("-c", "gc.auto=0", "-c", "maintenance.auto=false", "commit", "-qm", "Start");
    await this.git("gc", "-q");
  }

  /** Makes `command` the project's `verify`. @type {(command: string) => Promise<void>} */
  async verifyWith(command) {
    write(path.join(this.repo, "sereno.toml"), `verify = ${JSON.stringify([command])}\n`);
    write(path.join(this.repo, "fee0.py"), source(0));
    write(path.join(this.repo, "tests/test_fee0.py"), testSource(0));
    await this.git("add", "-A");
    await this.git("commit", "-qm", "Add a test suite");
  }

  /** Gives the agent's command line. @type {(before?: string, settings?: string) => string[]} */
  hire(before = "", settings = "") {
    const command = ["sh", path.join(import.meta.dirname, "agent.sh"), this.notes, before];
    fs.mkdirSync(this.notes, { recursive: true });
    write(
      path.join(this.data, "config.toml"),
      `[sandbox]\nread = ${JSON.stringify([import.meta.dirname])}\nwrite = ["${this.notes}"]\n` +
        `[agents.instant]\nkind = "command"\ncommand = ${JSON.stringify(command)}\n` +
        `[roles]\ndefault = "instant"\n${settings}`,
    );
    return command;
  }

  /**
   * Plans and builds so many independent features, one at a time unless `jobs` is given.
   * @type {(features: number, jobs?: string) => Promise<number>}
   */
  build(features, jobs = "1") {
    const needs = Array.from({ length: features }, () => []);
    return this.buildPlan(needs, "--max-features", `${features}`, "--jobs", jobs);
  }

  /**
   * Builds a feature for each list of dependencies, and sees each proven. Gives the run's milliseconds.
   * @type {(needs: number[][], ...options: string[]) => Promise<number>}
   */
  async buildPlan(needs, ...options) {
    await this.plan(needs.map((ids, at) => feature(at + 1, ids, { files: [`fee${at + 1}.py`] })));
    const took = await timed(() => this.sereno("run", "--unattended", ...options));
    assert.equal((await this.status()).features.filter(({ proven }) => proven).length, needs.length);
    return took;
  }
}

/** @type {<T>(programs: string, files: number, use: (project: Project) => Promise<T>) => Promise<T>} */
export async function inProject(programs, files, use) {
  const project = new Project(programs);
  try {
    await project.fill(files);
    // Otherwise the first to wait for the disk would pay for writing the repository.
    await project.must("sync");
    return await use(project);
  } finally {
    await project.sereno("shutdown");
    fs.rmSync(project.root, { recursive: true, force: true, maxRetries: 5 });
  }
}
