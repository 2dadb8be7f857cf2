import "./review.css";

import { Button } from "@mantine/core";
import { CheckCheck, GitCompareArrows, Undo2 } from "lucide-react";
import { useState } from "react";
import type { ReactNode } from "react";
import { activeRun, hasWorkLeft, runTally } from "../model/project";
import { STOP_REASONS, count, dotted } from "../model/words";
import { Dialog } from "../parts/Dialog";
import { FeatureName, Verdict } from "../parts/Marks";
import { FailureNotice, Notice } from "../parts/Notice";
import { Empty } from "../parts/Vacant";
import type { FeatureId, FeatureView, PlanView, ProjectView } from "../protocol";
import { Outcome, hasOwnNextStep } from "../runs/Outcome";
import { useGo } from "../shell/place";
import { Inspect } from "./Inspect";
import { reviewQueue } from "./order";
import { Queue } from "./Queue";
import { useDecisions } from "./useDecisions";
import type { Decisions } from "./useDecisions";

/** Accepting cannot be undone, so work that is not proven is named before it goes in with the rest. */
function AcceptAll({ queue, decisions }: { queue: FeatureView[]; decisions: Decisions }): ReactNode {
  const [asked, setAsked] = useState<FeatureView[] | null>(null);
  const { busy } = decisions.task;
  const accept = (features: FeatureView[]): void => {
    setAsked(null);
    decisions.accept(
      "accept all",
      features.map(({ brief, commit }) => ({ id: brief.id, commit })),
    );
  };
  return (
    <>
      <Button
        disabled={busy !== null && busy !== "accept all"}
        loading={busy === "accept all"}
        onClick={() => (queue.every(({ proven }) => proven) ? accept(queue) : setAsked(queue))}
        data-testid="accept-all"
      >
        Accept all{queue.length > 1 && ` ${queue.length}`}
      </Button>
      {asked && (
        <Dialog onClose={() => setAsked(null)} title="Some of this work is not proven">
          <div className="stack">
            <ul className="stack tight">
              {asked
                .filter(({ proven }) => !proven)
                .map((feature) => (
                  <li key={feature.brief.id} className="row">
                    <span className="grow">
                      <FeatureName brief={feature.brief} />
                    </span>
                    <span className="facts">
                      <Verdict feature={feature} />
                    </span>
                  </li>
                ))}
            </ul>
            <div className="row end">
              <Button onClick={() => setAsked(null)}>Cancel</Button>
              <Button variant="amber" onClick={() => accept(asked)} data-testid="accept-all-confirm">
                Accept {count(asked.length, "feature")}
              </Button>
            </div>
          </div>
        </Dialog>
      )}
    </>
  );
}

function NothingToReview({
  project,
  base,
  accepted,
}: {
  project: ProjectView;
  base: string;
  accepted: number;
}): ReactNode {
  const go = useGo();
  const finished = project.features.length > 0 && !hasWorkLeft(project);
  const next = (
    <Button variant="amber" onClick={() => go({ screen: finished ? "start" : "board" })}>
      {finished ? "Start another plan" : "Go to the board"}
    </Button>
  );
  if (accepted === 0) {
    return (
      <Empty icon={GitCompareArrows} title="Nothing to review yet" actions={next}>
        Each finished feature appears here with its diff and its evidence.
      </Empty>
    );
  }
  return (
    <Empty icon={CheckCheck} title="All reviewed" actions={next}>
      {count(accepted, "feature")} on <code>{base}</code>.
    </Empty>
  );
}

export function Review({
  project,
  plan,
  feature: first,
}: {
  project: ProjectView;
  plan: PlanView;
  feature: FeatureId | undefined;
}): ReactNode {
  const go = useGo();
  const { id, run, can_undo: canUndo } = project.summary;
  const [chosen, setChosen] = useState(first);
  const decisions = useDecisions(id, plan.base, () => setChosen(undefined));
  const { busy, failure } = decisions.task;
  const queue = reviewQueue(project.features);
  const accepted = project.features.filter((feature) => feature.accepted && feature.commit !== null);
  const shown = [...queue, ...accepted].find(({ brief }) => brief.id === chosen) ?? queue[0];
  // A riskier feature that lands meanwhile must not take the place of the one being read.
  if (shown && shown.brief.id !== chosen) setChosen(shown.brief.id);
  const state = activeRun(project) ? "The run goes on" : run?.stop_reason && STOP_REASONS[run.stop_reason];
  const summary = run && dotted(state, runTally(run, project));

  return (
    <>
      <header className="bar">
        <h1>Review</h1>
        <p className="grow clip muted" title={summary ?? undefined} data-testid="run-summary">
          {summary}
        </p>
        {canUndo && (
          <Button
            leftSection={<Undo2 size={14} />}
            disabled={busy !== null && busy !== "undo"}
            loading={busy === "undo"}
            onClick={decisions.undo}
            data-testid="undo"
          >
            Undo
          </Button>
        )}
        {run && (
          <Button variant="subtle" onClick={() => go({ screen: "runs" })}>
            Report
          </Button>
        )}
        {queue.length > 0 && <AcceptAll queue={queue} decisions={decisions} />}
      </header>
      <div className="notices review-notices">
        {(hasOwnNextStep(project) || run?.trouble) && <Outcome project={project} />}
        {busy?.startsWith("accept") && (
          <Notice tone="blue" title={`Checking the combined result before ${plan.base} changes…`} testId="accepting" />
        )}
        <FailureNotice failure={failure} />
        {decisions.done && <Notice tone="green" title={decisions.done} testId="decided" />}
      </div>
      <div className="review">
        {queue.length + accepted.length > 0 && (
          <Queue queue={queue} accepted={accepted} selected={shown?.brief.id} onSelect={setChosen} />
        )}
        {shown ? (
          <Inspect key={shown.brief.id} project={project} feature={shown} base={plan.base} decisions={decisions} />
        ) : (
          <NothingToReview project={project} base={plan.base} accepted={accepted.length} />
        )}
      </div>
    </>
  );
}
