import { Button } from "@mantine/core";
import { Moon, Pause, Play, Square } from "lucide-react";
import { useState } from "react";
import type { ReactNode } from "react";
import { FixAgent } from "../agent/FixAgent";
import { useTask } from "../executor/hooks";
import { change } from "../executor/link";
import { useSettings } from "../executor/settings";
import { DEFAULT_RUN, activeRun, awaitsReview, hasWorkLeft } from "../model/project";
import { clock, costText, dollars, span } from "../model/words";
import { useNow } from "../parts/clock";
import { SandboxMark } from "../parts/Marks";
import { FailureNotice, Notice } from "../parts/Notice";
import type { ProjectView, RunState, RunView, Wait } from "../protocol";
import { Outcome, hasOwnNextStep } from "../runs/Outcome";
import { useGo } from "../shell/place";
import { Tonight } from "../tonight/Tonight";

const STATES: Record<RunState, string> = {
  idle: "Not running",
  running: "Running",
  waiting: "Waiting",
  paused: "Paused",
};

function Meter({ share, colour, children }: { share: number; colour: string; children: ReactNode }): ReactNode {
  return (
    <div className="meter">
      <p className="clip">{children}</p>
      <div className={colour} aria-hidden>
        <span style={{ width: `${Math.min(1, Math.max(0, share || 0)) * 100}%` }} />
      </div>
    </div>
  );
}

function Limits({ run: { cost, limits, started } }: { run: RunView }): ReactNode {
  const now = useNow();
  return (
    <>
      <Meter share={cost.usd / limits.budget} colour="blue">
        <strong>{costText(cost)}</strong> of {dollars(limits.budget)}
      </Meter>
      <Meter share={(now - started) / (limits.deadline - started)} colour="blue">
        <strong>Stops by {clock(limits.deadline)}</strong> · {span(limits.deadline - now)} left
      </Meter>
    </>
  );
}

function Waiting({ wait }: { wait: Wait }): ReactNode {
  const left = Math.max(0, Math.ceil((wait.until - useNow()) / 1000));
  const countdown = left < 3600 ? `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}` : span(left * 1000);
  return (
    <Notice
      tone="blue"
      title={`Goes on at ${clock(wait.until)}`}
      testId="wait"
      actions={<code role="timer">{countdown}</code>}
    >
      {wait.reason}
    </Notice>
  );
}

export function RunHeader({ project: view, onEdit }: { project: ProjectView; onEdit(): void }): ReactNode {
  const go = useGo();
  const { id: project, demo, run: last } = view.summary;
  const sandbox = useSettings().value?.sandbox;
  const task = useTask<"run" | "pause" | "stop">();
  const [sheet, setSheet] = useState(false);
  const run = activeRun(view);
  const built = view.features.filter(({ status }) => status === "completed").length;
  const toReview = view.features.filter(awaitsReview).length;
  const runnable = view.features.some(({ status }) => status === "pending" || status === "in_progress");
  const lookFirst = toReview > 0 && (!runnable || last?.stop_reason === "guided" || last?.stop_reason === "blocked");
  const leads = !hasOwnNextStep(view);
  const sandboxed = run ? run.limits.sandboxed : sandbox && !sandbox.unavailable;

  const send = (unattended: boolean): void =>
    task.run("run", () => change({ type: "run", project, options: { ...DEFAULT_RUN, unattended } }, "project"));
  // The demo has nothing to ask, unless it has to go without a sandbox.
  const start = (): void => (demo && (!sandbox?.unavailable || sandbox.waived) ? send(true) : setSheet(true));

  return (
    <>
      <header className="bar run-bar">
        {run?.state === "running" && <span className="pulse" />}
        <h1 data-testid="run-state" data-state={last?.state ?? "idle"}>
          {run || last ? STATES[run?.state ?? "idle"] : "Ready to run"}
        </h1>
        <span className="row grow" style={{ marginLeft: 6 }}>
          {sandboxed !== undefined && <SandboxMark sandboxed={sandboxed} />}
          {run?.limits.mode === "supervised" && <span className="chip muted">Supervised</span>}
          {run?.limits.guided && <span className="chip muted">Stops after one feature</span>}
        </span>
        <Button variant="subtle" onClick={onEdit} data-testid="edit-plan">
          Edit plan
        </Button>
        {run && run.state !== "paused" && (
          <Button
            leftSection={<Pause size={14} />}
            loading={task.busy === "pause"}
            onClick={() => task.run("pause", () => change({ type: "pause", project }, "done"))}
            data-testid="pause"
          >
            Pause
          </Button>
        )}
        {run?.state === "paused" && (
          <Button
            variant="amber"
            leftSection={<Play size={14} />}
            loading={task.busy === "run"}
            onClick={() => send(false)}
            data-testid="resume"
          >
            Resume
          </Button>
        )}
        {run && (
          <Button
            leftSection={<Square size={12} />}
            loading={task.busy === "stop"}
            onClick={() => task.run("stop", () => change({ type: "stop", project }, "done"))}
            data-testid="stop"
          >
            Stop
          </Button>
        )}
        {!run && toReview > 0 && (
          <Button
            variant={leads && lookFirst ? "amber" : "default"}
            onClick={() => go({ screen: "review" })}
            data-testid="go-review"
          >
            Review {toReview}
          </Button>
        )}
        {!run && hasWorkLeft(view) && (
          <Button
            variant={leads && !lookFirst ? "amber" : "default"}
            leftSection={<Moon size={14} />}
            loading={task.busy === "run"}
            onClick={start}
            data-testid="start-run"
          >
            {demo ? "Start run" : "Start a run…"}
          </Button>
        )}
      </header>
      <div className="meters">
        <Meter share={built / view.features.length} colour="green">
          <strong data-testid="progress">
            {built} of {view.features.length}
          </strong>{" "}
          built
        </Meter>
        {run && <Limits run={run} />}
      </div>
      <div className="notices">
        <FailureNotice failure={task.failure} actions={<FixAgent failure={task.failure} />} />
        {run?.wait && <Waiting wait={run.wait} />}
        <Outcome project={view} leading />
      </div>
      {sheet && <Tonight project={view} onClose={() => setSheet(false)} />}
    </>
  );
}
