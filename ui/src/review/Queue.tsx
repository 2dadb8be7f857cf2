import { useEffect, useRef } from "react";
import type { ReactNode } from "react";
import { LongList } from "../components/LongList";
import { DiffStat, FeatureName, Mark, Verdict } from "../components/Marks";
import { findingText, withCode } from "../components/sentence";
import { t } from "../i18n/catalogue";
import { JourneyCounts } from "../journeys/JourneyStatus";
import type { FeatureId, FeatureView, QaView } from "../protocol";
import { isRisky } from "./order";

interface QueueProps {
  queue: FeatureView[];
  accepted: FeatureView[];
  selected: FeatureId | undefined;
  onSelect(id: FeatureId): void;
  qa: QaView | undefined;
  showsJourneys: boolean;
  onJourneys(): void;
}

/** The first thing to know about a feature: its most serious flag, or else what a reviewer noted. */
function Warning({ feature: { flags, reviewer_notes: notes = [] } }: { feature: FeatureView }): ReactNode {
  const [flag] = flags;
  const [note] = notes;
  return (
    <>
      {flag && <span className="flag-text muted small">{withCode(flag.text)}</span>}
      {note && (
        <span className="verdict amber small" data-testid="reviewer-notes">
          <Mark state="warning" />
          {t("ui-review-reviewer-notes", { n: notes.length })}
        </span>
      )}
      {note && !flag && <span className="flag-text muted small">{findingText(note)}</span>}
    </>
  );
}

export function Queue({ queue, accepted, selected, onSelect, qa, showsJourneys, onJourneys }: QueueProps): ReactNode {
  const list = useRef<HTMLElement>(null);
  const current = showsJourneys ? "journeys" : selected;
  useEffect(() => {
    if (current) list.current?.querySelector('[aria-current="true"]')?.scrollIntoView({ block: "nearest" });
  }, [current]);
  const risky = queue.filter(isRisky);
  const groups = {
    [t("ui-review-look-first")]: risky,
    [risky.length > 0 ? t("ui-review-the-rest") : t("ui-common-to-review")]: queue.filter(
      (feature) => !isRisky(feature),
    ),
    [t("ui-common-accepted")]: accepted,
  };
  return (
    <nav ref={list} className="queue" aria-label={t("ui-review-features")}>
      <button type="button" aria-current={showsJourneys} onClick={onJourneys} data-testid="review-journeys">
        <strong>{t("ui-common-journeys")}</strong>
        <JourneyCounts qa={qa} />
      </button>
      {Object.entries(groups)
        .filter(([, features]) => features.length > 0)
        .map(([title, features]) => (
          <section key={title}>
            <h2 className="section-label">{title}</h2>
            <LongList
              as="div"
              style={{ gap: 2 }}
              items={features}
              estimate={() => 60}
              target={{ key: current, at: features.findIndex(({ brief }) => brief.id === current), align: "auto" }}
              renderRow={(feature) => (
                <button
                  key={feature.brief.id}
                  type="button"
                  aria-current={feature.brief.id === selected}
                  onClick={() => onSelect(feature.brief.id)}
                  data-testid={`review-${feature.brief.id}`}
                  data-accepted={feature.accepted}
                >
                  <strong>
                    <FeatureName brief={feature.brief} />
                  </strong>
                  <span className="details-row muted">
                    <Verdict feature={feature} />
                    {feature.reworked && !feature.accepted && <span className="blue">{t("ui-review-reworked")}</span>}
                    {feature.security_reviewed ? (
                      <span>{t("ui-review-touches-data-or-access")}</span>
                    ) : (
                      feature.size && <DiffStat size={feature.size} />
                    )}
                  </span>
                  {!feature.accepted && <Warning feature={feature} />}
                </button>
              )}
            />
          </section>
        ))}
    </nav>
  );
}
