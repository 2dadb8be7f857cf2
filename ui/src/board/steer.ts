import { change } from "../executor/link";
import { t } from "../language";
import { DEFAULT_RUN } from "../model/project";
import type { ProjectId, RunView } from "../protocol";

export type Steer = "pause" | "resume" | "stop";

interface Control {
  name: string;
  fits(run: RunView): boolean;
  send(project: ProjectId): Promise<unknown>;
}

/** What can be done to a run that is going. */
export const STEER: Record<Steer, Control> = {
  pause: {
    name: t("Pause"),
    fits: ({ state }) => state !== "paused",
    send: (project) => change({ type: "pause", project }, "done"),
  },
  resume: {
    name: t("Resume"),
    fits: ({ state }) => state === "paused",
    send: (project) => change({ type: "run", project, options: DEFAULT_RUN }, "project"),
  },
  stop: { name: t("Stop"), fits: () => true, send: (project) => change({ type: "stop", project }, "done") },
};
