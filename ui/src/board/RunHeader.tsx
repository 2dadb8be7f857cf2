import { Button } from "@mantine/core";
import { Moon, Pause, Play, Square } from "lucide-react";
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { AgentsButton, FixAgent } from "../agent/FixAgent";
import { useNavigate } from "../app/route";
import { ActionButton } from "../components/ExplainedButton";
import { lazyComponent } from "../components/lazyComponent";
import { SandboxChip } from "../components/Marks";
import { FailureNotice, Notice } from "../components/Notice";
import { RemedyButton } from "../components/RemedyButton";
import { RunOutcome, hasOwnNextStep } from "../components/RunOutcome";
import { sentence } from "../components/sentence";
import { sendAndSync } from "../executor/client";
import { useSettings } from "../executor/settings";
import { useRequest } from "../executor/useRequest";
import { useNow } from "../hooks/useNow";
import { t } from "../i18n/catalogue";
import { isMessage } from "../i18n/codes";
import { dollars, durationText, featureTags, timeText } from "../i18n/format";
import { FailingJourneys, ProductInUse } from "../journeys/JourneyStatus";
import { RUN_STATES } from "../project/labels";
import { activeRun, awaitsReview, hasWorkLeft } from "../project/selectors";
import type { LoopView, ProjectView, RunLimits, Schedule, Wait } from "../protocol";
import { useTonightOpen } from "../tonight/useTonightOpen";
import { Meters } from "./Meters";
import { RUN_CONTROLS } from "./runControls";
import type { RunControl } from "./runControls";

const Tonight = lazyComponent(async () => (await import("../tonight/Tonight")).Tonight);

function Waiting({ wait, onEnd }: { wait: Wait; onEnd: (() => void) | null }): ReactNode {
  const left = Math.max(0, Math.ceil((wait.until - useNow()) / 1000));
  const countdown =
    left < 3600 ? `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}` : durationText(left * 1000);
  const time = timeText(wait.until);
  const startsLater = isMessage(wait.reason, "startsLater");
  // Such a wait is extended until the problem clears, so its end says nothing.
  if (isMessage(wait.reason, "machineProblem"))
    return (
      <Notice tone="amber" title={t("ui-board-retrying")} testId="wait">
        {sentence(wait.reason)}
      </Notice>
    );
  return (
    <Notice
      tone="blue"
      title={startsLater ? t("ui-board-starts-at", { time }) : t("ui-board-goes-on-at", { time })}
      testId="wait"
      actions={
        <>
          <code role="timer">{countdown}</code>
          {onEnd && (
            <ActionButton size="xs" onClick={onEnd} data-testid="end-wait">
              {startsLater ? t("ui-board-start-now") : t("ui-board-try-now")}
            </ActionButton>
          )}
        </>
      }
    >
      {sentence(wait.reason)}
    </Notice>
  );
}

function Nightly({ schedule: { start, limits }, cancel }: { schedule: Schedule; cancel: ReactNode }): ReactNode {
  return (
    <Notice
      tone="blue"
      title={t("ui-board-runs-again-at", { time: timeText(start) })}
      testId="schedule"
      actions={cancel}
    >
      {t("ui-board-nightly-help", { amount: dollars(limits.budget) })}
    </Notice>
  );
}

function LimitChips({ limits, looping, nightly }: { limits: RunLimits; looping?: LoopView | null; nightly: boolean }) {
  const loop = limits.scope.type === "loop" && looping;
  const only = limits.scope.type === "only" && limits.scope.features;
  const chips = [
    only && only.length === 0 && t("ui-board-only-journeys"),
    only &&
      only.length > 0 &&
      (only.length > 3
        ? t("ui-board-only-count", { n: only.length })
        : t("ui-board-only-features", { ids: featureTags(only) })),
    limits.mode === "supervised" && t("ui-board-supervised"),
    limits.guided && t("ui-board-stops-after-one-feature"),
    limits.jobs > 1 && !limits.automatic_jobs && t("ui-board-job-count", { n: limits.jobs }),
    nightly && t("ui-board-every-night"),
    loop && t("ui-board-iteration-of", { n: loop.iterations, most: loop.brief.max_iterations }),
  ];
  return chips.filter(Boolean).map((chip) => (
    <span key={String(chip)} className="chip muted" data-testid="limit-chip">
      {chip}
    </span>
  ));
}

interface RunHeaderProps {
  project: ProjectView;
  onEdit(): void;
  /** Goes beside the meters. */
  children: ReactNode;
}

export function RunHeader({ project: view, onEdit, children }: RunHeaderProps): ReactNode {
  const navigate = useNavigate();
  const { id: project, demo, run: last, plan, schedule } = view.summary;
  const sandbox = useSettings().value?.sandbox;
  const request = useRequest<RunControl | "start" | "end wait">();
  const [tonightOpen, setTonightOpen] = useTonightOpen(project);
  const run = activeRun(view);
  const toReview = view.features.filter(awaitsReview).length;
  const forUser = last?.outcome === "guided" || last?.outcome === "blocked";
  const canBuild = view.features.some(({ status }) => status === "pending" || status === "in_progress");
  const reviewFirst = toReview > 0 && (forUser || !canBuild);
  const idleTitle = !hasWorkLeft(view) ? t("ui-common-finished") : last ? RUN_STATES.idle : t("ui-common-ready-to-run");
  const hasMainAction = !hasOwnNextStep(view);
  const sandboxed = run ? run.limits.sandboxed : sandbox && !sandbox.unavailable;

  const startDemo = (): void =>
    request.run("start", () => sendAndSync({ type: "rerun", project, purpose: { type: "build", only: [] } }));
  // The demo has nothing to ask, unless it has to go without a sandbox.
  const start = (): void => (demo && (!sandbox?.unavailable || sandbox.waived) ? startDemo() : setTonightOpen(true));
  const endWait = (): void => request.run("end wait", () => sendAndSync({ type: "end_wait", project }));
  const sendControl = (how: RunControl): void => request.run(how, () => RUN_CONTROLS[how].send(project));
  const control = (how: RunControl, Icon: LucideIcon): ReactNode =>
    run &&
    RUN_CONTROLS[how].appliesTo(run) && (
      <ActionButton
        variant={how === "resume" ? "amber" : "default"}
        leftSection={<Icon size={13} />}
        loading={request.busy === how}
        onClick={() => sendControl(how)}
        data-testid={how}
      >
        {RUN_CONTROLS[how].name}
      </ActionButton>
    );
  const cancel = (
    <ActionButton
      size="xs"
      loading={request.busy === "stop"}
      onClick={() => sendControl("stop")}
      data-testid="unschedule"
    >
      {t("ui-board-cancel-the-schedule")}
    </ActionButton>
  );

  return (
    <>
      <header className="bar run-bar">
        {run?.state === "running" && <span className="pulse" />}
        <h1 data-testid="run-state" data-state={last?.state ?? "idle"}>
          {run ? RUN_STATES[run.state] : idleTitle}
        </h1>
        <span className="row wrap grow limit-chips">
          {sandboxed !== undefined && <SandboxChip sandboxed={sandboxed} />}
          {run && <LimitChips limits={run.limits} looping={plan?.looping} nightly={schedule !== null} />}
        </span>
        {!demo && <AgentsButton variant="subtle">{t("ui-board-agents")}</AgentsButton>}
        {!plan?.only_errands && (
          <Button variant="subtle" onClick={onEdit} data-testid="edit-plan">
            {t("ui-board-edit-plan")}
          </Button>
        )}
        {control("pause", Pause)}
        {control("resume", Play)}
        {control("stop", Square)}
        {!run && toReview > 0 && (
          <Button
            variant={hasMainAction && reviewFirst ? "amber" : "default"}
            onClick={() => navigate({ screen: "review" })}
            data-testid="go-review"
          >
            {t("ui-board-review-features", { n: toReview })}
          </Button>
        )}
        {!run && hasWorkLeft(view) && (
          <ActionButton
            variant={hasMainAction && !reviewFirst ? "amber" : "default"}
            leftSection={<Moon size={14} />}
            loading={request.busy === "start"}
            onClick={start}
            data-testid="start-run"
          >
            {demo ? t("ui-board-start-the-run") : t("ui-common-start-a-run")}
          </ActionButton>
        )}
      </header>
      <Meters project={view}>{children}</Meters>
      <div className="notices">
        <FailureNotice
          failure={request.failure}
          actions={<FixAgent failure={request.failure} />}
          onRetry={request.retry}
        />
        {run?.state === "waiting" && run.wait && <Waiting wait={run.wait} onEnd={run.wait.can_end ? endWait : null} />}
        <ProductInUse qa={plan?.qa} />
        {run?.notes.map(({ is_warning, text, hint }, at) => (
          <Notice
            key={at}
            tone={is_warning ? "amber" : "green"}
            title={sentence(text)}
            actions={<RemedyButton message={hint ?? null} />}
            testId="run-note"
          >
            {hint && sentence(hint)}
          </Notice>
        ))}
        <RunOutcome project={view} primary />
        {!run && <FailingJourneys qa={plan?.qa} />}
        {!run && schedule && <Nightly schedule={schedule} cancel={cancel} />}
      </div>
      {tonightOpen && <Tonight project={view} onClose={() => setTonightOpen(false)} />}
    </>
  );
}
