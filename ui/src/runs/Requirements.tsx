import { Button } from "@mantine/core";
import { ListChecks } from "lucide-react";
import { useState } from "react";
import type { ReactNode } from "react";
import { useNavigate } from "../app/route";
import { LongList } from "../components/LongList";
import { Markdown } from "../components/Markdown";
import { FeatureName, Mark } from "../components/Marks";
import type { MarkState } from "../components/Marks";
import { FailureNotice } from "../components/Notice";
import { Empty, Loaded } from "../components/Placeholders";
import { Section } from "../components/Section";
import { sentence } from "../components/sentence";
import { sendAndSync } from "../executor/client";
import { useReply } from "../executor/query";
import { useRequest } from "../executor/useRequest";
import { labelOf, t } from "../i18n/catalogue";
import { featureTags } from "../i18n/format";
import type { FeatureId, Fulfilment, ProjectView, RequirementResult, TargetResult } from "../protocol";
import { withCitationsInWords } from "../spec/citations";
import { OutputButton } from "../session/Output";

const STATES: Record<Fulfilment, [mark: MarkState, colour: string]> = {
  missing: ["failed", "red"],
  simulated: ["warning", "amber"],
  pending: ["to come", "muted"],
  unproven: ["none", "muted"],
  untested: ["warning", "amber"],
  unmapped: ["none", "muted"],
  met: ["passed", "green"],
};

const WITHOUT_GAP = new Set<Fulfilment>(["met", "unmapped", "pending"]);

function rank({ fulfilment }: RequirementResult): number {
  return Object.keys(STATES).indexOf(fulfilment);
}

function State({ of, word }: { of: Fulfilment; word?: string }): ReactNode {
  const [mark, colour] = STATES[of];
  return (
    <span className={`verdict small state ${colour}`}>
      <Mark state={mark} />
      {word ?? labelOf("fulfilment", of)}
    </span>
  );
}

function RequirementRow({ project, result }: { project: ProjectView; result: RequirementResult }): ReactNode {
  const navigate = useNavigate();
  const request = useRequest();
  const [added, setAdded] = useState<FeatureId[]>([]);
  const { requirement, fulfilment, gaps } = result;
  const earlier = result.features.filter((id) => !project.features.some(({ brief }) => brief.id === id));
  const close = async (): Promise<void> =>
    setAdded(await sendAndSync({ type: "close_gap", project: project.summary.id, requirement: requirement.id }));
  const [first = "", ...rest] = withCitationsInWords(requirement.text).trim().split("\n");
  const title = first.replace(/^[#\-*\s]+|\*\*/g, "");
  return (
    <li className="row top" data-testid={`requirement-${requirement.id}`} data-fulfilment={fulfilment}>
      <State of={fulfilment} />
      <div className="grow stack tight">
        <details>
          <summary>{title.includes(requirement.id) ? title : `${requirement.id} ${title}`}</summary>
          <Markdown text={rest.join("\n")} />
        </details>
        {gaps.map((gap, at) => (
          <p key={at} className="muted small prose">
            {sentence(gap)}
          </p>
        ))}
        <div className="details-row">
          {earlier.length > 0 && <span className="muted small">{featureTags(earlier)}</span>}
          {project.features
            .filter(({ brief }) => result.features.includes(brief.id))
            .map(({ brief, commit }) => (
              <button
                key={brief.id}
                type="button"
                className="link"
                onClick={() => navigate({ screen: commit ? "review" : "board", feature: brief.id })}
              >
                <FeatureName brief={brief} />
              </button>
            ))}
        </div>
        {added.length > 0 && fulfilment === "pending" && (
          <output className="green small">{t("ui-runs-gap-added", { ids: featureTags(added) })}</output>
        )}
        <FailureNotice failure={request.failure} />
      </div>
      {!WITHOUT_GAP.has(fulfilment) && (
        <Button size="xs" {...request.button("close", close)} data-testid="close-gap">
          {t("ui-runs-make-it-a-feature")}
        </Button>
      )}
    </li>
  );
}

function TargetRow({ result: { target, measurement } }: { result: TargetResult }): ReactNode {
  return (
    <li className="row top" data-testid="target">
      {!measurement && <State of="pending" word={t("ui-runs-not-run-yet")} />}
      {measurement && (measurement.met ? <State of="met" /> : <State of="missing" word={t("ui-runs-not-met")} />)}
      <div className="grow stack tight">
        <span>{target.name}</span>
        {measurement && <p className="muted small prose">{measurement.figure}</p>}
        <code className="command">{target.command}</code>
      </div>
      {measurement && (
        <OutputButton session={measurement.session} title={target.name}>
          {t("ui-common-output")}
        </OutputButton>
      )}
    </li>
  );
}

/** Each requirement with the features that cover it, the worst first. */
export function Requirements({ project, revision }: { project: ProjectView; revision: string }): ReactNode {
  const validation = useReply({ type: "validation", project: project.summary.id }, revision);
  return (
    <Loaded query={validation}>
      {({ requirements, targets }) => (
        <>
          {requirements.length === 0 ? (
            <Empty icon={ListChecks} title={t("ui-runs-no-requirements")}>
              {t("ui-runs-requirements-help")}
            </Empty>
          ) : (
            <Section
              title={t("ui-runs-met-of-total", {
                met: requirements.filter(({ fulfilment }) => fulfilment === "met").length,
                n: requirements.length,
              })}
            >
              <LongList
                as="ul"
                className="panel rows results"
                items={requirements.toSorted((a, b) => rank(a) - rank(b))}
                estimate={() => 90}
                renderRow={(result) => <RequirementRow key={result.requirement.id} project={project} result={result} />}
              />
            </Section>
          )}
          {targets.length > 0 && (
            <Section title={t("ui-common-targets")}>
              <ul className="panel rows results">
                {targets.map((result, at) => (
                  <TargetRow key={at} result={result} />
                ))}
              </ul>
            </Section>
          )}
        </>
      )}
    </Loaded>
  );
}
