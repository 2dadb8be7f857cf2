/** @import { Figure } from "../figure.js" */
/** @import { Project } from "./project.js" */
import fs from "node:fs";
import path from "node:path";
import { write } from "../../tests/desktop/harness/user.js";
import { inProject } from "./project.js";

const FEATURES = 10;

/** Makes so many empty files in `Pods/`, 20 to a folder. */
const INSTALL = `import os, sys
for n in range(int(sys.argv[1])):
    if n % 20 == 0:
        folder = f"Pods/pod{n // 1000}/part{n // 20}"
        os.makedirs(folder, exist_ok=True)
    open(f"{folder}/file{n}.h", "w").close()
`;

/**
 * The median milliseconds from one feature's tester to the next one's, less the first, which has the first checkouts.
 * @type {(project: Project) => Promise<number>}
 */
async function timeOfFeature(project) {
  project.hire();
  await project.build(FEATURES);
  const started = (n) => fs.statSync(path.join(project.notes, `tester-${n}`)).mtimeMs;
  const times = Array.from({ length: FEATURES - 2 }, (_, at) => started(at + 3) - started(at + 2));
  return times.toSorted((a, b) => a - b)[Math.floor(times.length / 2)];
}

/** @type {(project: Project) => Promise<number>} */
async function peakMegabytes(project) {
  const status = fs.readFileSync(`/proc/${(await project.status()).executor.pid}/status`, "utf8");
  return (Number(/^VmHWM:\s*(\d+)/m.exec(status)[1]) * 1024) / 1e6;
}

/** @type {(programs: string) => Promise<Figure[]>} */
export async function manyFiles(programs) {
  const baseline = await inProject(programs, 5000, timeOfFeature);
  const [value, peak] = await inProject(programs, 50_000, async (project) => [
    await timeOfFeature(project),
    await peakMegabytes(project),
  ]);
  return [
    { work: "A feature in 50,000 files, against 5,000", value, baseline, unit: "ms", most: 1.5 },
    { work: "Executor's peak memory with 50,000 files", value: peak, unit: "MB", under: 100 },
  ];
}

/** @type {(programs: string) => Promise<Figure[]>} */
export async function ignoredFiles(programs) {
  const time = (files) =>
    inProject(programs, 500, async (project) => {
      write(path.join(project.repo, ".gitignore"), "Pods/\n");
      write(path.join(project.repo, "install.py"), INSTALL);
      write(path.join(project.repo, "sereno.toml"), `setup = "python3 install.py ${files}"\n`);
      await project.git("add", "-A");
      await project.git("commit", "-qm", "Install dependencies");
      return timeOfFeature(project);
    });
  const work = "A feature with 100,000 ignored files that `setup` installs, against 20";
  return [{ work, baseline: await time(20), value: await time(100_000), unit: "ms", most: 1.25 }];
}

/** @type {(programs: string) => Promise<Figure[]>} */
export async function largeFile(programs) {
  const peak = (print) =>
    inProject(programs, 500, async (project) => {
      // The first feature adds the file, and the second changes it.
      project.hire(`[ $SERENO_ROLE != implementer ] || ${print} | head -c 100000000 > data`);
      await project.build(2);
      return peakMegabytes(project);
    });
  const value = Math.max(await peak("cat /dev/urandom"), await peak('seq -f "$n,%.0f,a row of a table" 5000000'));
  return [{ work: "Executor's peak memory with a 100 MB file in the change", value, unit: "MB", under: 100 }];
}
