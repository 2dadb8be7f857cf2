/** Quantities and the protocol's names, as people read them. */
import { said } from "../executor/said";
import { language, t } from "../language";
import type {
  Cost,
  Counts,
  RoleSetting,
  Evidence,
  EvidenceKind,
  FeatureId,
  FlagKind,
  Role,
  RunState,
  Stage,
  StopReason,
} from "../protocol";

export function dollars(usd: number): string {
  return `$${usd.toFixed(2)}`;
}

export function costText({ usd, partly_unknown, subscription_tokens }: Cost): string {
  const used =
    subscription_tokens > 0 &&
    t("{{tokens}} tokens on a subscription", {
      tokens: subscription_tokens.toLocaleString(language(), { notation: "compact" }),
    });
  if (!partly_unknown) return joinDots((usd > 0 || !used) && dollars(usd), used);
  return joinDots(usd > 0 ? t("at least {{amount}}", { amount: dollars(usd) }) : t("cost unknown"), used);
}

export function billedTo(payer: string): string {
  return t("Billed to {{payer}}", { payer: said(payer) });
}

/** Time that has passed, rounded down as in a report. */
export function elapsed(millis: number): string {
  return span(millis - (millis % (millis < 60_000 ? 1000 : 60_000)));
}

export function span(millis: number): string {
  const seconds = Math.max(0, Math.round(millis / 1000));
  if (seconds < 60) return `${seconds} s`;
  const minutes = Math.round(seconds / 60);
  if (minutes < 60) return `${minutes} min`;
  if (minutes >= 48 * 60) return `${Math.round(minutes / (24 * 60))} d`;
  const hours = `${Math.floor(minutes / 60)} h`;
  return minutes % 60 === 0 ? hours : `${hours} ${minutes % 60} min`;
}

export function clock(time: number): string {
  return new Date(time).toTimeString().slice(0, "00:00".length);
}

/** A time, with its weekday unless it is today's, and its date where the weekday could be another week's. */
export function moment(time: number): string {
  const day = new Date(time);
  if (day.toDateString() === new Date().toDateString()) return clock(time);
  const far = Math.abs(time - Date.now()) > 5 * 24 * 3_600_000;
  const date = far ? ({ day: "numeric", month: "short" } as const) : {};
  return `${day.toLocaleDateString(language(), { weekday: "short", ...date })} ${clock(time)}`;
}

export function featureTag(id: FeatureId): string {
  return `#${id}`;
}

export function featureTags(ids: FeatureId[]): string {
  return ids.map(featureTag).join(", ");
}

export function shortId(oid: string): string {
  return oid.slice(0, 8);
}

export function countsText({ passed, failed, skipped }: Counts): string {
  return joinDots(
    (passed > 0 || failed === 0) && t("{{n}} passed", { n: passed }),
    failed > 0 && t("{{n}} failed", { n: failed }),
    skipped > 0 && t("{{n}} skipped", { n: skipped }),
  );
}

export function joinDots(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(" · ");
}

/** Typed text, or null where there is none. */
export function trimmedOrNull(text: string): string | null {
  return text.trim() || null;
}

export const STAGES: Record<Stage, { name: string; doing: string }> = {
  test: { name: t("Test"), doing: t("Writing tests") },
  red: { name: t("Red"), doing: t("Seeing them fail") },
  build: { name: t("Build"), doing: t("Building") },
  check: { name: t("Check"), doing: t("Checking") },
  review: { name: t("Review"), doing: t("In review") },
  land: { name: t("Land"), doing: t("Landing") },
};

export const ROLES: Record<Role, string> = {
  planner: t("Planner"),
  tester: t("Tester"),
  implementer: t("Implementer"),
  reviewer: t("Reviewer"),
  security: t("Security reviewer"),
};

export const ROLE_SETTINGS: Record<RoleSetting, string> = {
  default: t("Default"),
  ...ROLES,
  fallback: t("While another must wait"),
  retry: t("After a failed attempt"),
};

const EVIDENCE: Record<EvidenceKind, string> = {
  tests: t("Tests"),
  red: t("Red"),
  build: t("Build"),
  setup: t("Setup"),
  locks: t("Locked tests"),
  verification: t("Verification"),
  tripwire: t("Tripwire"),
  held_out: t("Held-out tests"),
  verify: t("Project checks"),
  hook: t("Pre-commit hook"),
  earlier: t("Earlier features"),
  old_setup: t("Earlier set-up"),
  secrets: t("Secrets"),
  example: t("Example"),
  ruling: t("Ruling"),
  review: t("Review"),
  security: t("Security review"),
  merge: t("Merge"),
  screenshot: t("Screenshot"),
};

const CLAIMS: Partial<Record<EvidenceKind, string>> = {
  red: t("Failed before the code"),
  verification: t("Passes on a clean checkout"),
  tripwire: t("Its tests really run"),
  held_out: t("Passes tests it never saw"),
  verify: t("The project's checks pass"),
  earlier: t("An earlier feature still passes"),
};

/** What a piece of evidence shows if it held, else what was tried. */
export function claim({ kind, held, summary }: Evidence): string {
  // Only the summary says which other feature the evidence is about.
  const id = held && /^(?:Just before )?(#\S+)(?:,| still holds:) /.exec(summary)?.[1];
  if (id && kind === "earlier") return t("{{id}} still passes", { id });
  if (id && kind === "red") return t("Failed just before {{id}}", { id });
  return (held && CLAIMS[kind]) || EVIDENCE[kind];
}

/** Whether the claim and the command say all that the summary does. */
export function isPlain({ kind, held, command }: Evidence): boolean {
  return held && command !== null && kind in CLAIMS;
}

function label(words: string): string {
  return said(words).replace(/^./, (first) => first.toUpperCase());
}

/** The heaviest first. */
export const FLAGS: Record<FlagKind, string> = {
  example_failed: label("example fails"),
  regressed: label("regressed"),
  outdated: label("outdated"),
  simulated: label("simulated"),
  missing: label("missing"),
  not_shown: label("not fully proven"),
  lines_dropped: label("lines dropped in a conflict"),
  large_change: label("large change"),
  assumption: label("assumption"),
  test_amended: label("test amended"),
  old_tests_changed: label("old tests changed"),
  runner_changed: label("test set-up changed"),
  flaky: label("flaky"),
  unamended: label("not amended"),
};

export const RUN_STATES: Record<RunState, string> = {
  idle: t("Not running"),
  running: t("Running"),
  waiting: t("Waiting"),
  paused: t("Paused"),
};

export const STOP_REASONS: Record<StopReason, string> = {
  done: said("Everything asked for is built"),
  blocked: said("The remaining features need you"),
  guided: said("The first feature is ready for a look"),
  max_features: said("The cap on features is reached"),
  deadline: said("The stop time is reached"),
  budget: said("The budget is used up"),
  agent_failing: said("The agent keeps failing"),
  baseline: said("The project's own checks fail before any change"),
  stopped: said("You stopped the run"),
  interrupted: said("The run was interrupted"),
  no_progress: said("Several iterations in a row brought nothing new"),
};
