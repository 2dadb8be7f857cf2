import { GitCommitVertical, Undo2 } from "lucide-react";
import { useState } from "react";
import type { ReactNode } from "react";
import { ConfirmDialog } from "../components/ConfirmDialog";
import { ActionButton, ExplainedButton } from "../components/ExplainedButton";
import { FeatureName, Verdict } from "../components/Marks";
import { FailureNotice, Notice } from "../components/Notice";
import { Empty } from "../components/Placeholders";
import { sendAndSync } from "../executor/client";
import { useRequest } from "../executor/useRequest";
import { t } from "../i18n/catalogue";
import { featureTag, featureTags, featureTitle, shortId } from "../i18n/format";
import { activeRun, awaitsReview } from "../project/selectors";
import type { FeatureId, History, ProjectView } from "../protocol";
import { UndoTerms } from "../review/UndoTerms";

/** The commits on the work branch that are not accepted, the newest first. */
export function Checkpoints({ project: view, history }: { project: ProjectView; history: History }): ReactNode {
  const { id: project, can_undo: canUndo } = view.summary;
  const request = useRequest();
  const [before, setBefore] = useState<FeatureId | null>(null);
  const [done, setDone] = useState<string | null>(null);
  const landings = history.runs.flatMap(({ run }) => run.landed);
  const checkpoints = view.features
    .filter(awaitsReview)
    .toSorted((a, b) => landings.lastIndexOf(a.brief.id) - landings.lastIndexOf(b.brief.id))
    .toReversed();
  const toRewind = checkpoints.slice(0, checkpoints.findIndex(({ brief }) => brief.id === before) + 1);
  const rewind = async (id: FeatureId): Promise<void> => {
    const ids = featureTags(await sendAndSync({ type: "rewind", project, before: id }));
    setDone(t("ui-runs-rewound", { ids }));
    request.clear();
  };
  const undo = async (): Promise<void> =>
    setDone(t("ui-common-put-back", { ids: featureTags(await sendAndSync({ type: "undo", project })) }));
  const undoButton = canUndo && (
    <ExplainedButton
      size="xs"
      leftSection={<Undo2 size={13} />}
      disabledReason={activeRun(view) && t("ui-review-undo-needs-no-run")}
      {...request.button("undo", undo)}
      data-testid="undo"
    >
      {t("ui-common-undo")}
    </ExplainedButton>
  );
  return (
    <div className="stack">
      {(done || canUndo) && (
        <Notice tone="green" title={done ?? t("ui-runs-can-undo")} actions={undoButton} testId="decided" />
      )}
      <FailureNotice failure={request.failure} onRetry={request.retry} />
      {checkpoints.length > 0 && <h2 className="section-label">{t("ui-runs-checkpoints-heading")}</h2>}
      {checkpoints.length === 0 ? (
        <Empty icon={GitCommitVertical} title={t("ui-runs-nothing-to-rewind")}>
          {t("ui-runs-checkpoints-help")}
        </Empty>
      ) : (
        <ol className="panel rows">
          {checkpoints.map((feature) => (
            <li key={feature.brief.id} className="row" style={{ gap: 12 }}>
              <code className="muted">{shortId(feature.commit ?? "")}</code>
              <span className="grow">
                <FeatureName brief={feature.brief} />
              </span>
              <span className="details-row">
                <Verdict feature={feature} />
              </span>
              <ActionButton
                size="xs"
                onClick={() => setBefore(feature.brief.id)}
                data-testid={`rewind-${feature.brief.id}`}
              >
                {t("ui-runs-rewind-to-before", { id: featureTag(feature.brief.id) })}
              </ActionButton>
            </li>
          ))}
        </ol>
      )}
      {before !== null && (
        <ConfirmDialog
          title={t("ui-runs-rewind-to-before", { id: featureTag(before) })}
          action={t("ui-runs-rewind")}
          testId="rewind"
          onConfirm={() => rewind(before)}
          onClose={() => setBefore(null)}
        >
          <Notice tone="amber" title={t("ui-runs-rewind-warning")} testId="rewound">
            {toRewind.map(({ brief }) => featureTitle(brief)).join("\n")}
          </Notice>
          <UndoTerms project={view} />
        </ConfirmDialog>
      )}
    </div>
  );
}
