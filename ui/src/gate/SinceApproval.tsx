import type { ReactNode } from "react";
import { Notice } from "../components/Notice";
import { ProposedEdit } from "../diff/Changes";
import { t } from "../i18n/catalogue";
import { featureTitle } from "../i18n/format";
import type { PlanView, ProjectView } from "../protocol";

export function SinceApproval({
  project,
  plan,
  diff,
}: {
  project: ProjectView;
  plan: PlanView;
  diff: string;
}): ReactNode {
  const names = new Map(project.features.map(({ brief }) => [brief.id, brief.name]));
  return (
    <div className="stack" data-testid="since-approval">
      {plan.affected.length > 0 ? (
        <Notice tone="amber" title={t("ui-gate-this-affects")} testId="affected">
          {plan.affected.map((id) => featureTitle({ id, name: names.get(id) })).join("\n")}
        </Notice>
      ) : (
        <Notice tone="blue" title={t("ui-gate-no-feature-is-affected")} />
      )}
      <ProposedEdit diff={diff} />
    </div>
  );
}
