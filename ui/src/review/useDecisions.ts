import { useState } from "react";
import { sendAndSync } from "../executor/client";
import { useRequest } from "../executor/useRequest";
import type { RequestState } from "../executor/useRequest";
import { t } from "../i18n/catalogue";
import { isMessage } from "../i18n/codes";
import { featureTags } from "../i18n/format";
import type { Command, FeatureId, Finding, ProjectId, Shown } from "../protocol";

type Kind = "accept" | "reject" | "undo";

export interface Decisions {
  request: RequestState<"accept" | "accept all" | "undo">;
  /** What the last decision did. */
  done: string | null;
  /** The work does not fit the user's newer commits, which a run can fix. */
  needsAgent: boolean;
  accept(name: "accept" | "accept all", features: Shown[]): void;
  /** Repeats an accept that uncommitted work has stopped. Null unless that was why. */
  stashAndAccept: (() => void) | null;
  reject(feature: FeatureId, note: string | null, comments: Finding[]): Promise<void>;
  undo(): void;
}

export function useDecisions(project: ProjectId, base: string, onDecided: (ids: FeatureId[]) => void): Decisions {
  const request = useRequest<"accept" | "accept all" | "undo">();
  const [done, setDone] = useState<Decisions["done"]>(null);
  const [asked, setAsked] = useState<Shown[]>([]);
  async function decide(command: Extract<Command, { type: Kind }>): Promise<void> {
    setDone(null);
    request.clear();
    const features = await sendAndSync(command);
    const ids = featureTags(features);
    const outcomes: Record<Kind, string> = {
      accept:
        command.type === "accept" && command.stash
          ? t("ui-review-accepted-and-stashed", { ids, base })
          : t("ui-review-accepted-into", { ids, base }),
      reject: t("ui-review-sent-back", { ids }),
      undo: t("ui-common-put-back", { ids }),
    };
    setDone(outcomes[command.type]);
    onDecided(features);
  }
  function accept(name: "accept" | "accept all", features: Shown[], stash = false): void {
    setAsked(features);
    request.run(name, () => decide({ type: "accept", project, features, only_listed: true, stash }));
  }
  const { code, message = null, hint = null } = request.failure ?? {};
  const canStash = isMessage(message, "wouldOverwrite") && asked.length > 0;
  return {
    request,
    done,
    needsAgent: (code === "conflict" || code === "check_failed") && !isMessage(hint, "baseBranchFails"),
    accept,
    stashAndAccept: canStash ? () => accept("accept", asked, true) : null,
    reject: (feature, note, comments) => decide({ type: "reject", project, feature, note, comments }),
    undo: () => request.run("undo", () => decide({ type: "undo", project })),
  };
}
