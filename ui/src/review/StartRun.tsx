import { Button } from "@mantine/core";
import type { ReactNode } from "react";
import type { Task } from "../executor/hooks";
import { change } from "../executor/link";
import { DEFAULT_RUN, activeRun } from "../model/project";
import type { ProjectView } from "../protocol";
import { useGo } from "../shell/place";

interface StartRunProps {
  project: ProjectView;
  /** Caps the run, so that reworking a few features does not build the rest of the plan. */
  features: number;
  task: Task;
  children: string;
}

export function StartRun({ project, features, task, children }: StartRunProps): ReactNode {
  const go = useGo();
  if (activeRun(project)) return null;
  const start = async (): Promise<void> => {
    const options = { ...DEFAULT_RUN, max_features: features, unattended: true };
    await change({ type: "run", project: project.summary.id, options }, "project");
    go({ screen: "board" });
  };
  return (
    <Button size="xs" loading={task.busy !== null} onClick={() => task.run("run", start)} data-testid="rework">
      {children}
    </Button>
  );
}
