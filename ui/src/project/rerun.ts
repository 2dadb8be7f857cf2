/** Runs that one click starts. No sheet is shown, so they keep to what the user chose for the last run. */
import { sendAndSync } from "../executor/client";
import type { FeatureId, ProjectView, RunLimits, RunOptions } from "../protocol";
import { DEFAULT_RUN } from "./selectors";

export type Purpose = { type: "build"; only: FeatureId[] } | { type: "mend" } | { type: "carry on" };

function particulars(purpose: Purpose, last: RunLimits | undefined): Partial<RunOptions> {
  if (purpose.type === "build") return { only: purpose.only, unattended: true };
  if (!last) return {};
  const { max_features, guided, scope } = last;
  const deadline = last.deadline > Date.now() ? last.deadline : null;
  // Naming features starts a new run, and an interrupted one can be resumed until its stop time.
  const resumes = purpose.type === "carry on" && deadline !== null;
  return {
    max_features,
    deadline,
    unattended: !guided,
    mend: last.mend || purpose.type === "mend",
    only: scope.type === "only" && !resumes ? scope.features : [],
  };
}

export async function rerun({ summary: { id, run } }: ProjectView, purpose: Purpose): Promise<void> {
  const last = run?.limits;
  const terms = last && { jobs: last.jobs, budget: last.budget, supervised: last.mode === "supervised" };
  const options = { ...DEFAULT_RUN, ...terms, ...particulars(purpose, last) };
  await sendAndSync({ type: "run", project: id, options }, "project");
}
