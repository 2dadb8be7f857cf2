/** @import { Figure } from "../figure.js" */
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { Server } from "../../tests/desktop/harness/server.js";
import { medians, timed } from "../figure.js";
import { inProject } from "./project.js";

const DELAY = 100;
/** Long enough that a round trip stands out from the work. */
const COUNTING_DELAY = 1000;

/** @type {(programs: string) => Promise<Figure[]>} */
export function remote(programs) {
  return inProject(programs, 500, async (project) => {
    const server = new Server(project);
    // The server's user may not be able to read this checkout.
    const agent = path.join(project.root, "agent");
    fs.cpSync(path.join(import.meta.dirname, "agent.sh"), path.join(agent, "agent.sh"));
    project.hire();
    const config = path.join(project.data, "config.toml");
    fs.writeFileSync(config, fs.readFileSync(config, "utf8").replaceAll(import.meta.dirname, agent));
    try {
      await server.open(path.join(programs, "sereno"));
      server.takeSettings('[remotes.box]\nssh = "box"\n');
      await project.sereno("remote", "use", "box");
      await project.build(5);
      const after =
        (delay, expected, ...args) =>
        () => {
          server.delay = delay;
          return timed(async () => assert.match(await project.sereno(...args), expected));
        };
      const status = (delay) => after(delay, /Fee of 5/, "status");
      const diff = (delay) => after(delay, /return price \+ 3/, "diff", "3");
      const [delayed, direct] = await medians(21, status(DELAY), status(0));
      const [slow, quick] = await medians(5, diff(COUNTING_DELAY), diff(0));
      return [
        {
          work: "`sereno status` over ssh with 100 ms of delay, against none",
          value: delayed,
          baseline: direct,
          unit: "ms",
          under: 500,
        },
        {
          work: "`sereno diff` of a feature over ssh",
          value: Math.round((slow - quick) / COUNTING_DELAY),
          unit: "round trips",
          under: 3,
        },
      ];
    } finally {
      await server.close();
    }
  });
}
