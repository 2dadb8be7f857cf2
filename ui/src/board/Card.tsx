import { Button } from "@mantine/core";
import type { ReactNode } from "react";
import { activeRun, stagesOf } from "../model/project";
import { STAGES, costText, count, dotted, span, tags } from "../model/words";
import { useNow } from "../parts/clock";
import { FeatureName, SizeMark, Verdict } from "../parts/Marks";
import type { FeatureView, ProjectView } from "../protocol";
import { useGo } from "../shell/place";
import { parkedBy } from "./columns";
import { Release, Retry } from "./Unblock";

interface BodyProps {
  project: ProjectView;
  feature: FeatureView;
}

function Working({ project, feature: { brief, stage, attempt, started, cost } }: BodyProps): ReactNode {
  const now = useNow();
  const run = activeRun(project);
  const live = run?.state === "running";
  const stages = stagesOf(brief.kind);
  const at = stage ? stages.indexOf(stage) : -1;
  const doing = stage ? STAGES[stage].doing : "Starting";
  return (
    <>
      <div className="steps" aria-hidden>
        {stages.map((each, index) => (
          <span
            key={each}
            title={STAGES[each].name}
            data-done={index < at || undefined}
            data-current={index === at || undefined}
          />
        ))}
      </div>
      <p className="muted">
        {live ? <span className="blue">{doing}</span> : `Resting at ${stage ?? "the start"}`}
        {" · "}
        {dotted(
          attempt > 1 && `attempt ${attempt}${run ? ` of ${run.limits.attempts}` : ""}`,
          live && started !== null && span(now - started),
          costText(cost),
        )}
      </p>
    </>
  );
}

function Body({ project, feature }: BodyProps): ReactNode {
  const go = useGo();
  const { id } = project.summary;
  const question = parkedBy(project, feature);
  if (question) {
    return (
      <>
        <p className="muted reason">
          <span className="amber">Asks:</span> {question.why}
        </p>
        <div className="row">
          <Button size="xs" onClick={() => go({ screen: "inbox" })} data-testid="go-answer">
            Answer
          </Button>
        </div>
      </>
    );
  }
  if (feature.status === "blocked") {
    return (
      <>
        <p className="muted reason">
          <span className="red">Blocked:</span> {feature.reason}
        </p>
        <div className="row">
          <Retry project={id} feature={feature} />
        </div>
      </>
    );
  }
  if (feature.status === "in_progress") return <Working project={project} feature={feature} />;
  if (feature.status === "pending") {
    const { waits_for: waits, brief } = feature;
    return (
      <p className="muted">
        {dotted(waits.length > 0 ? `After ${tags(waits)}` : "Ready", brief.requirements.join(", "))}
      </p>
    );
  }
  if (feature.commit === null) return <p className="muted">Done before this plan was imported</p>;
  return (
    <>
      <p className="facts muted">
        <Verdict feature={feature} />
        {feature.tests !== null && <span>{count(feature.tests, "test")}</span>}
        {feature.size && <SizeMark size={feature.size} />}
      </p>
      {feature.holds_dependants && (
        <div className="row wrap">
          <Release project={id} feature={feature} />
        </div>
      )}
    </>
  );
}

export function Card({
  project,
  feature,
  selected,
  onSelect,
}: BodyProps & { selected: boolean; onSelect(): void }): ReactNode {
  return (
    <li
      className="card"
      data-selected={selected || undefined}
      data-testid={`card-${feature.brief.id}`}
      data-status={feature.status}
      data-stage={feature.stage}
      data-proven={feature.proven}
      data-accepted={feature.accepted}
    >
      <button type="button" className="name" aria-pressed={selected} onClick={onSelect}>
        <FeatureName brief={feature.brief} />
      </button>
      <Body project={project} feature={feature} />
    </li>
  );
}
