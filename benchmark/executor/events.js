/** @import { Figure } from "../figure.js" */
/** @import { Project } from "./project.js" */
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { eventually } from "../../tests/desktop/harness/wait.js";
import { medians, timed } from "../figure.js";
import { inProject } from "./project.js";

/** Repeats the whole log, as if its plan had been built again and again, until it has so many events. */
const REPEAT = `
import sqlite3, sys
with sqlite3.connect(sys.argv[1]) as store:
    (real,) = store.execute("SELECT count(*) FROM events").fetchone()
    for _ in range((int(sys.argv[2]) - 1) // real):
        store.execute("INSERT INTO events (project, at, event) SELECT project, at, event FROM events WHERE id <= ?", [real])
    print(*store.execute("SELECT count(*) FROM events").fetchone())
store.close()
`;
/** So many leave about 1,000 events. */
const FEATURES = 25;

/** Gives the number of events that the store then has. @type {(project: Project, wanted: number) => Promise<string>} */
async function age(project, wanted) {
  project.hire();
  await project.build(FEATURES);
  await project.sereno("shutdown");
  const count = await project.must("python3", "-c", REPEAT, path.join(project.data, "sereno.db"), `${wanted}`);
  await project.must("sync");
  return Number(count).toLocaleString("en");
}

/** @type {(project: Project) => Promise<number>} */
function status(project) {
  return timed(async () => assert.equal((await project.status()).features.at(-1).proven, true));
}

/** @type {(project: Project) => Promise<number>} */
async function open(project) {
  await project.sereno("shutdown");
  return status(project);
}

/** @type {(project: Project) => Promise<number>} */
async function openAfterCrash(project) {
  const { pid } = (await project.status()).executor;
  process.kill(pid, "SIGKILL");
  await eventually("the executor has gone", () => !isRunning(pid));
  const took = await status(project);
  // Its check of the store would take a core from the other project's start.
  await project.sereno("shutdown");
  return took;
}

/** @type {(pid: number) => boolean} */
function isRunning(pid) {
  try {
    return !/^State:\s*Z/m.test(fs.readFileSync(`/proc/${pid}/status`, "utf8"));
  } catch {
    return false;
  }
}

/** @type {(programs: string) => Promise<Figure[]>} */
export function events(programs) {
  return inProject(programs, 100, (young) =>
    inProject(programs, 100, async (old) => {
      const sizes = `${await age(old, 1_000_000)} events, against ${await age(young, 1)}`;
      const compare = async (work, rounds, measure, most) => {
        const [value, baseline] = await medians(rounds, ...[old, young].map((project) => () => measure(project)));
        return { work: `${work}: ${sizes}`, value, baseline, unit: "ms", most };
      };
      // The store was changed from outside, so this start reads all of it, as one after an upgrade does.
      const whole = await compare("The first start after an upgrade", 1, open);
      return [
        await compare("`sereno status`", 21, status, 2),
        await compare("Starting the executor and opening the project", 21, open, 2),
        await compare("The first start after a crash", 11, openAfterCrash, 3),
        whole,
      ];
    }),
  );
}
