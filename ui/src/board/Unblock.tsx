/** The ways in which the user lets held work go on. */
import { Button } from "@mantine/core";
import { useState } from "react";
import type { ReactNode } from "react";
import { failureError } from "../executor/failure";
import { useRequest } from "../executor/hooks";
import { sendAndSync } from "../executor/client";
import { sentence } from "../executor/sentence";
import { t } from "../language";
import { featureTag } from "../model/format";
import { NoteDialog } from "../components/NoteDialog";
import { FailureNotice } from "../components/Notice";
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
        {t("Retry…")}
      </Button>
      {open && (
        <NoteDialog
          noteKey={`retry ${project} ${brief.id}`}
          title={t("Retry {{feature}}", { feature: `${featureTag(brief.id)} ${brief.name}` })}
          label={t("A note for its next agent (optional)")}
          action={t("Retry")}
          send={(note) => sendAndSync({ type: "retry", project, feature: brief.id, note }, "done")}
          onClose={() => setOpen(false)}
        >
          <p className="prose">{sentence(reason ?? "")}</p>
          <p className="muted">
            {t("It gets fresh attempts in the run that is going, or else in the next one that you start.")}
          </p>
        </NoteDialog>
      )}
    </>
  );
}

export function ReleaseDependants({ project, feature }: UnblockProps): ReactNode {
  const request = useRequest();
  const release = (): void =>
    request.run("release", () => sendAndSync({ type: "release", project, feature: feature.brief.id }, "done"));
  return (
    <>
      <Button size="xs" loading={request.busy !== null} onClick={release} data-testid="release">
        {t("Let dependants go on")}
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
    sendAndSync({ type: "decide", project, feature: brief.id, answer }, "done");
  const sendTyped = async (answer: string | null): Promise<unknown> => {
    if (answer === null) throw failureError("bad_input", t("the answer is empty"), t("type it in the field above"));
    return decide(answer);
  };
  return (
    <>
      <div className="row wrap">
        {inquiry.suggested && (
          <Button
            size="xs"
            className="suggestion"
            loading={request.busy !== null}
            onClick={() => request.run("decide", () => decide(null))}
            data-testid="take-suggestion"
          >
            {inquiry.suggested}
          </Button>
        )}
        <Button size="xs" onClick={() => setOpen(true)} data-testid="other-answer">
          {inquiry.suggested ? t("Other…") : t("Answer…")}
        </Button>
      </div>
      <FailureNotice failure={request.failure} />
      {open && (
        <NoteDialog
          noteKey={`decide ${project} ${brief.id}`}
          title={`${featureTag(brief.id)} ${brief.name}`}
          label={t("Your answer, which every later agent is told")}
          action={t("Answer")}
          send={sendTyped}
          onClose={() => setOpen(false)}
        >
          <p className="prose">{inquiry.question}</p>
        </NoteDialog>
      )}
    </>
  );
}
