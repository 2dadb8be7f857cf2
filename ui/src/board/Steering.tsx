/** What the user can do to a feature that is not built yet. */
import { Button, TextInput } from "@mantine/core";
import { useState } from "react";
import type { ReactNode } from "react";
import { ExplainedButton } from "../components/ExplainedButton";
import { FailureNotice } from "../components/Notice";
import { sendAndSync } from "../executor/client";
import { useRequest } from "../executor/useRequest";
import { useSharedState } from "../hooks/sharedState";
import { t } from "../i18n/catalogue";
import { trimmedOrNull } from "../i18n/format";
import type { FeatureId, FeatureView, ProjectId } from "../protocol";

interface SkipProps {
  project: ProjectId;
  feature: FeatureId;
  /** Keeps this feature on show. Otherwise the next one's button would come under the pointer. */
  onPin(): void;
}

export function Skip({ project, feature, onPin }: SkipProps): ReactNode {
  const request = useRequest();
  const skip = (): Promise<unknown> => {
    onPin();
    return sendAndSync({ type: "skip", project, feature });
  };
  return (
    <>
      <Button
        size="xs"
        title={t("ui-board-skip-help")}
        {...request.button("skip", skip)}
        data-testid="skip"
      >
        {t("ui-board-skip")}
      </Button>
      <FailureNotice failure={request.failure} />
    </>
  );
}

/** What the user has typed for a feature's agents and not sent. */
export function useUnsentMessage(project: ProjectId, feature: FeatureId): [string, (text: string) => void] {
  return useSharedState(`tell ${project} ${feature}`, "");
}

interface MessageFormProps {
  project: ProjectId;
  feature: FeatureView;
  onFocus(): void;
}

export function MessageForm({ project, feature: { brief, status }, onFocus }: MessageFormProps): ReactNode {
  const request = useRequest();
  const [typed, setTyped] = useUnsentMessage(project, brief.id);
  const [sent, setSent] = useState(false);
  const text = trimmedOrNull(typed);
  const prompt = status === "in_progress" ? t("ui-board-tell-this-agent-something") : t("ui-board-note-placeholder");
  return (
    <form
      className="message-form stack tight"
      onSubmit={(event) => {
        event.preventDefault();
        if (!text) return;
        request.run("tell", async () => {
          await sendAndSync({ type: "tell", project, feature: brief.id, text });
          setTyped("");
          setSent(true);
        });
      }}
    >
      <FailureNotice failure={request.failure} />
      <div className="row">
        <TextInput
          className="grow"
          aria-label={prompt}
          placeholder={prompt}
          value={typed}
          onChange={(event) => setTyped(event.currentTarget.value)}
          onFocus={onFocus}
          data-testid="tell"
        />
        <ExplainedButton
          type="submit"
          disabledReason={!text && t("ui-board-type-a-message")}
          loading={request.busy !== null}
          data-testid="tell-send"
        >
          {sent && !text ? t("ui-board-sent") : t("ui-board-send")}
        </ExplainedButton>
      </div>
    </form>
  );
}
