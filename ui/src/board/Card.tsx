import { Button } from "@mantine/core";
import { memo } from "react";
import type { ReactNode } from "react";
import { said } from "../executor/said";
import { plural, t } from "../language";
import { stagesOf } from "../model/project";
import { STAGES, costText, joinDots, span, featureTags } from "../model/format";
import { useNow } from "../hooks/useNow";
import { FeatureName, DiffStat, Verdict } from "../components/Marks";
import type { FeatureId, FeatureView, ProjectId, Question } from "../protocol";
import { useNavigate } from "../app/route";
import { AnswerQuestion, ReleaseDependants, Retry } from "./Unblock";

interface BodyProps {
  project: ProjectId;
  feature: FeatureView;
  /** Whether a run is going. */
  live: boolean;
  /** The question that has parked it. */
  question: Question | undefined;
}

function Working({ feature, live }: Pick<BodyProps, "feature" | "live">): ReactNode {
  const now = useNow();
  const { brief, stage, attempt, started, cost } = feature;
  const stages = stagesOf(brief.kind);
  const at = stage ? stages.indexOf(stage) : -1;
  const doing = stage ? STAGES[stage].doing : t("Starting");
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
        {live ? <span className="blue">{doing}</span> : t("Resting")}
        {" · "}
        {joinDots(
          attempt > 1 && t("attempt {{n}}", { n: attempt }),
          live && started !== null && span(now - started),
          costText(cost),
        )}
      </p>
    </>
  );
}

function Body({ project: id, feature, live, question }: BodyProps): ReactNode {
  const navigate = useNavigate();
  if (question) {
    return (
      <>
        <p className="muted reason">
          <span className="amber">{t("Asks:")}</span> {said(question.why)}
        </p>
        <div className="row">
          <Button size="xs" onClick={() => navigate({ screen: "inbox" })} data-testid="go-answer">
            {t("Answer")}
          </Button>
        </div>
      </>
    );
  }
  if (feature.in_hand) return <p className="amber">{t("In your hands")}</p>;
  if (feature.inquiry) {
    return (
      <>
        <p className="muted reason">
          <span className="amber">{t("Asks:")}</span> {feature.inquiry.question}
        </p>
        <AnswerQuestion project={id} feature={feature} />
      </>
    );
  }
  if (feature.status === "blocked") {
    return (
      <>
        <p className="muted reason">
          <span className="red">{t("Blocked:")}</span> {said(feature.reason ?? "")}
        </p>
        <div className="row">
          <Retry project={id} feature={feature} />
        </div>
      </>
    );
  }
  if (feature.status === "in_progress") return <Working feature={feature} live={live} />;
  if (feature.status === "pending") {
    const { waits_for: waits, brief } = feature;
    return (
      <p className="muted">
        {joinDots(
          waits.length > 0 ? t("After {{features}}", { features: featureTags(waits) }) : t("Ready"),
          brief.requirements.join(", "),
        )}
      </p>
    );
  }
  if (feature.commit === null) return <p className="muted">{t("Done before this plan was imported")}</p>;
  return (
    <>
      <p className="details-row muted">
        <Verdict feature={feature} />
        {feature.tests !== null && <span>{plural(feature.tests, "1 test", "{{n}} tests")}</span>}
        {feature.size && <DiffStat size={feature.size} />}
      </p>
      {feature.holds_dependants && (
        <div className="row wrap">
          <ReleaseDependants project={id} feature={feature} />
        </div>
      )}
    </>
  );
}

interface CardProps extends BodyProps {
  selected: boolean;
  onSelect(feature: FeatureId): void;
}

export const Card = memo(function Card({ selected, onSelect, ...body }: CardProps): ReactNode {
  const { feature } = body;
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
      <button type="button" className="name" aria-pressed={selected} onClick={() => onSelect(feature.brief.id)}>
        <FeatureName brief={feature.brief} />
      </button>
      <Body {...body} />
    </li>
  );
});
