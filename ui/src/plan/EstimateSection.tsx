import type { ReactNode } from "react";
import { plural, t } from "../language";
import { costText, joinDots, span } from "../model/format";
import { Section } from "../components/Section";
import type { Estimate } from "../protocol";

export function EstimateSection({ estimate: { features, seconds, cost, basis } }: { estimate: Estimate }): ReactNode {
  return (
    <Section title={t("Estimate")}>
      <div data-testid="estimate">
        <strong>
          {joinDots(
            plural(features, "1 feature left", "{{n}} features left"),
            t("about {{time}}", { time: span(seconds * 1000) }),
            cost && costText(cost),
          )}
        </strong>
        <p className="muted small">
          {basis === 0
            ? t("At 25 minutes each, one after the other. The cost is known once one is built.")
            : plural(basis, "From the one feature built so far.", "From the {{n}} features built so far.")}
        </p>
      </div>
    </Section>
  );
}
