/** What the spec gate and the plan gate share: the planner at work, its failure, and asking it for a change. */
import { Button, Checkbox, Loader, Textarea } from "@mantine/core";
import { useState } from "react";
import type { ReactNode } from "react";
import { FixAgent } from "../agent/FixAgent";
import { useKeyFailure } from "../agent/savedKeys";
import { ExplainedButton } from "../components/ExplainedButton";
import { FailureNotice, Notice } from "../components/Notice";
import { Loading } from "../components/Placeholders";
import { sendAndSync } from "../executor/client";
import { useRequest } from "../executor/useRequest";
import type { RequestState } from "../executor/useRequest";
import { kept, useSharedState } from "../hooks/sharedState";
import { t } from "../i18n/catalogue";
import { isMessage } from "../i18n/codes";
import { costText, trimmedOrNull } from "../i18n/format";
import type { PlanView, ProjectId } from "../protocol";
import { AgentSession } from "../session/Output";

interface GateProps {
  project: ProjectId;
  plan: PlanView;
}

export function Drafting({ project, plan }: GateProps): ReactNode {
  const request = useRequest();
  const session = plan.drafting?.session ?? null;
  return (
    <div className="fill page stack" data-testid="drafting">
      <div className="row" style={{ gap: 14 }}>
        <span className="icon-circle">
          <Loader size={18} color="var(--blue)" />
        </span>
        <output className="grow">
          <strong>{plan.gate === "spec" ? t("ui-gate-writing-spec") : t("ui-gate-writing-plan")}</strong>
          <p className="muted small">{t("ui-gate-drafting-help", { cost: costText(plan.cost) })}</p>
        </output>
        <Button {...request.button("stop", () => sendAndSync({ type: "stop", project }))} data-testid="stop-drafting">
          {t("ui-common-stop")}
        </Button>
      </div>
      <FailureNotice failure={request.failure} />
      <div className="session-frame fill">
        {session === null ? <Loading>{t("ui-gate-starting-the-planner")}</Loading> : <AgentSession session={session} />}
      </div>
    </div>
  );
}

/** Why the planner gave no document, or that it has not been asked for one. */
export function PlannerFailure({ project, plan, missing }: GateProps & { missing: boolean }): ReactNode {
  const request = useRequest();
  const [failure, onKeyTried] = useKeyFailure(`refused key ${project}`, request.failure ?? plan.trouble);
  if (!failure && !missing) return null;
  // Asking the planner again would only meet the same file.
  if (failure && isMessage(failure.hint, "unreadableDraft")) return <FailureNotice failure={failure} />;
  const retry = (): Promise<unknown> => {
    onKeyTried();
    return sendAndSync({ type: "retry_draft", project });
  };
  const actions = (
    <>
      <FixAgent failure={failure} />
      <Button
        size="xs"
        variant={missing ? "amber" : "default"}
        {...request.button("redraft", retry)}
        data-testid="redraft"
      >
        {t("ui-common-try-again")}
      </Button>
    </>
  );
  if (failure) return <FailureNotice failure={failure} actions={actions} />;
  return <Notice tone="amber" title={t("ui-gate-planner-stopped")} actions={actions} />;
}

/** Approving saved the user's edits, and stopped at a warning that they brought. */
export function SavedNotApproved(): ReactNode {
  return (
    <Notice tone="amber" title={t("ui-gate-saved-not-approved")} testId="saved-not-approved">
      {t("ui-gate-saved-not-approved-help")}
    </Notice>
  );
}

interface AskProps extends GateProps {
  demo: boolean;
  request: RequestState;
  /** Saves the user's edits, so that the planner starts from them. */
  save(): Promise<unknown>;
}

export function AskForChange({ project, plan, demo, request, save }: AskProps): ReactNode {
  const [note, setNote] = useSharedState(kept(`change ${project} ${plan.number} ${plan.gate}`), "");
  const [web, setWeb] = useState(false);
  const send = (): void => {
    if (!trimmedOrNull(note)) return;
    request.run("redraft", async () => {
      await save();
      await sendAndSync({ type: "redraft", project, note: trimmedOrNull(note), web });
      setNote("");
      setWeb(false);
    });
  };
  if (demo) return <p className="footer muted small">{t("ui-gate-demo-takes-no-changes")}</p>;
  return (
    <div className="footer" style={{ alignItems: "flex-end" }}>
      <Textarea
        className="grow"
        aria-label={t("ui-gate-ask-for-a-change")}
        placeholder={t("ui-gate-change-placeholder")}
        autosize
        maxRows={6}
        value={note}
        onChange={(event) => setNote(event.currentTarget.value)}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || event.shiftKey || event.nativeEvent.isComposing) return;
          event.preventDefault();
          send();
        }}
        data-testid="change-note"
      />
      <Checkbox
        size="xs"
        mb={8}
        label={t("ui-gate-allow-web")}
        checked={web}
        onChange={(event) => setWeb(event.currentTarget.checked)}
        data-testid="change-web"
      />
      <ExplainedButton
        disabledReason={!trimmedOrNull(note) && t("ui-gate-type-a-change-first")}
        loading={request.busy === "redraft"}
        onClick={send}
        data-testid="ask-change"
      >
        {t("ui-gate-ask-for-a-change")}
      </ExplainedButton>
    </div>
  );
}
