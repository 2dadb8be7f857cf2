/** Selectors on a project's view that several screens share. */
import { t } from "../i18n/catalogue";
import { costText, elapsedText, joinDots } from "../i18n/format";
import type { FeatureView, Kind, ProjectView, RunOptions, RunView, Stage } from "../protocol";
import { RUN_STATES } from "./labels";

export const DEFAULT_RUN: RunOptions = {
  jobs: null,
  max_features: null,
  start_at: null,
  deadline: null,
  budget: null,
  unattended: false,
  supervised: false,
  mend: false,
  nightly: false,
};

export function activeRun({ summary: { run } }: ProjectView): RunView | null {
  return run && run.state !== "idle" ? run : null;
}

/** The run that starting one at `start` would resume. */
export function resumableRun(last: RunView | null, start: number): RunView | null {
  return last && start < (last.resume_by ?? 0) ? last : null;
}

export function awaitsReview(feature: FeatureView): boolean {
  return feature.awaits_review === true;
}

export function hasWorkLeft({ features }: ProjectView): boolean {
  return features.some((feature) => feature.status !== "completed");
}

export function isUnfinished(project: ProjectView): boolean {
  const { plan } = project.summary;
  if (project.features.some(awaitsReview)) return true;
  return plan !== null && !plan.only_errands && (plan.gate !== null || hasWorkLeft(project));
}

export function blocked({ features }: ProjectView): FeatureView[] {
  return features.filter((feature) => feature.status === "blocked");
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

export function runSummary(run: RunView, project: ProjectView): string {
  const landed = landedIn(run, project);
  const blockedCount = blocked(project).length;
  const proven = landed.filter((feature) => feature.proven).length;
  const tally = t("ui-project-built-and-proven", { n: landed.length, proven });
  return joinDots(
    t("ui-project-in-run", { n: run.number, tally }),
    blockedCount > 0 && t("ui-project-blocked-count", { n: blockedCount }),
    run.ended !== null && elapsedText(run.ended - run.started),
    costText(run.cost),
  );
}

/** A few words on where the project stands. */
export function projectStatus(project: ProjectView): string {
  const { plan } = project.summary;
  const run = activeRun(project);
  const toReview = project.features.filter(awaitsReview).length;
  if (!plan) return t("ui-common-no-plan-yet");
  if (run) return RUN_STATES[run.state];
  if (plan.gate === "spec")
    return plan.drafting ? t("ui-project-writing-the-spec") : t("ui-project-the-spec-awaits-you");
  if (plan.gate === "plan")
    return plan.drafting ? t("ui-project-writing-the-plan") : t("ui-project-the-plan-awaits-you");
  if (toReview > 0) return t("ui-project-to-review-count", { n: toReview });
  return hasWorkLeft(project) ? t("ui-common-ready-to-run") : t("ui-common-finished");
}
