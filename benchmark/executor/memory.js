/** @import { Figure } from "../figure.js" */
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { inProject } from "./project.js";

/** 1 GB in all, with one line of 50 MB. */
const FLOOD = `[ $SERENO_ROLE != implementer ] ||
  { head -c 50000000 /dev/zero | tr '\\0' x; yes 'A line of what an agent prints as it works.' | head -c 950000000; }`;
const IDLE_SECONDS = 20;

/** A number from the kernel's status of a process or a thread. @type {(folder: string, field: string) => number} */
function status(folder, field) {
  return Number(new RegExp(`^${field}:\\s*(\\d+)`, "m").exec(fs.readFileSync(`${folder}/status`, "utf8"))[1]);
}

/** @type {(executor: string, field: string) => number} */
function megabytes(executor, field) {
  return (status(executor, field) * 1024) / 1e6;
}

/** How often its threads have gone to sleep, and so have woken. @type {(executor: string) => number} */
function sleeps(executor) {
  const threads = fs.readdirSync(`${executor}/task`);
  return threads.reduce((sum, id) => sum + status(`${executor}/task/${id}`, "voluntary_ctxt_switches"), 0);
}

/** @type {(programs: string) => Promise<Figure[]>} */
export async function memory(programs) {
  const after = (features, before, look) =>
    inProject(programs, 5000, async (project) => {
      project.hire(before);
      await project.build(features);
      return look(`/proc/${(await project.status()).executor.pid}`);
    });

  const [idle, own, woken] = await after(20, "", async (executor) => {
    await sleep(2000);
    const slept = sleeps(executor);
    await sleep(IDLE_SECONDS * 1000);
    return [megabytes(executor, "VmRSS"), megabytes(executor, "RssAnon"), sleeps(executor) - slept];
  });
  const peak = await after(1, FLOOD, (executor) => megabytes(executor, "VmHWM"));
  return [
    { work: "Executor's memory, idle after 20 features", value: idle, unit: "MB", under: 40 },
    { work: "Of that, all but the pages of program files, which the system can take back", value: own, unit: "MB" },
    { work: `Its threads' wake-ups in ${IDLE_SECONDS} idle seconds`, value: woken, unit: "×", under: 1 },
    { work: "Its peak with 1 GB of agent output", value: peak, unit: "MB", under: 100 },
  ];
}
