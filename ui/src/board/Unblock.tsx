/** Buttons that unblock a feature. */
import { Button } from "@mantine/core";
import { useState } from "react";
import type { ReactNode } from "react";
import { NoteDialog } from "../components/NoteDialog";
import { FailureNotice } from "../components/Notice";
import { sentence } from "../components/sentence";
import { sendAndSync } from "../executor/client";
import { failureError } from "../executor/failure";
import { useRequest } from "../executor/useRequest";
import { t } from "../i18n/catalogue";
import { featureTitle } from "../i18n/format";
import type { FeatureView, ProjectId } from "../protocol";

interface UnblockProps {
  project: ProjectId;
  feature: FeatureView;
}

export function Retry({ project, feature: { brief, reason } }: UnblockProps): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button size="xs" onClick={() => setOpen(true)} data-testid="retry">
        {t("ui-board-retry-button")}
      </Button>
      {open && (
        <NoteDialog
          noteKey={`retry ${project} ${brief.id}`}
          title={t("ui-board-retry-title", { feature: featureTitle(brief) })}
          label={t("ui-board-retry-note")}
          action={t("ui-board-retry")}
          send={(note) => sendAndSync({ type: "retry", project, feature: brief.id, note })}
          onClose={() => setOpen(false)}
        >
          <p className="prose">{sentence(reason ?? "")}</p>
          <p className="muted">{t("ui-board-retry-help")}</p>
        </NoteDialog>
      )}
    </>
  );
}

export function ReleaseDependants({ project, feature }: UnblockProps): ReactNode {
  const request = useRequest();
  const release = (): void =>
    request.run("release", () => sendAndSync({ type: "release", project, feature: feature.brief.id }));
  return (
    <>
      <Button size="xs" loading={request.busy !== null} onClick={release} data-testid="release">
        {t("ui-board-let-dependants-go-on")}
      </Button>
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
        <Button size="xs" onClick={() => setOpen(true)} data-testid="other-answer">
          {inquiry.suggested ? t("ui-board-other") : t("ui-board-answer-dialog")}
        </Button>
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
