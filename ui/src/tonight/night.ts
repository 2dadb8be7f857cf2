import { t } from "../language";
import type { RunOptions } from "../protocol";
import { nextTime } from "./stopTime";

/** The sheet's fields, as typed. A blank one takes its default. */
export interface Night {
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

export const USUAL_NIGHT: Night = {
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

export type Mistakes = Partial<Record<keyof Night, string>>;

/** A number field holds text while it is blank or half typed (`2.`). */
function numberIn(field: string | number): number | null {
  return field === "" ? null : Number(field);
}

/** The stop time is the first such time after the start. */
export function readNight(night: Night, now: number): { options: RunOptions; mistakes: Mistakes } {
  const start = nextTime(night.from, now);
  const options = {
    start_at: start,
    deadline: nextTime(night.until, start ?? now),
    nightly: night.nightly,
    budget: numberIn(night.budget),
    max_features: numberIn(night.cap),
    jobs: numberIn(night.jobs),
    unattended: !night.look,
    supervised: night.supervised,
    mend: night.mend,
  };
  const mistakes: Mistakes = {};
  if (night.from.trim() && start === null) mistakes.from = t("Type a time, such as 23:00");
  if (night.until.trim() && options.deadline === null) mistakes.until = t("Type a time, such as 07:00");
  for (const field of ["budget", "cap", "jobs"] as const) {
    if (!((numberIn(night[field]) ?? 1) > 0)) mistakes[field] = t("Type a number above zero");
  }
  return { options, mistakes };
}
