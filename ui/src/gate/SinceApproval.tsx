import type { ReactNode } from "react";
import { ProposedEdit } from "../diff/Changes";
import { t } from "../language";
import { featureTag } from "../model/format";
import { Notice } from "../components/Notice";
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
        <Notice tone="amber" title={t("This affects")} testId="affected">
          {plan.affected.map((id) => `${featureTag(id)} ${names.get(id) ?? ""}`).join("\n")}
        </Notice>
      ) : (
        <Notice tone="blue" title={t("No feature is affected")} />
      )}
      <ProposedEdit diff={diff} />
    </div>
  );
}
