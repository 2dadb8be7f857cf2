import { Button } from "@mantine/core";
import { useState } from "react";
import type { ReactNode } from "react";
import { ConfirmDialog } from "../components/ConfirmDialog";
import { Copy } from "../components/Copy";
import { ActionButton } from "../components/ExplainedButton";
import { FailureNotice, Notice } from "../components/Notice";
import { whyNotLoaded } from "../components/Placeholders";
import { sendAndSync } from "../executor/client";
import { useReply } from "../executor/query";
import { useRequest } from "../executor/useRequest";
import { useShortcuts } from "../hooks/useShortcuts";
import { t } from "../i18n/catalogue";
import { featureTag, featureTags, featureTitle } from "../i18n/format";
import { startRun } from "../prices/startRun";
import { activeRun } from "../project/selectors";
import type { FeatureView, ProjectView } from "../protocol";

interface TakeOverProps {
  project: ProjectView;
  feature: FeatureView;
}

function TakeOverDialog({ project: view, feature, onClose }: TakeOverProps & { onClose(): void }): ReactNode {
  const project = view.summary.id;
  const { id } = feature.brief;
  const detail = useReply({ type: "feature", project, feature: id }, feature.revision);
  const dependants = detail.value?.dependants ?? [];

  return (
    <ConfirmDialog
      title={t("ui-review-take-over-title", { name: featureTitle(feature.brief) })}
      action={t("ui-review-take-over")}
      disabledReason={whyNotLoaded(detail)}
      testId="take-over"
      onConfirm={() => sendAndSync({ type: "take_over", project, feature: id })}
      onClose={onClose}
    >
      <p className="muted">
        {t("ui-review-take-over-help")}
        {feature.status === "completed" && ` ${t("ui-review-take-over-leaves-branch")}`}
      </p>
      {dependants.length > 0 && (
        <Notice tone="amber" title={t("ui-review-dependants-go-back")}>
          {featureTags(dependants)}
        </Notice>
      )}
      <FailureNotice failure={detail.failure} />
    </ConfirmDialog>
  );
}

function TakenOver({ project: view, feature, folder }: TakeOverProps & { folder: string }): ReactNode {
  const request = useRequest<"back" | "check">();
  const project = view.summary.id;
  const { id } = feature.brief;

  const handBack = { type: "hand_back", project, feature: id } as const;
  const checkNow = async (): Promise<void> => {
    await sendAndSync(handBack);
    await startRun({ type: "rerun", project, purpose: { type: "rework" } });
  };
  const actions = (
    <>
      <Copy text={folder}>{t("ui-review-copy-the-path")}</Copy>
      <Button size="xs" {...request.button("back", () => sendAndSync(handBack))} data-testid="hand-back">
        {t("ui-review-hand-back")}
      </Button>
      {!activeRun(view) && (
        <Button size="xs" {...request.button("check", checkNow)} data-testid="hand-back-and-run">
          {t("ui-review-hand-back-and-run")}
        </Button>
      )}
    </>
  );
  return (
    <>
      <Notice
        tone="blue"
        title={t("ui-review-taken-over", { id: featureTag(id) })}
        actions={actions}
        testId="taken-over"
      >
        <code data-testid="taken-over-folder">{folder}</code>
        <p>{t("ui-review-hand-back-help")}</p>
      </Notice>
      <FailureNotice failure={request.failure} onRetry={request.retry} />
    </>
  );
}

/** Takes a feature over into the user's own editor, or hands it back. Empty for one that cannot be taken. */
export function TakeOver({ project, feature, size = "xs" }: TakeOverProps & { size?: "xs" | "sm" }): ReactNode {
  const [asking, setAsking] = useState(false);
  const settled = feature.status === "completed" && (feature.accepted || feature.commit === null);
  const canTake = feature.in_hand === null && !settled;
  useShortcuts({ t: canTake && (() => setAsking(true)) });
  return (
    <>
      {feature.in_hand !== null && <TakenOver project={project} feature={feature} folder={feature.in_hand} />}
      {canTake && (
        <ActionButton
          size={size}
          onClick={() => setAsking(true)}
          aria-keyshortcuts="t"
          rightSection={<kbd aria-hidden>T</kbd>}
          data-testid="take-over"
        >
          {t("ui-review-take-over-button")}
        </ActionButton>
      )}
      {asking && <TakeOverDialog project={project} feature={feature} onClose={() => setAsking(false)} />}
    </>
  );
}
