/** What the user is told of models that run with no price. */
import { Button } from "@mantine/core";
import type { ReactNode } from "react";
import { useSettingsDraft } from "../hooks/useSettingsDraft";
import { t } from "../i18n/catalogue";
import { tokensText } from "../i18n/format";
import type { ModelPrice, Pricing } from "../protocol";
import { PriceForm } from "./PriceForm";

function unpriced(pricing: Pricing | undefined): ModelPrice[] {
  return pricing?.models.filter(({ source }) => source === "local" || source === "missing") ?? [];
}

/** Follows a sum in dollars. Even with every model priced, earlier sessions may have had no known cost. */
export function leftOutText(pricing: Pricing | undefined): string {
  const models = [...new Set(unpriced(pricing).map(({ model }) => model))];
  if (models.length === 0) return t("ui-tonight-unknown-left-out");
  return t("ui-tonight-unpriced-left-out", { models: models.join(", ") });
}

function CappedModel({ entry: { model, takes_price }, cap }: { entry: ModelPrice; cap: number }): ReactNode {
  const [editing, setEditing] = useSettingsDraft<boolean>(`pricing ${model}`, false);
  const close = (): void => setEditing(false);
  return (
    <div className="stack tight" data-testid="capped-model">
      <p className="small">{t("ui-tonight-unpriced-capped", { model, tokens: tokensText(cap) })}</p>
      {editing && (
        <PriceForm model={model} price={null} action={t("ui-settings-save-price")} onSaved={close} onCancel={close} />
      )}
      {takes_price && !editing && (
        <div>
          <Button size="xs" onClick={() => setEditing(true)} data-testid="price-capped-model">
            {t("ui-settings-set-price")}
          </Button>
        </div>
      )}
    </div>
  );
}

/** The models of `agents` that only the token cap limits, and that starting a run will not ask about. */
export function CappedModels({ pricing, agents }: { pricing: Pricing; agents: string[] }): ReactNode {
  return unpriced(pricing)
    .filter((entry) => !pricing.to_ask.includes(entry.model) && entry.agents.some((name) => agents.includes(name)))
    .map((entry) => <CappedModel key={`${entry.model} ${entry.agents.join()}`} entry={entry} cap={pricing.token_cap} />);
}
