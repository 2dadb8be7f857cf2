/** Formats costs, times, ids and counts. */
import type { Cost, Counts, FeatureId, Message } from "../protocol";
import { t } from "./catalogue";
import { language } from "./language";

export function dollars(usd: number): string {
  return `$${usd.toFixed(2)}`;
}

export function tokensText(tokens: number): string {
  return tokens.toLocaleString(language(), { notation: "compact" });
}

export function costText({ usd, partly_unknown, subscription_tokens }: Cost): string {
  const used =
    subscription_tokens > 0 && t("ui-common-subscription-tokens", { tokens: tokensText(subscription_tokens) });
  if (!partly_unknown) return joinDots((usd > 0 || !used) && dollars(usd), used);
  return joinDots(usd > 0 ? t("ui-common-at-least", { amount: dollars(usd) }) : t("ui-common-cost-unknown"), used);
}

export function billedTo(payer: Message): string {
  return t("ui-common-billed-to", { payer });
}

/** Time that has passed, rounded down as in a report. */
export function elapsedText(millis: number): string {
  return durationText(millis - (millis % (millis < 60_000 ? 1000 : 60_000)));
}

export function durationText(millis: number): string {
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
export function timeText(time: number): string {
  const day = new Date(time);
  if (day.toDateString() === new Date().toDateString()) return clock(time);
  const far = Math.abs(time - Date.now()) > 5 * 24 * 3_600_000;
  const date = far ? ({ day: "numeric", month: "short" } as const) : {};
  return `${day.toLocaleDateString(language(), { weekday: "short", ...date })} ${clock(time)}`;
}

export function featureTag(id: FeatureId): string {
  return `#${id}`;
}

export function featureTitle({ id, name = "" }: { id: FeatureId; name?: string }): string {
  return `${featureTag(id)} ${name}`;
}

export function featureTags(ids: FeatureId[]): string {
  return ids.map(featureTag).join(", ");
}

export function shortId(oid: string): string {
  return oid.slice(0, 8);
}

export function countsText({ passed, failed, skipped }: Counts): string {
  return joinDots(
    (passed > 0 || failed === 0) && t("ui-common-tests-passed", { n: passed }),
    failed > 0 && t("ui-common-tests-failed", { n: failed }),
    skipped > 0 && t("ui-common-tests-skipped", { n: skipped }),
  );
}

export function joinDots(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(" · ");
}

/** Typed text, or null where there is none. */
export function trimmedOrNull(text: string): string | null {
  return text.trim() || null;
}

/** Such as `requirements RF-1, RF-2`, since the ids alone tell a newcomer nothing. Empty for none. */
export function requirementsText(ids: string[]): string {
  return ids.length === 0 ? "" : t("ui-common-requirement-ids", { n: ids.length, ids: ids.join(", ") });
}
