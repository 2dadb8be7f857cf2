import { useState } from "react";
import type { ReactNode } from "react";
import { FixAgent } from "../agent/FixAgent";
import { useKeyFailure } from "../agent/savedKeys";
import { useNavigate } from "../app/route";
import { startRun } from "../prices/startRun";
import { useRequest } from "../executor/useRequest";
import { t, translate } from "../i18n/catalogue";
import { GrantAccess, accessQuestions } from "../inbox/GrantAccess";
import { resumableRun, runSummary } from "../project/selectors";
import type { ProjectView, RerunPurpose, StopReason } from "../protocol";
import { OutputButton } from "../session/Output";
import { NewRunDialog } from "../tonight/NewRunDialog";
import { ActionButton } from "./ExplainedButton";
import { FailureDetails, FailureNotice, Notice } from "./Notice";
import type { Tone } from "./Notice";

const TONES: Partial<Record<StopReason, Tone>> = {
  done: "green",
  blocked: "amber",
  interrupted: "amber",
  agent_failing: "red",
  baseline: "red",
};

/** Whether the way in which the last run stopped brings its own button. */
export function hasOwnNextStep({ summary: { run } }: ProjectView): boolean {
  return run?.state === "idle" && (run.stop_reason === "interrupted" || run.stop_reason === "baseline");
}

/** Why the run stopped or cannot go on, with the next step. With `primary`, that is the screen's main action. */
export function RunOutcome({ project, primary = false }: { project: ProjectView; primary?: boolean }): ReactNode {
  const navigate = useNavigate();
  const request = useRequest();
  const [confirming, setConfirming] = useState(false);
  const { run } = project.summary;
  const [trouble] = useKeyFailure(`refused key ${project.summary.id} in run ${run?.number}`, run?.trouble ?? null);
  if (!run || (run.state !== "idle" && !run.trouble)) return null;

  const { session, outcome: reason } = run;
  const variant = primary ? "amber" : "default";
  const rerun = async (purpose: RerunPurpose): Promise<void> => {
    if (await startRun({ type: "rerun", project: project.summary.id, purpose })) navigate({ screen: "board" });
  };
  const start = (purpose: RerunPurpose): void => request.run("run", () => rerun(purpose));
  const carryOn = (): void => (resumableRun(run, Date.now()) ? start({ type: "resume" }) : setConfirming(true));
  const actions = (
    <>
      <FixAgent failure={request.failure ?? trouble} />
      {trouble && session !== null && (
        <OutputButton
          session={session}
          title={t("ui-common-output")}
          agent={trouble.code === "agent"}
          data-testid="failure-output"
        >
          {t("ui-common-see-the-output")}
        </OutputButton>
      )}
      {reason === "baseline" && accessQuestions(project.summary).length === 0 && (
        <ActionButton
          size="xs"
          variant={variant}
          loading={request.busy !== null}
          onClick={() => start({ type: "fix_checks" })}
          data-testid="fix-baseline"
        >
          {t("ui-common-fix-baseline")}
        </ActionButton>
      )}
      {reason === "interrupted" && (
        <ActionButton
          size="xs"
          variant={variant}
          loading={request.busy !== null}
          onClick={carryOn}
          data-testid="carry-on"
        >
          {t("ui-common-carry-on")}
        </ActionButton>
      )}
    </>
  );
  return (
    <>
      <Notice
        tone={(reason && TONES[reason]) ?? (trouble ? "red" : "blue")}
        title={run.state === "idle" ? translate(run.headline) : t("ui-common-the-run-needs-you")}
        actions={actions}
        testId="run-outcome"
      >
        {trouble ? <FailureDetails failure={trouble} /> : runSummary(run, project)}
      </Notice>
      {reason === "baseline" && <GrantAccess summary={project.summary} />}
      <FailureNotice failure={request.failure} onRetry={request.retry} />
      {confirming && (
        <NewRunDialog last={run} onConfirm={() => rerun({ type: "resume" })} onClose={() => setConfirming(false)} />
      )}
    </>
  );
}
