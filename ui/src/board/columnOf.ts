import { t } from "../i18n/catalogue";
import { awaitsReview } from "../project/selectors";
import type { FeatureId, FeatureView, ProjectView, Question } from "../protocol";

export type Column = "next" | "working" | "needs-you" | "to-review" | "accepted";

export const COLUMN_NAMES: Record<Column, string> = {
  next: t("ui-board-up-next"),
  working: t("ui-common-working"),
  "needs-you": t("ui-board-needs-you"),
  "to-review": t("ui-common-to-review"),
  accepted: t("ui-common-accepted"),
};

export function parkingQuestion({ summary }: ProjectView, feature: FeatureView): Question | undefined {
  return summary.questions.find((question) => question.parks && question.feature === feature.brief.id);
}

export function columnOf(feature: FeatureView): Column {
  if (feature.needs_user) return "needs-you";
  if (feature.status === "pending") return "next";
  if (feature.status === "in_progress") return "working";
  return awaitsReview(feature) ? "to-review" : "accepted";
}

export function columns(project: ProjectView): Record<Column, FeatureView[]> {
  const all: Record<Column, FeatureView[]> = { next: [], working: [], "needs-you": [], "to-review": [], accepted: [] };
  for (const feature of project.features) all[columnOf(feature)].push(feature);
  return all;
}

/** The feature that the drawer shows: the chosen one, else one at work, else the last to have been started. */
export function drawerFeature({ features }: ProjectView, chosen: FeatureId | null): FeatureView | undefined {
  const started = features.filter((feature) => feature.started !== null);
  return (
    features.find(({ brief }) => brief.id === chosen) ??
    features.find(({ status }) => status === "in_progress") ??
    started.toSorted((a, b) => (a.started ?? 0) - (b.started ?? 0)).at(-1)
  );
}
