import { Button } from "@mantine/core";
import { memo } from "react";
import type { ReactNode } from "react";
import { useNavigate } from "../app/route";
import { DiffStat, FeatureName, Verdict } from "../components/Marks";
import { withCode } from "../components/sentence";
import { useNow } from "../hooks/useNow";
import { t } from "../i18n/catalogue";
import { costText, durationText, featureTags, joinDots, requirementsText } from "../i18n/format";
import { STAGES } from "../project/labels";
import { stagesOf } from "../project/selectors";
import type { FeatureId, FeatureView, ProjectId, Question } from "../protocol";
import { AnswerQuestion, ReleaseDependants, Retry } from "./Unblock";

interface BodyProps {
  project: ProjectId;
  feature: FeatureView;
  /** Whether a run is going. */
  live: boolean;
  /** The question that has parked it. */
  question: Question | undefined;
}

function Elapsed({ since }: { since: number }): ReactNode {
  return ` · ${durationText(useNow() - since)}`;
}

/** How far a feature has come. `live` is whether a job is working on it. */
function Progress({ feature, live }: Pick<BodyProps, "feature" | "live">): ReactNode {
  const { brief, stage, attempt, started, cost, waits_for: waits } = feature;
  const stages = stagesOf(brief.kind);
  const at = stage ? stages.indexOf(stage) : -1;
  const doing = stage ? STAGES[stage].doing : t("ui-board-starting");
  return (
    <>
      <div className="steps" aria-hidden>
        {stages.map((each, index) => (
          <span
            key={each}
            title={STAGES[each].name}
            data-done={index < at || undefined}
            data-current={(live && index === at) || undefined}
          />
        ))}
      </div>
      <p className="muted">
        {live || !stage ? <span className="blue">{doing}</span> : t("ui-board-begun", { stage: STAGES[stage].name })}
        {live && started !== null && <Elapsed since={started} />}
        {" · "}
        {joinDots(
          attempt > 1 && t("ui-common-attempt-number", { n: attempt }),
          costText(cost),
          waits.length > 0 && t("ui-board-after-features", { features: featureTags(waits) }),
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
          <span className="amber">{t("ui-board-asks")}</span> {withCode(question.why)}
        </p>
        <div className="row">
          <Button size="xs" onClick={() => navigate({ screen: "inbox" })} data-testid="go-answer">
            {t("ui-board-answer")}
          </Button>
        </div>
      </>
    );
  }
  if (feature.in_hand) return <p className="amber">{t("ui-board-in-your-hands")}</p>;
  if (feature.inquiry) {
    return (
      <>
        <p className="muted reason">
          <span className="amber">{t("ui-board-asks")}</span> {feature.inquiry.question}
        </p>
        <AnswerQuestion project={id} feature={feature} />
      </>
    );
  }
  if (feature.status === "blocked") {
    return (
      <>
        <p className="muted reason">
          <span className="red">{t("ui-board-blocked-prefix")}</span> {withCode(feature.reason ?? "")}
        </p>
        <div className="row">
          <Retry project={id} feature={feature} />
        </div>
      </>
    );
  }
  if (feature.status === "in_progress") return <Progress feature={feature} live={live} />;
  if (feature.status === "pending" && feature.stage) return <Progress feature={feature} live={false} />;
  if (feature.status === "pending") {
    const { waits_for: waits, brief } = feature;
    return (
      <p className="muted">
        {joinDots(
          waits.length > 0 ? t("ui-board-after-features", { features: featureTags(waits) }) : t("ui-board-ready"),
          requirementsText(brief.requirements),
          brief.milestone && t("ui-common-milestone"),
        )}
      </p>
    );
  }
  if (feature.commit === null) return <p className="muted">{t("ui-board-done-before-import")}</p>;
  return (
    <>
      <p className="details-row muted">
        <Verdict feature={feature} />
        {feature.tests !== null && <span>{t("ui-board-test-count", { n: feature.tests })}</span>}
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
