import "./runs.css";

import { Button } from "@mantine/core";
import { History } from "lucide-react";
import type { ReactNode } from "react";
import { useReply } from "../executor/hooks";
import { awaitsReview, blocked, landedIn } from "../model/project";
import { STOP_REASONS, costText, dollars, span } from "../model/words";
import { useNow } from "../parts/clock";
import { Markdown } from "../parts/Markdown";
import { SandboxMark } from "../parts/Marks";
import { Empty, Loaded } from "../parts/Vacant";
import type { ProjectView, RunView } from "../protocol";
import { useGo } from "../shell/place";
import { Outcome, hasOwnNextStep } from "./Outcome";

const DAY_AND_TIME = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium", timeStyle: "short" });

function Figures({ project, run }: { project: ProjectView; run: RunView }): ReactNode {
  const now = useNow();
  const landed = landedIn(run, project);
  const ended = run.ended ?? (run.state === "idle" ? null : now);
  const figures = {
    Built: landed.length,
    Proven: landed.filter(({ proven }) => proven).length,
    Blocked: blocked(project).length,
    Time: ended === null ? "unknown" : span(ended - run.started),
    [`Cost, of ${dollars(run.limits.budget)}`]: costText(run.cost),
  };
  return (
    <dl className="panel figures" data-testid="run-figures">
      {Object.entries(figures).map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Runs({ project }: { project: ProjectView }): ReactNode {
  const go = useGo();
  const { id, run } = project.summary;
  const revision = `${run?.number} ${run?.state} ${project.features.map(({ status, accepted }) => `${status} ${accepted}`).join()}`;
  const report = useReply(run && { type: "report", project: id, whole: false }, "text", revision);
  if (!run) {
    const toBoard = (
      <Button variant="amber" onClick={() => go({ screen: "board" })}>
        Go to the board
      </Button>
    );
    return (
      <Empty icon={History} title="No run yet" actions={toBoard}>
        After a run, this is where you read what was built, what is proven and what it cost.
      </Empty>
    );
  }
  return (
    <>
      <header className="bar">
        <h1>Run {run.number}</h1>
        <p className="grow clip muted">
          {run.stop_reason ? STOP_REASONS[run.stop_reason] : "Under way"} · started {DAY_AND_TIME.format(run.started)}
        </p>
        <SandboxMark sandboxed={run.limits.sandboxed} />
        {project.features.some(awaitsReview) && (
          <Button ml={6} variant="amber" onClick={() => go({ screen: "review" })}>
            Review the work
          </Button>
        )}
      </header>
      <div className="scroll">
        <div className="page stack">
          {(run.trouble || hasOwnNextStep(project)) && <Outcome project={project} />}
          <Figures project={project} run={run} />
          <Loaded query={report}>
            {(text) => (
              <article className="panel report" data-testid="report">
                <Markdown text={text} />
              </article>
            )}
          </Loaded>
        </div>
      </div>
    </>
  );
}
