import { Checkbox, NumberInput, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { t } from "../i18n/catalogue";
import { clock, dollars, durationText, timeText } from "../i18n/format";
import { leftOutText } from "../prices/Unpriced";
import type { RunOptions, RunView, SettingsView } from "../protocol";
import { blankLimits } from "./runForm";
import type { FieldErrors, RunForm } from "./runForm";

const BELOW = ["label", "input", "description", "error"] satisfies ("label" | "input" | "description" | "error")[];

interface LimitFieldsProps {
  form: RunForm;
  options: RunOptions;
  errors: FieldErrors;
  settings: SettingsView;
  /** The run that starting would resume. */
  resumed: RunView | null;
  now: number;
  set(part: Partial<RunForm>): void;
}

export function LimitFields({ form, options, errors, settings, resumed, now, set }: LimitFieldsProps): ReactNode {
  const { limits } = settings;
  const start = options.start_at ?? now;
  const blank = blankLimits(limits, resumed, start);
  const stop = options.deadline ?? blank.deadline;
  const wasNightly = Boolean(resumed?.limits.nightly);
  const time = (field: "from" | "until", label: string, usual: string, reading: string | false): ReactNode => (
    <TextInput
      label={label}
      placeholder={usual}
      inputWrapperOrder={BELOW}
      description={!errors[field] && reading}
      error={errors[field]}
      value={form[field]}
      onChange={(event) => set({ [field]: event.currentTarget.value })}
      data-autofocus={field === "from" || undefined}
      data-testid={`run-${field}`}
    />
  );
  const number = (field: "budget" | "cap" | "jobs", label: string, usual: string): ReactNode => (
    <NumberInput
      label={label}
      placeholder={usual}
      error={errors[field]}
      leftSection={field === "budget" && "$"}
      allowNegative={false}
      decimalScale={field === "budget" ? 2 : 0}
      hideControls
      value={form[field]}
      onChange={(value) => set({ [field]: value })}
      data-testid={`run-${field}`}
    />
  );
  return (
    <>
      <div className="two-fields">
        {time(
          "from",
          t("ui-tonight-start-at"),
          t("ui-tonight-now"),
          start > now && t("ui-tonight-starts-in", { span: durationText(start - now) }),
        )}
        {time(
          "until",
          t("ui-tonight-stop-by"),
          clock(stop),
          t("ui-tonight-stop-time-reading", { time: timeText(stop), span: durationText(stop - start) }),
        )}
      </div>
      <div className="three-fields">
        {number("budget", t("ui-common-budget"), String(blank.budget))}
        {number("cap", t("ui-tonight-feature-cap"), String(blank.max_features ?? t("ui-common-none")))}
        {number("jobs", t("ui-tonight-at-a-time"), blank.automatic_jobs ? t("ui-tonight-automatic") : String(blank.jobs))}
      </div>
      {blank.automatic_jobs && form.jobs === "" && <p className="muted small">{t("ui-tonight-automatic-note")}</p>}
      <p className="muted small">
        {t("ui-tonight-budget-note", {
          feature: dollars(blank.feature_budget),
          spent: dollars(settings.spent_this_month),
          month: dollars(limits.monthly_budget),
        })}{" "}
        {leftOutText(settings.pricing)}
      </p>
      {settings.qa && <p className="muted small">{t("ui-tonight-qa-note")}</p>}
      <Checkbox
        label={t("ui-tonight-nightly-option")}
        checked={form.nightly || wasNightly}
        description={wasNightly && t("ui-tonight-kept-option")}
        disabled={wasNightly}
        onChange={() => set({ nightly: !form.nightly })}
        data-testid="run-nightly"
      />
    </>
  );
}
