/** Readings of a project that several screens share. */
import type { FeatureView, Kind, ProjectView, RunOptions, RunView, Stage } from "../protocol";
import { costText, dotted, span } from "./words";

export const DEFAULT_RUN: RunOptions = {
  jobs: null,
  max_features: null,
  start_at: null,
  deadline: null,
  budget: null,
  unattended: false,
  supervised: false,
  mend: false,
};

export function activeRun({ summary: { run } }: ProjectView): RunView | null {
  return run && run.state !== "idle" ? run : null;
}

export function awaitsReview(feature: FeatureView): boolean {
  return feature.status === "completed" && !feature.accepted && feature.commit !== null;
}

export function hasWorkLeft({ features }: ProjectView): boolean {
  return features.some((feature) => feature.status !== "completed");
}

export function isUnfinished(project: ProjectView): boolean {
  const { plan } = project.summary;
  return plan !== null && (plan.gate !== null || hasWorkLeft(project) || project.features.some(awaitsReview));
}

export function blocked({ features }: ProjectView): FeatureView[] {
  return features.filter((feature) => feature.status === "blocked");
}

export function holding({ features }: ProjectView): FeatureView[] {
  return features.filter((feature) => feature.holds_dependants);
}

export function inboxSize(project: ProjectView): number {
  return project.summary.questions.length + blocked(project).length + holding(project).length;
}

export function startsRed(kind: Kind): boolean {
  return kind === "feature" || kind === "fix";
}

export function stagesOf(kind: Kind): Stage[] {
  const rest: Stage[] = ["build", "check", "review", "land"];
  return startsRed(kind) ? ["test", "red", ...rest] : rest;
}

export function landedIn(run: RunView, { features }: ProjectView): FeatureView[] {
  return features.filter((feature) => feature.status === "completed" && run.landed.includes(feature.brief.id));
}

export function runTally(run: RunView, project: ProjectView): string {
  const landed = landedIn(run, project);
  const stuck = blocked(project).length;
  return dotted(
    `${landed.length} built, ${landed.filter((feature) => feature.proven).length} proven${stuck ? `, ${stuck} blocked` : ""}`,
    run.ended !== null && span(run.ended - run.started),
    costText(run.cost),
  );
}

/** A few words on where the project stands. */
export function standing(project: ProjectView): string {
  const { plan } = project.summary;
  const run = activeRun(project);
  const toReview = project.features.filter(awaitsReview).length;
  if (!plan) return "No plan yet";
  if (run) return run.state === "paused" ? "Paused" : "Running";
  if (plan.gate) return plan.drafting ? `Writing the ${plan.gate}` : `The ${plan.gate} awaits you`;
  if (toReview > 0) return `${toReview} to review`;
  return hasWorkLeft(project) ? "Ready to run" : "Finished";
}
