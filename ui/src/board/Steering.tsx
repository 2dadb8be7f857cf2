/** What the user can do to a feature that is not built yet. */
import { Button, TextInput } from "@mantine/core";
import { useState } from "react";
import type { ReactNode } from "react";
import { FailureNotice } from "../components/Notice";
import { sendAndSync } from "../executor/client";
import { useRequest } from "../executor/useRequest";
import { useSharedState } from "../hooks/sharedState";
import { t } from "../i18n/catalogue";
import { trimmedOrNull } from "../i18n/format";
import type { FeatureId, FeatureView, ProjectId } from "../protocol";

export function Skip({ project, feature }: { project: ProjectId; feature: FeatureId }): ReactNode {
  const request = useRequest();
  return (
    <>
      <Button
        size="xs"
        title={t("ui-board-skip-help")}
        {...request.button("skip", () => sendAndSync({ type: "skip", project, feature }))}
        data-testid="skip"
      >
        {t("ui-board-skip")}
      </Button>
      <FailureNotice failure={request.failure} />
    </>
  );
}

interface MessageFormProps {
  project: ProjectId;
  feature: FeatureView;
  onFocus(): void;
}

export function MessageForm({ project, feature: { brief, status }, onFocus }: MessageFormProps): ReactNode {
  const request = useRequest();
  const [typed, setTyped] = useSharedState(`tell ${project} ${brief.id}`, "");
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
        <Button type="submit" disabled={!text} loading={request.busy !== null} data-testid="tell-send">
          {sent && !text ? t("ui-board-sent") : t("ui-board-send")}
        </Button>
      </div>
    </form>
  );
}
