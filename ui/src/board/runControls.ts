import { sendAndSync } from "../executor/client";
import { t } from "../i18n/catalogue";
import { DEFAULT_RUN } from "../project/selectors";
import type { ProjectId, RunView } from "../protocol";

export type RunControl = "pause" | "resume" | "stop";

interface Control {
  name: string;
  appliesTo(run: RunView): boolean;
  send(project: ProjectId): Promise<unknown>;
}

/** What can be done to a run that is going. */
export const RUN_CONTROLS: Record<RunControl, Control> = {
  pause: {
    name: t("ui-board-pause"),
    appliesTo: ({ state }) => state !== "paused",
    send: (project) => sendAndSync({ type: "pause", project }),
  },
  resume: {
    name: t("ui-board-resume"),
    appliesTo: ({ state }) => state === "paused",
    send: (project) => sendAndSync({ type: "run", project, options: DEFAULT_RUN }),
  },
  stop: { name: t("ui-common-stop"), appliesTo: () => true, send: (project) => sendAndSync({ type: "stop", project }) },
};
