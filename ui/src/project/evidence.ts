import type { MarkState } from "../components/Marks";
import { argumentOf, labelOf, t } from "../i18n/catalogue";
import { findMessage, isMessage } from "../i18n/codes";
import { featureTag } from "../i18n/format";
import type { Evidence, EvidenceKind, Message } from "../protocol";

const CLAIMS: Partial<Record<EvidenceKind, string>> = {
  red: t("ui-project-claim-red"),
  verification: t("ui-project-claim-verification"),
  tripwire: t("ui-project-claim-tripwire"),
  held_out: t("ui-project-claim-held-out"),
  verify: t("ui-project-claim-verify"),
  earlier: t("ui-project-claim-earlier"),
};

/** What a piece of evidence shows if it held, else what was tried. */
export function claim({ kind, held, summary, findings }: Evidence): string {
  if (kind === "strength" && findings.length > 0) return t("ui-review-missed-faults", { n: findings.length });
  if (isMessage(summary, "noTestForNote")) return t("ui-project-claim-no-test-for-note");
  if (isMessage(summary, "noMoreTests")) return t("ui-project-claim-no-more-tests");
  const other = held && argumentOf(summary, "feature");
  if (other && kind === "earlier") return t("ui-project-claim-still-passes", { id: featureTag(other) });
  if (other && kind === "red") return t("ui-project-claim-failed-before", { id: featureTag(other) });
  return (held && CLAIMS[kind]) || labelOf("evidence", kind);
}

/** The kinds whose command can be meant to fail. */
const MEANT_TO_FAIL = new Set<EvidenceKind>(["red", "tripwire", "complaint", "example"]);
/** The kinds that also hold when they have found something. */
const MAY_HAVE_FINDINGS = new Set<EvidenceKind>(["strength", "criteria", "review", "security"]);

function isMeasuredInFull(strength: Message): boolean {
  return findMessage(strength, "mutantsNoticed")?.args.n !== 0 && !isMessage(strength, "filesNotMutated");
}

/** Only what passed, was measured in full and left nothing to read gets a tick. */
export function markOf({ kind, held, summary, findings, command, session }: Evidence): MarkState {
  if (!held) return "failed";
  if (isMessage(summary, "noTestForNote") || isMessage(summary, "noMoreTests")) return "none";
  if (command && command.exit !== 0) return MEANT_TO_FAIL.has(kind) ? "failed as it should" : "warning";
  if (findings.length > 0 && MAY_HAVE_FINDINGS.has(kind)) return "warning";
  if (kind === "criteria") return argumentOf(summary, "covered") === null ? "none" : "passed";
  if (kind === "strength") return session !== null && isMeasuredInFull(summary) ? "passed" : "none";
  return "passed";
}

/** Whether the claim and the command say all that the summary does. A summary in plain text may say more. */
export function isSummaryRedundant({ kind, held, command, summary }: Evidence): boolean {
  return held && typeof summary !== "string" && command !== null && kind in CLAIMS;
}

/** A check that nearly always passes. If it had to undo changes to some files first, it is worth reading. */
export function isRoutine({ kind, held, summary }: Evidence): boolean {
  return held && (kind === "locks" || kind === "secrets") && typeof summary !== "string" && !summary.args.files;
}
