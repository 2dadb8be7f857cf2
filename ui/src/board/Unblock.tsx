/** The two ways in which the user lets held work go on. */
import { Button } from "@mantine/core";
import { useState } from "react";
import type { ReactNode } from "react";
import { useTask } from "../executor/hooks";
import { change } from "../executor/link";
import { tag } from "../model/words";
import { NoteDialog } from "../parts/NoteDialog";
import { FailureNotice } from "../parts/Notice";
import type { FeatureView, ProjectId } from "../protocol";

interface UnblockProps {
  project: ProjectId;
  feature: FeatureView;
}

export function Retry({ project, feature: { brief, reason } }: UnblockProps): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button size="xs" onClick={() => setOpen(true)} data-testid="retry">
        Retry…
      </Button>
      {open && (
        <NoteDialog
          noteKey={`retry ${project} ${brief.id}`}
          title={`Retry ${tag(brief.id)} ${brief.name}`}
          label="A note for its next agent (optional)"
          action="Retry"
          send={(note) => change({ type: "retry", project, feature: brief.id, note }, "done")}
          onClose={() => setOpen(false)}
        >
          <p className="prose">{reason}</p>
          <p className="muted">
            It gets fresh attempts in the run that is going, or else in the next one that you start.
          </p>
        </NoteDialog>
      )}
    </>
  );
}

export function Release({ project, feature }: UnblockProps): ReactNode {
  const task = useTask();
  const release = (): void =>
    task.run("release", () => change({ type: "release", project, feature: feature.brief.id }, "done"));
  return (
    <>
      <Button size="xs" loading={task.busy !== null} onClick={release} data-testid="release">
        Let dependants go on
      </Button>
      <FailureNotice failure={task.failure} />
    </>
  );
}
