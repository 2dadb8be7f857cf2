import { Button } from "@mantine/core";
import { Moon, Pause, Play, Square } from "lucide-react";
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { FixAgent, AgentsButton } from "../agent/FixAgent";
import { useRequest } from "../executor/hooks";
import { sentence } from "../executor/sentence";
import { useSettings } from "../executor/settings";
import { plural, t } from "../language";
import { activeRun, awaitsReview, hasWorkLeft, runnable } from "../model/project";
import { rerun } from "../model/rerun";
import { RUN_STATES, dollars, moment, span, featureTags } from "../model/format";
import { useNow } from "../hooks/useNow";
import { SandboxChip } from "../components/Marks";
import { FailureNotice, Notice } from "../components/Notice";
import { lazyComponent } from "../components/lazyComponent";
import { RunOutcome, hasOwnNextStep } from "../components/RunOutcome";
import type { LoopView, ProjectView, RunLimits, Schedule, Wait } from "../protocol";
import { useNavigate } from "../app/route";
import { useTonightOpen } from "../tonight/useTonightOpen";
import { Meters } from "./Meters";
import { RUN_CONTROLS } from "./runControls";
import type { RunControl } from "./runControls";

const Tonight = lazyComponent(async () => (await import("../tonight/Tonight")).Tonight);

function Waiting({ wait }: { wait: Wait }): ReactNode {
  const left = Math.max(0, Math.ceil((wait.until - useNow()) / 1000));
  const countdown = left < 3600 ? `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}` : span(left * 1000);
  const time = moment(wait.until);
  return (
    <Notice
      tone="blue"
      title={wait.reason === "The run starts later" ? t("Starts at {{time}}", { time }) : t("Goes on at {{time}}", { time })}
      testId="wait"
      actions={<code role="timer">{countdown}</code>}
    >
      {sentence(wait.reason)}
    </Notice>
  );
}

function Nightly({ schedule: { start, limits }, cancel }: { schedule: Schedule; cancel: ReactNode }): ReactNode {
  return (
    <Notice tone="blue" title={t("Runs again at {{time}}", { time: moment(start) })} testId="schedule" actions={cancel}>
      {t("Every night until the plan is done, for up to {{amount}} a night.", { amount: dollars(limits.budget) })}
    </Notice>
  );
}

function LimitChips({ limits, looping, nightly }: { limits: RunLimits; looping?: LoopView | null; nightly: boolean }) {
  const loop = limits.scope.type === "loop" && looping;
  const only = limits.scope.type === "only" && limits.scope.features;
  const chips = [
    only && (only.length > 3 ? t("Only {{n}} features", { n: only.length }) : t("Only {{ids}}", { ids: featureTags(only) })),
    limits.mode === "supervised" && t("Supervised"),
    limits.guided && t("Stops after one feature"),
    limits.jobs > 1 && t("{{n}} at a time", { n: limits.jobs }),
    nightly && t("Every night"),
    loop && t("Iteration {{n}} of {{most}}", { n: loop.iterations, most: loop.brief.max_iterations }),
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
  const request = useRequest<RunControl | "start">();
  const [tonightOpen, setTonightOpen] = useTonightOpen(project);
  const run = activeRun(view);
  const toReview = view.features.filter(awaitsReview).length;
  const forUser = last?.stop_reason === "guided" || last?.stop_reason === "blocked";
  const reviewFirst = toReview > 0 && (forUser || runnable(view).length === 0);
  const idleTitle = !hasWorkLeft(view) ? t("Finished") : last ? RUN_STATES.idle : t("Ready to run");
  const hasMainAction = !hasOwnNextStep(view);
  const sandboxed = run ? run.limits.sandboxed : sandbox && !sandbox.unavailable;

  const startDemo = (): void => request.run("start", () => rerun(view, { type: "build", only: [] }));
  // The demo has nothing to ask, unless it has to go without a sandbox.
  const start = (): void => (demo && (!sandbox?.unavailable || sandbox.waived) ? startDemo() : setTonightOpen(true));
  const sendControl = (how: RunControl): void => request.run(how, () => RUN_CONTROLS[how].send(project));
  const control = (how: RunControl, Icon: LucideIcon): ReactNode =>
    run &&
    RUN_CONTROLS[how].appliesTo(run) && (
      <Button
        variant={how === "resume" ? "amber" : "default"}
        leftSection={<Icon size={13} />}
        loading={request.busy === how}
        onClick={() => sendControl(how)}
        data-testid={how}
      >
        {RUN_CONTROLS[how].name}
      </Button>
    );
  const cancel = (
    <Button size="xs" loading={request.busy === "stop"} onClick={() => sendControl("stop")} data-testid="unschedule">
      {t("Cancel the schedule")}
    </Button>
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
        {!demo && <AgentsButton variant="subtle">{t("Agents")}</AgentsButton>}
        {!plan?.only_errands && (
          <Button variant="subtle" onClick={onEdit} data-testid="edit-plan">
            {t("Edit plan")}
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
            {plural(toReview, "Review 1 feature", "Review {{n}} features")}
          </Button>
        )}
        {!run && hasWorkLeft(view) && (
          <Button
            variant={hasMainAction && !reviewFirst ? "amber" : "default"}
            leftSection={<Moon size={14} />}
            loading={request.busy === "start"}
            onClick={start}
            data-testid="start-run"
          >
            {demo ? t("Start the run") : t("Start a run…")}
          </Button>
        )}
      </header>
      <Meters project={view}>{children}</Meters>
      <div className="notices">
        <FailureNotice failure={request.failure} actions={<FixAgent failure={request.failure} />} />
        {run?.wait && <Waiting wait={run.wait} />}
        <RunOutcome project={view} primary />
        {!run && schedule && <Nightly schedule={schedule} cancel={cancel} />}
      </div>
      {tonightOpen && <Tonight project={view} onClose={() => setTonightOpen(false)} />}
    </>
  );
}
