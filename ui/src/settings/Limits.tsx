import { Button, NumberInput } from "@mantine/core";
import { useState } from "react";
import type { ReactNode } from "react";
import { useRequest } from "../executor/hooks";
import { updateSettings } from "../executor/settings";
import { t } from "../language";
import { dollars } from "../model/format";
import { FailureNotice } from "../components/Notice";
import type { LimitSettings, SettingsView } from "../protocol";

type Limit = keyof LimitSettings;

const FIELDS: [Limit, label: string, unit: "$" | "min" | null][] = [
  ["monthly_budget", t("Budget per month"), "$"],
  ["run_budget", t("Budget per run"), "$"],
  ["feature_budget", t("Budget per feature"), "$"],
  ["attempts", t("Attempts per feature"), null],
  ["run_minutes", t("Longest run"), "min"],
  ["session_minutes", t("Longest session"), "min"],
  ["stall_minutes", t("Longest time with no edit"), "min"],
  ["turns", t("Turns per session"), null],
];

export function Limits({
  settings: { limits: saved, spent_this_month: spent },
}: {
  settings: SettingsView;
}): ReactNode {
  const request = useRequest();
  const [typed, setTyped] = useState<Partial<Record<Limit, string | number>>>({});
  const limits = { ...saved };
  for (const [limit] of FIELDS) limits[limit] = Number(typed[limit] ?? saved[limit]);
  const changed = FIELDS.filter(([limit]) => limit in typed && limits[limit] !== saved[limit]);
  const isWrong = (limit: Limit): boolean => limit in typed && !(limits[limit] > 0);
  return (
    <form
      className="panel stack"
      onSubmit={(event) => {
        event.preventDefault();
        request.run("save", () => updateSettings({ type: "set_limits", limits }).then(() => setTyped({})));
      }}
    >
      <div className="field-grid">
        {FIELDS.map(([limit, label, unit]) => (
          <NumberInput
            key={limit}
            label={label}
            leftSection={unit === "$" && unit}
            rightSection={unit === "min" && <span className="muted small">{unit}</span>}
            rightSectionWidth={40}
            allowNegative={false}
            decimalScale={unit === "$" ? 2 : 0}
            hideControls
            error={isWrong(limit) && t("Type a number above zero")}
            value={typed[limit] ?? saved[limit]}
            onChange={(value) => setTyped({ ...typed, [limit]: value })}
            data-testid={`limit-${limit}`}
          />
        ))}
      </div>
      <FailureNotice failure={request.failure} />
      <div className="row">
        <p className="grow muted" data-testid="spent">
          {t("All projects have spent {{spent}} of {{month}} this month.", {
            spent: dollars(spent),
            month: dollars(saved.monthly_budget),
          })}
        </p>
        <Button
          type="submit"
          variant="amber"
          disabled={changed.length === 0 || changed.some(([limit]) => isWrong(limit))}
          loading={request.busy !== null}
          data-testid="save-limits"
        >
          {t("Save limits")}
        </Button>
      </div>
    </form>
  );
}
