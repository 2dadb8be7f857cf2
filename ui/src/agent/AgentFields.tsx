import { SegmentedControl, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { Notice } from "../components/Notice";
import { KeyInput } from "../form/KeyInput";
import { PROVIDERS } from "../form/texts";
import { t, translate } from "../i18n/catalogue";
import type { Provider, SettingsView } from "../protocol";
import { AgentsButton } from "./FixAgent";
import { SignIn } from "./SignIn";
import type { AgentForm } from "./useAgentForm";

/** The first screen's short form: a provider and its key. */
export function AgentFields({ form, settings }: { form: AgentForm; settings: SettingsView }): ReactNode {
  const { missingKey, setup } = form;
  if (!setup) return null;
  if (missingKey) {
    return (
      <div className="stack tight">
        {missingKey.signs_in ? (
          <Notice
            tone="amber"
            title={t("ui-agent-sign-in-to", { agent: missingKey.name })}
            actions={<SignIn agent={missingKey.name} />}
            testId="unsigned"
          />
        ) : (
          <KeyInput
            label={t("ui-agent-api-key-for", { name: translate(missingKey.description) })}
            value={form.key}
            onChange={form.setKey}
          />
        )}
        <button
          type="button"
          className="link small"
          onClick={() => form.choose(setup.provider)}
          data-testid="other-provider"
        >
          {t("ui-agent-other-provider")}
        </button>
      </div>
    );
  }
  const ownServer = setup.provider === "openai-compatible";
  return (
    <div className="stack">
      <SegmentedControl<Provider>
        size="xs"
        aria-label={t("ui-agent-provider")}
        value={setup.provider}
        onChange={form.choose}
        data={settings.suggestions.map(({ provider }) => ({
          value: provider,
          label: <span data-testid={`provider-${provider}`}>{PROVIDERS[provider]}</span>,
        }))}
      />
      <div className="two-fields">
        <TextInput
          label={t("ui-agent-model")}
          className="mono"
          spellCheck={false}
          value={setup.model}
          onChange={(event) => form.edit({ model: event.currentTarget.value })}
          data-testid="agent-model"
        />
        <TextInput
          label={ownServer ? t("ui-agent-base-url") : t("ui-agent-base-url-optional")}
          className="mono"
          spellCheck={false}
          placeholder={ownServer ? t("ui-agent-base-url-placeholder") : t("ui-agent-the-providers-own")}
          value={setup.base_url ?? ""}
          onChange={(event) => form.edit({ base_url: event.currentTarget.value })}
          data-testid="agent-base-url"
        />
      </div>
      <TextInput
        label={t("ui-common-name")}
        description={form.replaces && <span className="amber">{t("ui-agent-name-help")}</span>}
        spellCheck={false}
        value={setup.name}
        onChange={(event) => form.edit({ name: event.currentTarget.value })}
        data-testid="agent-name"
      />
      <KeyInput
        label={ownServer ? t("ui-agent-optional-key") : t("ui-agent-api-key")}
        value={form.key}
        onChange={form.setKey}
      />
      <div>
        <AgentsButton size="xs" variant="subtle" data-testid="other-kind">
          {t("ui-agent-other-kind")}
        </AgentsButton>
      </div>
    </div>
  );
}
