import { Button } from "@mantine/core";
import type { ReactNode } from "react";
import { FailureNotice } from "../components/Notice";
import { updateSettings } from "../executor/settings";
import { useRequest } from "../executor/useRequest";
import { useSettingsDraft } from "../hooks/useSettingsDraft";
import { labelOf, t } from "../i18n/catalogue";
import { joinDots } from "../i18n/format";
import type { ModelPrice, Pricing } from "../protocol";
import { PriceForm } from "./PriceForm";
import { ratesText } from "./rates";
import { TokenCap } from "./TokenCap";

function Model({ entry: { model, agents, price, source, takes_price } }: { entry: ModelPrice }): ReactNode {
  const request = useRequest();
  const [editing, setEditing] = useSettingsDraft<boolean>(`pricing ${model}`, false);
  const close = (): void => setEditing(false);
  const users = agents.length > 0 ? t("ui-settings-used-by", { agents: agents.join(", ") }) : t("ui-settings-unused");
  return (
    <li className="stack" data-testid={`model-${model}`}>
      <div className="row wrap">
        <div className="grow">
          <div className="row wrap">
            <h3>{model}</h3>
            <span className={`chip ${source === "missing" ? "amber" : "muted"}`}>{labelOf("price", source)}</span>
          </div>
          <p className="muted small prose">{joinDots(users, price && ratesText(price))}</p>
        </div>
        {takes_price && !editing && (
          <Button size="xs" onClick={() => setEditing(true)} data-testid="set-price">
            {price ? t("ui-settings-change-price") : t("ui-settings-set-price")}
          </Button>
        )}
        {source === "table" && !editing && (
          <Button
            size="xs"
            {...request.button("remove", () => updateSettings({ type: "set_price", model, price: null }))}
            data-testid="remove-price"
          >
            {t("ui-settings-remove")}
          </Button>
        )}
      </div>
      {editing && (
        <PriceForm model={model} price={price} action={t("ui-settings-save-price")} onSaved={close} onCancel={close} />
      )}
      <FailureNotice failure={request.failure} />
    </li>
  );
}

/** The models in use with their prices, the user's other prices, and the cap for models that have none. */
export function Prices({ pricing }: { pricing: Pricing }): ReactNode {
  const [adding, setAdding] = useSettingsDraft<boolean>("adding a price", false);
  const close = (): void => setAdding(false);
  return (
    <ul className="panel rows" data-testid="prices">
      {pricing.models.map((entry) => (
        <Model key={`${entry.model} ${entry.agents.join()}`} entry={entry} />
      ))}
      <li>
        {adding ? (
          <PriceForm model={null} price={null} action={t("ui-settings-save-price")} onSaved={close} onCancel={close} />
        ) : (
          <div className="row">
            <p className="grow muted small">{t("ui-settings-prices-help")}</p>
            <Button size="xs" onClick={() => setAdding(true)} data-testid="add-price">
              {t("ui-settings-add-price")}
            </Button>
          </div>
        )}
      </li>
      <li>
        <TokenCap pricing={pricing} action={t("ui-settings-save")} />
      </li>
    </ul>
  );
}
