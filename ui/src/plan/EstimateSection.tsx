import type { ReactNode } from "react";
import { Section } from "../components/Section";
import { t } from "../i18n/catalogue";
import { costText, durationText, joinDots } from "../i18n/format";
import type { Estimate } from "../protocol";

export function EstimateSection({ estimate: { features, seconds, cost, basis } }: { estimate: Estimate }): ReactNode {
  return (
    <Section title={t("ui-plan-estimate")}>
      <div data-testid="estimate">
        <strong>
          {joinDots(
            t("ui-plan-features-left", { n: features }),
            t("ui-plan-about-time", { time: durationText(seconds * 1000) }),
            cost && costText(cost),
          )}
        </strong>
        <p className="muted small">
          {basis === 0 ? t("ui-plan-estimate-default") : t("ui-plan-estimate-basis", { n: basis })}
        </p>
      </div>
    </Section>
  );
}
