/** Buttons that unblock a feature. */
import { Button, Checkbox } from "@mantine/core";
import { useState, useSyncExternalStore } from "react";
import type { ReactNode } from "react";
import { ConfirmDialog } from "../components/ConfirmDialog";
import { ActionButton } from "../components/ExplainedButton";
import { NoteDialog } from "../components/NoteDialog";
import { FailureNotice } from "../components/Notice";
import { sentence } from "../components/sentence";
import { sendAndSync, store } from "../executor/client";
import { failureError } from "../executor/failure";
import { useRequest } from "../executor/useRequest";
import { useNow } from "../hooks/useNow";
import { t } from "../i18n/catalogue";
import { featureTags, featureTitle } from "../i18n/format";
import { startRun } from "../prices/startRun";
import type { FeatureView, ProjectId, ProjectView, RerunPurpose, RunView } from "../protocol";
import { NewRunLimits, resumedLimitsText } from "../tonight/NewRunDialog";
import { useUnsentMessage } from "./Steering";

interface UnblockProps {
  project: ProjectId;
  feature: FeatureView;
}

function useProject(project: ProjectId): ProjectView | undefined {
  const { snapshot } = useSyncExternalStore(store.subscribe, store.state);
  return snapshot?.projects.find(({ summary }) => summary.id === project);
}

function isIdle(last: RunView | null): boolean {
  return (last?.state ?? "idle") === "idle";
}

function canResume(last: RunView | null, now: number): last is RunView {
  return last !== null && now < (last.retry_by ?? 0);
}

/** The limits under which what is unblocked would be built. */
function Limits({ last }: { last: RunView | null }): ReactNode {
  return canResume(last, useNow()) ? <p>{resumedLimitsText(last)}</p> : <NewRunLimits last={last} />;
}

export function RetryDialog({ project, feature: { brief, reason }, onClose }: UnblockProps & { onClose(): void }): ReactNode {
  const [startsNow, setStartsNow] = useState(true);
  const [unsent, setUnsent] = useUnsentMessage(project, brief.id);
  const last = useProject(project)?.summary.run ?? null;
  const retry = async (note: string | null): Promise<void> => {
    await sendAndSync({ type: "retry", project, feature: brief.id, note });
    setUnsent("");
    if (isIdle(last) && startsNow)
      await startRun({ type: "rerun", project, purpose: { type: "retry", feature: brief.id } });
  };
  return (
    <NoteDialog
      noteKey={`retry ${project} ${brief.id}`}
      initial={unsent}
      title={t("ui-board-retry-title", { feature: featureTitle(brief) })}
      label={t("ui-board-retry-note")}
      action={t("ui-board-retry")}
      send={retry}
      onClose={onClose}
    >
      <p className="prose">{sentence(reason ?? "")}</p>
      {isIdle(last) ? (
        <>
          <Checkbox
            label={t("ui-board-retry-now")}
            checked={startsNow}
            onChange={() => setStartsNow(!startsNow)}
            data-testid="retry-now"
          />
          <div className="muted">{startsNow ? <Limits last={last} /> : t("ui-board-retry-later")}</div>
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

export function ReleaseDialog({ project, feature: { brief }, onClose }: UnblockProps & { onClose(): void }): ReactNode {
  const now = useNow();
  const [startsNow, setStartsNow] = useState(true);
  const view = useProject(project);
  const last = view?.summary.run ?? null;
  const freed = (view?.features ?? [])
    .filter(({ status, waits_for: waits }) => status === "pending" && waits.length === 1 && waits[0] === brief.id)
    .map((feature) => feature.brief.id);
  const first = isIdle(last) ? freed[0] : undefined;
  const release = async (): Promise<void> => {
    await sendAndSync({ type: "release", project, feature: brief.id });
    if (first === undefined || !startsNow) return;
    const purpose: RerunPurpose = canResume(last, now) ? { type: "retry", feature: first } : { type: "build", only: freed };
    await startRun({ type: "rerun", project, purpose });
  };
  return (
    <ConfirmDialog
      title={t("ui-board-release-title", { feature: featureTitle(brief) })}
      action={t("ui-board-release")}
      testId="release"
      onConfirm={release}
      onClose={onClose}
    >
      <p className="prose">{t("ui-board-release-help")}</p>
      {first !== undefined && (
        <>
          <Checkbox
            label={t("ui-board-release-now", { ids: featureTags(freed) })}
            checked={startsNow}
            onChange={() => setStartsNow(!startsNow)}
          />
          <div className="muted">{startsNow && <Limits last={last} />}</div>
        </>
      )}
    </ConfirmDialog>
  );
}

export function ReleaseDependants(props: UnblockProps): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <ActionButton size="xs" onClick={() => setOpen(true)} data-testid="release">
        {t("ui-board-let-dependants-go-on")}
      </ActionButton>
      {open && <ReleaseDialog {...props} onClose={() => setOpen(false)} />}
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
