/** @import { Figure } from "../figure.js" */
/** @import { Project } from "./project.js" */
import fs from "node:fs";
import path from "node:path";
import { VERIFY } from "../../tests/desktop/harness/fees.js";
import { medians, timed } from "../figure.js";
import { inProject } from "./project.js";

const FILES = 5000;
const ROLES = ["tester", "implementer", "reviewer"];

/** Gives its milliseconds. @type {(project: Project, features: number, verify: string, agent: string[]) => Promise<number>} */
function shellLoop(project, features, verify, agent) {
  const script = path.join(import.meta.dirname, "loop.sh");
  return timed(() => project.must("sh", script, `${features}`, project.root, verify, ...agent));
}

/** @type {(programs: string) => Promise<Figure[]>} */
export async function night(programs) {
  const needs = [[], [], [], [], [1], [1, 2], [3], [2], [4], [5, 6], [7], [8, 9]];
  const verify = `sleep 1; ${VERIFY}`;
  const time = (build) =>
    inProject(programs, 500, async (project) => {
      await project.verifyWith(verify);
      return (await build(project, project.hire("sleep 3"))) / 1000;
    });
  const value = await time((project) => project.buildPlan(needs));
  const baseline = await time((project, agent) => shellLoop(project, needs.length, verify, agent));
  const work = "12 features in 3 levels, with default settings, against a shell loop";
  return [{ work, value, baseline, unit: "s", most: 0.5 }];
}

/** @type {(programs: string) => Promise<Figure[]>} */
export async function sharedFile(programs) {
  const build = (features) =>
    inProject(programs, 100, async (project) => {
      await project.verifyWith(VERIFY);
      project.hire('[ "$SERENO_ROLE" != implementer ] || echo "$n" >> names.txt');
      return (await project.build(features)) / 1000;
    });
  const work = "200 features that share one file, against 20";
  return [{ work, baseline: await build(20), value: await build(200), unit: "s", most: 11 }];
}

/** @type {(programs: string) => Promise<Figure[]>} */
export async function loop(programs) {
  const [sereno, shell] = await medians(
    3,
    () =>
      inProject(programs, FILES, (project) => {
        project.hire();
        return project.build(20);
      }),
    () =>
      inProject(programs, FILES, (project) => shellLoop(project, 20, ":", project.hire())),
  );
  const work = "20 features in 5,000 files, against a shell loop";
  return [{ work, value: sereno / 1000, baseline: shell / 1000, unit: "s", most: 1 }];
}

/** @type {(programs: string) => Promise<Figure[]>} */
export async function scale(programs) {
  const build = (features) =>
    inProject(programs, FILES, async (project) => {
      project.hire();
      const seconds = (await project.build(features)) / 1000;
      const bytes = (role) => Number(fs.readFileSync(path.join(project.notes, `${role}-${features}`), "utf8"));
      return { seconds, prompts: ROLES.map(bytes) };
    });
  const [few, many] = [await build(20), await build(200)];
  return [
    { work: "200 features, against 20", value: many.seconds, baseline: few.seconds, unit: "s", most: 12 },
    ...ROLES.map((role, at) => ({
      work: `The ${role}'s 200th prompt, against its 20th`,
      value: many.prompts[at],
      baseline: few.prompts[at],
      unit: "bytes",
      most: 1.25,
    })),
  ];
}

/** @type {(programs: string) => Promise<Figure[]>} */
export async function jobs(programs) {
  const build = (count) =>
    inProject(programs, 100, async (project) => {
      project.hire("sleep 2");
      return 12 / ((await project.build(12, count)) / 60_000);
    });
  const work = "12 features with 2-second sessions, `--jobs 4` against 1";
  return [{ work, value: await build("4"), baseline: await build("1"), unit: "features/min", least: 3.6 }];
}
