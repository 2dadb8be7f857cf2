import { Button, NumberInput, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { ExplainedButton } from "../components/ExplainedButton";
import { FailureNotice } from "../components/Notice";
import { updateSettings } from "../executor/settings";
import { useRequest } from "../executor/useRequest";
import { useSettingsDraft } from "../hooks/useSettingsDraft";
import { t } from "../i18n/catalogue";
import type { Price, SettingsView } from "../protocol";
import { RATES, readRates, typedRates } from "./rates";

interface Draft {
  name: string;
  typed: ReturnType<typeof typedRates>;
}

interface PriceFormProps {
  /** With none, the form asks for it. */
  model: string | null;
  price: Price | null;
  action: string;
  onSaved(settings: SettingsView): void;
  onCancel?(): void;
}

export function PriceForm({ model, price: before, action, onSaved, onCancel }: PriceFormProps): ReactNode {
  const request = useRequest();
  const [draft, setDraft] = useSettingsDraft<Draft | null>(`typed price ${model}`, null);
  const { name, typed } = draft ?? { name: model ?? "", typed: typedRates(before) };
  const price = readRates(typed);
  const save = async (): Promise<void> => {
    const settings = await updateSettings({ type: "set_price", model: name, price });
    setDraft(null);
    onSaved(settings);
  };
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        request.run("save", save);
      }}
    >
      {model === null && (
        <TextInput
          label={t("ui-agent-model")}
          className="mono"
          spellCheck={false}
          value={name}
          onChange={(event) => setDraft({ name: event.currentTarget.value, typed })}
          data-testid="price-model"
        />
      )}
      <div className="rate-fields">
        {RATES.map(([rate, label]) => (
          <NumberInput
            key={rate}
            label={label}
            placeholder={rate.startsWith("cache") ? t("ui-settings-optional") : undefined}
            leftSection="$"
            allowNegative={false}
            hideControls
            value={typed[rate]}
            onChange={(value) => setDraft({ name, typed: { ...typed, [rate]: value } })}
            data-autofocus={rate === "input" || undefined}
            data-testid={`price-${rate}`}
          />
        ))}
      </div>
      <FailureNotice failure={request.failure} />
      <div className="row">
        <p className="grow muted small">{t("ui-settings-rates-help")}</p>
        {onCancel && (
          <Button
            variant="subtle"
            onClick={() => {
              setDraft(null);
              onCancel();
            }}
          >
            {t("ui-common-cancel")}
          </Button>
        )}
        <ExplainedButton
          type="submit"
          variant="amber"
          disabledReason={
            name.trim() ? !price && t("ui-settings-price-needs-rates") : t("ui-settings-price-needs-model")
          }
          loading={request.busy !== null}
          data-testid="save-price"
        >
          {action}
        </ExplainedButton>
      </div>
    </form>
  );
}
