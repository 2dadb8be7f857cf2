import type { ReactNode } from "react";
import { TableForm } from "../form/TableForm";
import { t } from "../i18n/catalogue";
import { dollars } from "../i18n/format";
import { leftOutText } from "../prices/Unpriced";
import type { SettingsView } from "../protocol";

export function Limits({ settings }: { settings: SettingsView }): ReactNode {
  const { limits, pricing, spent_this_month: spent } = settings;
  const spending = (
    <p data-testid="spent">
      {t("ui-settings-month-spending", { spent: dollars(spent), month: dollars(limits.monthly_budget) })}{" "}
      {leftOutText(pricing)}
    </p>
  );
  return (
    <div className="panel stack">
      <p className="muted small">{t("ui-settings-limits-help")}</p>
      <TableForm table={{ type: "limits" }} testId="limits" note={spending} />
    </div>
  );
}
