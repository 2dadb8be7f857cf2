import { useState } from "react";
import { sendAndSync, store } from "../executor/client";
import { useRequest } from "../executor/useRequest";
import type { RequestState } from "../executor/useRequest";
import { t } from "../i18n/catalogue";
import { featureTags } from "../i18n/format";
import type { Command, FeatureId, Finding, ProjectView, Shown } from "../protocol";
import { useDepartures } from "./wentBack";

type Kind = "accept" | "reject" | "undo";

export interface Decisions {
  request: RequestState<"accept" | "accept all" | "undo">;
  /** What the last decision did. */
  done: string | null;
  /** The work does not fit the user's newer commits, which a run can mend. */
  needsAgent: boolean;
  accept(name: "accept" | "accept all", features: Shown[]): void;
  reject(feature: FeatureId, note: string | null, comments: Finding[]): Promise<void>;
  undo(): void;
}

/** What stays on the work branch is replayed on accepted work, and may not fit there. */
function leftSince({ summary, features }: ProjectView): FeatureId[] {
  const now = store.state().snapshot?.projects.find((each) => each.summary.id === summary.id)?.features ?? [];
  const landed = new Set(features.filter(({ commit }) => commit).map(({ brief }) => brief.id));
  return now.filter(({ brief, commit }) => !commit && landed.has(brief.id)).map(({ brief }) => brief.id);
}

export function useDecisions(view: ProjectView, base: string, onDecided: (ids: FeatureId[]) => void): Decisions {
  const project = view.summary.id;
  const [, remember] = useDepartures(view);
  const request = useRequest<"accept" | "accept all" | "undo">();
  const [done, setDone] = useState<Decisions["done"]>(null);
  async function decide(command: Extract<Command, { type: Kind }>): Promise<void> {
    setDone(null);
    request.clear();
    const features = await sendAndSync(command, "features");
    const ids = featureTags(features);
    const words: Record<Kind, string> = {
      accept: t("ui-review-accepted-into", { ids, base }),
      reject: t("ui-review-sent-back", { ids }),
      undo: t("ui-common-put-back", { ids }),
    };
    if (command.type === "reject") remember([command.feature, features]);
    const [first, ...others] = command.type === "accept" ? leftSince(view) : [];
    if (first) remember([first, [first, ...others]]);
    setDone(words[command.type]);
    onDecided(features);
  }
  return {
    request,
    done,
    needsAgent: request.failure?.code === "conflict" || request.failure?.code === "check_failed",
    accept: (name, features) =>
      request.run(name, () => decide({ type: "accept", project, features, only_listed: true })),
    reject: (feature, note, comments) => decide({ type: "reject", project, feature, note, comments }),
    undo: () => request.run("undo", () => decide({ type: "undo", project })),
  };
}
