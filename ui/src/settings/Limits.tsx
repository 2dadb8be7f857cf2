import type { ReactNode } from "react";
import { TableForm } from "../form/TableForm";
import { t } from "../i18n/catalogue";
import { dollars } from "../i18n/format";
import type { SettingsView } from "../protocol";

export function Limits({ settings: { limits, spent_this_month: spent } }: { settings: SettingsView }): ReactNode {
  const spending = (
    <p data-testid="spent">
      {t("ui-settings-month-spending", { spent: dollars(spent), month: dollars(limits.monthly_budget) })}
    </p>
  );
  return (
    <div className="panel stack">
      <p className="muted small">{t("ui-settings-limits-help")}</p>
      <TableForm table={{ type: "limits" }} testId="limits" note={spending} />
    </div>
  );
}
