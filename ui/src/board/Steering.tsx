/** What the user can do to a feature that is not built yet. */
import { Button, TextInput } from "@mantine/core";
import { useState } from "react";
import type { ReactNode } from "react";
import { useRequest } from "../executor/hooks";
import { sendAndSync } from "../executor/client";
import { t } from "../language";
import { trimmedOrNull } from "../model/format";
import { useSharedState } from "../hooks/sharedState";
import { FailureNotice } from "../components/Notice";
import type { FeatureId, FeatureView, ProjectId } from "../protocol";

export function Skip({ project, feature }: { project: ProjectId; feature: FeatureId }): ReactNode {
  const request = useRequest();
  return (
    <>
      <Button
        size="xs"
        title={t("Its work is kept, and the run goes on to others")}
        loading={request.busy !== null}
        onClick={() => request.run("skip", () => sendAndSync({ type: "skip", project, feature }, "done"))}
        data-testid="skip"
      >
        {t("Skip")}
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
  const prompt = status === "in_progress" ? t("Tell this agent something…") : t("Leave a note for its agents…");
  return (
    <form
      className="message-form stack tight"
      onSubmit={(event) => {
        event.preventDefault();
        if (!text) return;
        request.run("tell", async () => {
          await sendAndSync({ type: "tell", project, feature: brief.id, text }, "done");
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
          {sent && !text ? t("Sent") : t("Send")}
        </Button>
      </div>
    </form>
  );
}
