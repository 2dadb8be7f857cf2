import type { ReactNode } from "react";
import { EditableRow } from "../form/EditableRow";
import { t } from "../i18n/catalogue";
import type { ProjectSummary } from "../protocol";

/** What one project's sandboxes may reach, or with no `summary` every project's. */
export function Grants({ summary }: { summary?: ProjectSummary }): ReactNode {
  return (
    <EditableRow
      table={{ type: "sandbox", project: summary?.id ?? null }}
      title={summary ? t("ui-settings-one-project", { project: summary.name }) : t("ui-settings-every-project")}
      blank={t("ui-settings-no-grants")}
      note={t("ui-settings-from-next-run")}
      testId={summary ? "project-grants" : "grants"}
    />
  );
}
