import { Button, NativeSelect, PasswordInput, TextInput } from "@mantine/core";
import { useState } from "react";
import type { ReactNode } from "react";
import { ExplainedButton } from "../components/ExplainedButton";
import { FailureNotice } from "../components/Notice";
import { send } from "../executor/client";
import { updateSettings } from "../executor/settings";
import { useRequest } from "../executor/useRequest";
import { TableForm, useFormOpen } from "../form/TableForm";
import { WEBHOOK_KINDS } from "../form/texts";
import { useSettingsDraft } from "../hooks/useSettingsDraft";
import { useSecret } from "../hooks/useSecret";
import { t } from "../i18n/catalogue";
import { trimmedOrNull } from "../i18n/format";
import type { Webhook, WebhookKind } from "../protocol";

const FROM_VARIABLE = { type: "webhook", name: null } as const;

function WebhookRow({ webhook: { name, kind } }: { webhook: Webhook }): ReactNode {
  const request = useRequest<"test" | "remove">();
  const [delivered, setDelivered] = useState(false);
  const test = (): void => {
    setDelivered(false);
    request.run("test", () => send({ type: "test_webhook", name }).then(() => setDelivered(true)));
  };
  return (
    <li className="stack tight" data-testid={`webhook-${name}`}>
      <div className="row">
        <h3 className="truncate">{name}</h3>
        <span className="chip muted">{WEBHOOK_KINDS[kind]}</span>
        <output className="grow green small">{delivered && t("ui-settings-the-test-was-delivered")}</output>
        <Button size="xs" loading={request.busy === "test"} onClick={test} data-testid="test-webhook">
          {t("ui-settings-send-a-test")}
        </Button>
        <Button
          size="xs"
          {...request.button("remove", () => updateSettings({ type: "remove_webhook", name }))}
          data-testid="remove-webhook"
        >
          {t("ui-settings-remove")}
        </Button>
      </div>
      <FailureNotice failure={request.failure} />
    </li>
  );
}

function NewWebhook({ others }: { others: Webhook[] }): ReactNode {
  const request = useRequest();
  const [kind, setKind] = useSettingsDraft<WebhookKind>("webhook kind", "slack");
  const [name, setName] = useSettingsDraft<string>("webhook name", "");
  const [address, setAddress] = useSecret<string>("webhook address", "");
  const replaces = others.some((other) => other.name === (trimmedOrNull(name) ?? kind));
  const save = async (): Promise<void> => {
    await updateSettings({
      type: "set_webhook",
      webhook: { name: trimmedOrNull(name) ?? kind, kind },
      address: address.trim(),
    });
    setName("");
    setAddress("");
  };
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        request.run("save", save);
      }}
    >
      <p className="muted">{t("ui-settings-webhook-help")}</p>
      <div className="row" style={{ alignItems: "flex-end" }}>
        <NativeSelect
          label={t("ui-settings-service")}
          data={Object.entries(WEBHOOK_KINDS).map(([value, label]) => ({ value, label }))}
          value={kind}
          onChange={(event) => setKind(event.currentTarget.value as WebhookKind)}
          data-testid="webhook-kind"
        />
        <TextInput
          label={t("ui-common-name")}
          w={130}
          placeholder={kind}
          value={name}
          onChange={(event) => setName(event.currentTarget.value)}
        />
        <PasswordInput
          className="grow"
          label={t("ui-settings-address")}
          placeholder={t("ui-common-stored-in-keychain")}
          autoComplete="off"
          visibilityToggleButtonProps={{ "aria-label": t("ui-settings-show-the-address") }}
          value={address}
          onChange={(event) => setAddress(event.currentTarget.value)}
          data-testid="webhook-address"
        />
        <ExplainedButton
          type="submit"
          disabledReason={!trimmedOrNull(address) && t("ui-settings-type-an-address")}
          loading={request.busy !== null}
          data-testid="add-webhook"
        >
          {replaces && trimmedOrNull(address) ? t("ui-settings-replace") : t("ui-settings-add")}
        </ExplainedButton>
      </div>
      <FailureNotice failure={request.failure} />
    </form>
  );
}

export function Webhooks({ webhooks }: { webhooks: Webhook[] }): ReactNode {
  const [fromVariable, setFromVariable] = useFormOpen(FROM_VARIABLE);
  return (
    <ul className="panel rows">
      {webhooks.map((webhook) => (
        <WebhookRow key={webhook.name} webhook={webhook} />
      ))}
      <li className="stack">
        {fromVariable ? (
          <TableForm
            table={FROM_VARIABLE}
            action={t("ui-settings-add")}
            testId="hook"
            onClose={() => setFromVariable(false)}
          />
        ) : (
          <>
            <NewWebhook others={webhooks} />
            <div>
              <button
                type="button"
                className="link small"
                onClick={() => setFromVariable(true)}
                data-testid="from-variable"
              >
                {t("ui-settings-webhook-from-variable")}
              </button>
            </div>
          </>
        )}
      </li>
    </ul>
  );
}
