/** Quantities and the protocol's names, as people read them. */
import type { Cost, Counts, EvidenceKind, FeatureId, FlagKind, Role, Stage, StopReason } from "../protocol";

export function count(n: number, noun: string): string {
  return `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
}

export function dollars(usd: number): string {
  return `$${usd.toFixed(2)}`;
}

export function costText({ usd, partly_unknown }: Cost): string {
  if (!partly_unknown) return dollars(usd);
  return usd > 0 ? `at least ${dollars(usd)}` : "cost unknown";
}

export function span(millis: number): string {
  const seconds = Math.max(0, Math.round(millis / 1000));
  if (seconds < 60) return `${seconds} s`;
  const minutes = Math.round(seconds / 60);
  if (minutes < 60) return `${minutes} min`;
  const hours = `${Math.floor(minutes / 60)} h`;
  return minutes % 60 === 0 ? hours : `${hours} ${minutes % 60} min`;
}

const CLOCK = new Intl.DateTimeFormat("en-GB", { hour: "2-digit", minute: "2-digit" });

export function clock(time: number): string {
  return CLOCK.format(time);
}

export function tag(id: FeatureId): string {
  return /^\d/.test(id) ? `#${id}` : id;
}

export function tags(ids: FeatureId[]): string {
  return ids.map(tag).join(", ");
}

export function shortId(oid: string): string {
  return oid.slice(0, 8);
}

export function countsText({ passed, failed, skipped }: Counts): string {
  return dotted(`${passed} passed`, failed > 0 && `${failed} failed`, skipped > 0 && `${skipped} skipped`);
}

export function dotted(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(" · ");
}

/** Typed text, or null where there is none. */
export function given(text: string): string | null {
  return text.trim() || null;
}

export const STAGES: Record<Stage, { name: string; doing: string }> = {
  test: { name: "Test", doing: "Writing tests" },
  red: { name: "Red", doing: "Seeing them fail" },
  build: { name: "Build", doing: "Building" },
  check: { name: "Check", doing: "Checking" },
  review: { name: "Review", doing: "In review" },
  land: { name: "Land", doing: "Landing" },
};

export const ROLES: Record<Role, string> = {
  planner: "Planner",
  tester: "Tester",
  implementer: "Implementer",
  reviewer: "Reviewer",
  security: "Security reviewer",
};

export const EVIDENCE: Record<EvidenceKind, string> = {
  tests: "Tests",
  red: "Red",
  build: "Build",
  setup: "Setup",
  locks: "Locks",
  verification: "Verification",
  tripwire: "Tripwire",
  held_out: "Held-out tests",
  verify: "Project checks",
  hook: "Pre-commit hook",
  earlier: "Earlier features",
  secrets: "Secrets",
  example: "Example",
  ruling: "Ruling",
  review: "Review",
  security: "Security review",
  merge: "Merge",
};

/** The heaviest first. */
export const FLAGS: Record<FlagKind, string> = {
  example_failed: "Example fails",
  regressed: "Regressed",
  simulated: "Simulated",
  missing: "Missing",
  not_shown: "Not shown",
  test_amended: "Test amended",
  old_tests_changed: "Old tests changed",
  runner_changed: "Test set-up changed",
  flaky: "Flaky",
};

export const STOP_REASONS: Record<StopReason, string> = {
  done: "Every feature is built",
  blocked: "The remaining features need you",
  guided: "The first feature is ready for a look",
  max_features: "The feature cap is reached",
  deadline: "The stop time is reached",
  budget: "The budget is used up",
  agent_failing: "The agent keeps failing",
  baseline: "The project's own checks fail before any change",
  stopped: "You stopped the run",
  interrupted: "The run was interrupted",
};
