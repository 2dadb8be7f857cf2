import { t } from "../i18n/catalogue";
import type { LimitSettings, RunLimits, RunOptions, RunView } from "../protocol";
import { nextTime } from "./stopTime";

/** The sheet's fields, as typed. A blank one takes its default. */
export interface RunForm {
  from: string;
  until: string;
  nightly: boolean;
  budget: string | number;
  cap: string | number;
  jobs: string | number;
  /** Stop after the project's first feature. */
  look: boolean;
  supervised: boolean;
  mend: boolean;
}

export const EMPTY_RUN_FORM: RunForm = {
  from: "",
  until: "",
  nightly: false,
  budget: "",
  cap: "",
  jobs: "",
  look: true,
  supervised: false,
  mend: false,
};

export type FieldErrors = Partial<Record<keyof RunForm, string>>;

/** A number field holds text while it is blank or half typed (`2.`). */
function numberIn(field: string | number): number | null {
  return field === "" ? null : Number(field);
}

/** The stop time is the first such time after the start. */
export function readRunForm(form: RunForm, now: number): { options: RunOptions; errors: FieldErrors } {
  const start = nextTime(form.from, now);
  const options = {
    start_at: start,
    deadline: nextTime(form.until, start ?? now),
    nightly: form.nightly,
    budget: numberIn(form.budget),
    max_features: numberIn(form.cap),
    jobs: numberIn(form.jobs),
    unattended: !form.look,
    supervised: form.supervised,
    mend: form.mend,
  };
  const errors: FieldErrors = {};
  if (form.from.trim() && start === null) errors.from = t("ui-tonight-bad-start-time");
  if (form.until.trim() && options.deadline === null) errors.until = t("ui-tonight-bad-stop-time");
  for (const field of ["budget", "cap", "jobs"] as const) {
    if (!((numberIn(form[field]) ?? 1) > 0)) errors[field] = t("ui-common-not-positive");
  }
  return { options, errors };
}

export type BlankLimits = Pick<RunLimits, "deadline" | "budget" | "feature_budget" | "max_features" | "jobs" | "automatic_jobs">;

/** What applies where a field is left blank. A run that is resumed keeps its own limits. */
export function blankLimits(usual: LimitSettings, resumed: RunView | null, start: number): BlankLimits {
  return (
    resumed?.limits ?? {
      deadline: start + usual.run_minutes * 60_000,
      budget: usual.run_budget,
      feature_budget: usual.feature_budget,
      max_features: null,
      jobs: 1,
      automatic_jobs: true,
    }
  );
}
