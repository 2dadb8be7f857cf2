/** A year of nights in one project, beside 99 other projects, against one night in one project. */
/** @import { Figure } from "../figure.js" */
/** @import { Project } from "./project.js" */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { medians, timed } from "../figure.js";
import { inProject } from "./project.js";

const NIGHTS = 365;
const PROJECTS = 100;
const FEATURES = 8;
const ROUNDS = 11;

/** Gives each other project the first one's night, and the first one a copy for each earlier day, with its sessions. */
const REPEAT = `
import shutil, sqlite3, sys
data, nights = sys.argv[1], int(sys.argv[2])
DAY, NIGHTS_WITH_OUTPUT = 86_400_000, 30
with sqlite3.connect(f"{data}/sereno.db") as store:
    store.execute("CREATE TEMP TABLE night AS SELECT at, event FROM events WHERE project = 1 ORDER BY id")
    (sessions,) = store.execute("SELECT max(id) FROM sessions").fetchone()
    store.execute("DELETE FROM events")
    append = "INSERT INTO events (project, at, event) SELECT ?, at - ?, event FROM night"
    for (project,) in store.execute("SELECT id FROM projects WHERE id > 1").fetchall():
        store.execute(append, [project, DAY])
    for ago in reversed(range(nights)):
        store.execute(append, [1, ago * DAY])
    for ago in range(1, nights):
        shift, is_kept = ago * sessions, ago < NIGHTS_WITH_OUTPUT
        copy = "INSERT INTO sessions SELECT id + ?, project, iif(?, prompt, '') FROM sessions WHERE id <= ?"
        store.execute(copy, [shift, is_kept, sessions])
        if is_kept:
            copy = "INSERT INTO items SELECT session + ?, position, item FROM items WHERE session <= ?"
            store.execute(copy, [shift, sessions])
            for n in range(1, sessions + 1):
                shutil.copy(f"{data}/sessions/{n}.log", f"{data}/sessions/{n + shift}.log")
store.close()
`;

/** A text as `git fast-import` takes it. @type {(text: string) => string} */
function data(text) {
  return `data ${text.length}\n${text}\n`;
}

/** A commit for each earlier feature, and a work branch for each night. @type {(project: Project) => Promise<void>} */
async function addEarlierCommits(project) {
  let commands = "reset refs/heads/year\nfrom refs/heads/main\n";
  for (let night = 1; night < NIGHTS; night++) {
    const plan = `specs/${String(night).padStart(3, "0")}-night`;
    for (let n = 1; n <= FEATURES; n++) {
      commands +=
        `commit refs/heads/year\ncommitter Tester <tester@example.com> ${1e9 + night * 86_400 + n} +0000\n` +
        data(`Add rule ${n}\n\nSereno-Plan: ${plan}\nSereno-Feature: ${n}\n`) +
        `M 644 inline ${plan}/spec.md\n${data(`# Night ${night}, with ${n} rules\n`)}`;
    }
    commands += `reset refs/heads/sereno/night-${night}\nfrom refs/heads/year\n`;
  }
  execFileSync("git", ["fast-import", "--quiet"], { cwd: project.repo, env: project.env, input: commands });
  await project.git("merge", "-q", "--ff-only", "year");
}

/** @type {(project: Project) => Promise<void>} */
async function oneNight(project) {
  project.hire();
  await project.build(FEATURES);
}

/** @type {(project: Project, programs: string) => Promise<void>} */
async function age(project, programs) {
  await addEarlierCommits(project);
  await oneNight(project);
  await project.git("gc", "-q");
  for (let n = 2; n <= PROJECTS; n++) {
    const copy = path.join(project.home, `shop${n}`);
    fs.cpSync(path.join(project.repo, ".git"), path.join(copy, ".git"), { recursive: true });
    execFileSync(path.join(programs, "sereno"), ["status"], { cwd: copy, env: project.env });
  }
  await project.sereno("shutdown");
  await project.must("python3", "-c", REPEAT, project.data, `${NIGHTS}`);
  await project.must("sync");
  assert.equal((await project.status()).run.number, NIGHTS);
}

/** @type {(programs: string) => Promise<Figure[]>} */
export function history(programs) {
  return inProject(programs, 100, (young) =>
    inProject(programs, 100, async (old) => {
      await age(old, programs);
      await oneNight(young);
      const compare = async (work, args, expected, { most, isCold = false }) => {
        const measure = (project) => async () => {
          // What the other executor does in the background after its start would slow this one.
          if (isCold) await Promise.all([old, young].map((each) => each.sereno("shutdown")));
          return timed(async () => assert.match(await project.sereno(...args), expected));
        };
        const [value, baseline] = await medians(ROUNDS, measure(old), measure(young));
        const sizes = `${NIGHTS} nights and ${PROJECTS} projects, against one of each`;
        return { work: `${work}: ${sizes}`, value, baseline, unit: "ms", most };
      };
      return [
        await compare("`sereno status`", ["status"], /Fee of 8/, { most: 2 }),
        await compare("`sereno report`", ["report"], /Fee of 8/, { most: 2 }),
        await compare("`sereno log`", ["log", "8"], /Fee of 8/, { most: 2 }),
        await compare("Starting the executor and opening the project", ["status"], /Fee of 8/, { isCold: true }),
      ];
    }),
  );
}
