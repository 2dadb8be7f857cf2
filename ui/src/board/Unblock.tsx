/** Buttons that unblock a feature. */
import { Button, Checkbox } from "@mantine/core";
import { useState, useSyncExternalStore } from "react";
import type { ReactNode } from "react";
import { ActionButton } from "../components/ExplainedButton";
import { NoteDialog } from "../components/NoteDialog";
import { FailureNotice } from "../components/Notice";
import { sentence } from "../components/sentence";
import { sendAndSync, store } from "../executor/client";
import { failureError } from "../executor/failure";
import { useRequest } from "../executor/useRequest";
import { useNow } from "../hooks/useNow";
import { t } from "../i18n/catalogue";
import { featureTitle } from "../i18n/format";
import { startRun } from "../prices/startRun";
import type { FeatureView, ProjectId } from "../protocol";
import { NewRunLimits, resumedLimitsText } from "../tonight/NewRunDialog";

interface UnblockProps {
  project: ProjectId;
  feature: FeatureView;
}

function RetryDialog({ project, feature: { brief, reason }, onClose }: UnblockProps & { onClose(): void }): ReactNode {
  const { snapshot } = useSyncExternalStore(store.subscribe, store.state);
  const now = useNow();
  const [startsNow, setStartsNow] = useState(true);
  const last = snapshot?.projects.find(({ summary }) => summary.id === project)?.summary.run ?? null;
  const isIdle = (last?.state ?? "idle") === "idle";
  const retry = async (note: string | null): Promise<void> => {
    await sendAndSync({ type: "retry", project, feature: brief.id, note });
    if (isIdle && startsNow) await startRun({ type: "rerun", project, purpose: { type: "retry", feature: brief.id } });
  };
  const limits = last && now < (last.retry_by ?? 0) ? <p>{resumedLimitsText(last)}</p> : <NewRunLimits last={last} />;
  return (
    <NoteDialog
      noteKey={`retry ${project} ${brief.id}`}
      title={t("ui-board-retry-title", { feature: featureTitle(brief) })}
      label={t("ui-board-retry-note")}
      action={t("ui-board-retry")}
      send={retry}
      onClose={onClose}
    >
      <p className="prose">{sentence(reason ?? "")}</p>
      {isIdle ? (
        <>
          <Checkbox
            label={t("ui-board-retry-now")}
            checked={startsNow}
            onChange={() => setStartsNow(!startsNow)}
            data-testid="retry-now"
          />
          <div className="muted">{startsNow ? limits : t("ui-board-retry-later")}</div>
        </>
      ) : (
        <p className="muted">{t("ui-board-retry-help")}</p>
      )}
    </NoteDialog>
  );
}

export function Retry(props: UnblockProps): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <ActionButton size="xs" onClick={() => setOpen(true)} data-testid="retry">
        {t("ui-board-retry-button")}
      </ActionButton>
      {open && <RetryDialog {...props} onClose={() => setOpen(false)} />}
    </>
  );
}

export function ReleaseDependants({ project, feature }: UnblockProps): ReactNode {
  const request = useRequest();
  const release = (): void =>
    request.run("release", () => sendAndSync({ type: "release", project, feature: feature.brief.id }));
  return (
    <>
      <ActionButton size="xs" loading={request.busy !== null} onClick={release} data-testid="release">
        {t("ui-board-let-dependants-go-on")}
      </ActionButton>
      <FailureNotice failure={request.failure} />
    </>
  );
}

/** Answers the question on which a feature is blocked, if there is one. */
export function AnswerQuestion({ project, feature: { brief, inquiry } }: UnblockProps): ReactNode {
  const request = useRequest();
  const [open, setOpen] = useState(false);
  if (!inquiry) return null;
  const decide = (answer: string | null): Promise<unknown> =>
    sendAndSync({ type: "decide", project, feature: brief.id, answer });
  const sendTyped = async (answer: string | null): Promise<unknown> => {
    if (answer === null)
      throw failureError("bad_input", t("ui-board-the-answer-is-empty"), t("ui-board-empty-answer-hint"));
    return decide(answer);
  };
  return (
    <>
      <div className="row wrap">
        {inquiry.suggested && (
          <Button
            size="xs"
            className="suggestion"
            {...request.button("decide", () => decide(null))}
            data-testid="take-suggestion"
          >
            {inquiry.suggested}
          </Button>
        )}
        <ActionButton size="xs" onClick={() => setOpen(true)} data-testid="other-answer">
          {inquiry.suggested ? t("ui-board-other") : t("ui-board-answer-dialog")}
        </ActionButton>
      </div>
      <FailureNotice failure={request.failure} />
      {open && (
        <NoteDialog
          noteKey={`decide ${project} ${brief.id}`}
          title={featureTitle(brief)}
          label={t("ui-board-your-answer")}
          action={t("ui-board-answer")}
          send={sendTyped}
          onClose={() => setOpen(false)}
        >
          <p className="prose">{inquiry.question}</p>
        </NoteDialog>
      )}
    </>
  );
}
