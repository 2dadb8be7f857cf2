import { Button, Checkbox, PasswordInput, SegmentedControl, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { said } from "../executor/said";
import { t } from "../language";
import { FailureNotice, Notice } from "../components/Notice";
import type { Failure, Provider, SettingsView } from "../protocol";
import { SignIn } from "./SignIn";
import { isKeychainFailure } from "./useAgentForm";
import type { AgentForm, TypedKey } from "./useAgentForm";

const PROVIDERS: Record<Provider, string> = {
  anthropic: "Anthropic",
  openai: "OpenAI",
  "openai-compatible": t("OpenAI-compatible"),
};

interface KeyInputProps {
  label: string;
  value: TypedKey;
  onChange(key: TypedKey): void;
}

export function KeyInput({ label, value, onChange }: KeyInputProps): ReactNode {
  return (
    <div className="stack tight">
      <PasswordInput
        label={label}
        placeholder={value.inMemory ? t("Is stored nowhere") : t("Goes into your system's keychain")}
        autoComplete="off"
        visibilityToggleButtonProps={{ "aria-label": t("Show the key") }}
        value={value.text}
        onChange={(event) => onChange({ ...value, text: event.currentTarget.value })}
        data-testid="agent-key"
      />
      <Checkbox
        label={t("Keep it in memory only, until Sereno shuts down")}
        checked={value.inMemory}
        onChange={() => onChange({ ...value, inMemory: !value.inMemory })}
        data-testid="key-for-session"
      />
    </div>
  );
}

export function AgentFields({ form, settings }: { form: AgentForm; settings: SettingsView }): ReactNode {
  const { missingKey, setup } = form;
  if (!setup) return null;
  if (missingKey) {
    return (
      <div className="stack tight">
        {missingKey.signs_in ? (
          <Notice
            tone="amber"
            title={t("Sign in to {{agent}}", { agent: missingKey.name })}
            actions={<SignIn agent={missingKey.name} />}
            testId="unsigned"
          />
        ) : (
          <KeyInput
            label={t("API key for {{name}}", { name: said(missingKey.description) })}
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
          {t("Use another provider or model")}
        </button>
      </div>
    );
  }
  const hasAgent = settings.agents.some(({ key }) => key !== "missing");
  const ownServer = setup.provider === "openai-compatible";
  return (
    <div className="stack">
      <SegmentedControl<Provider>
        size="xs"
        aria-label={t("Provider")}
        value={setup.provider}
        onChange={form.choose}
        data={settings.suggestions.map(({ provider }) => ({
          value: provider,
          label: <span data-testid={`provider-${provider}`}>{PROVIDERS[provider]}</span>,
        }))}
      />
      <div className="two-fields">
        <TextInput
          label={t("Model")}
          className="mono"
          spellCheck={false}
          value={setup.model}
          onChange={(event) => form.edit({ model: event.currentTarget.value })}
          data-testid="agent-model"
        />
        <TextInput
          label={ownServer ? t("Base URL") : t("Base URL (optional)")}
          className="mono"
          spellCheck={false}
          placeholder={ownServer ? t("Ends in /v1") : t("The provider's own")}
          value={setup.base_url ?? ""}
          onChange={(event) => form.edit({ base_url: event.currentTarget.value })}
          data-testid="agent-base-url"
        />
      </div>
      <TextInput
        label={t("Name")}
        description={hasAgent && t("Another name adds an agent, so that roles can have different models.")}
        spellCheck={false}
        value={setup.name}
        onChange={(event) => form.edit({ name: event.currentTarget.value })}
        data-testid="agent-name"
      />
      <KeyInput
        label={ownServer ? t("API key, if the server wants one") : t("API key")}
        value={form.key}
        onChange={form.setKey}
      />
    </div>
  );
}

/** A failure to store a key, with the way round a keychain that is absent or locked. */
export function KeyFailure({ failure, keepInMemory }: { failure: Failure | null; keepInMemory(): void }): ReactNode {
  const offer = isKeychainFailure(failure) && (
    <Button size="xs" onClick={keepInMemory} data-testid="key-in-memory">
      {t("Keep the key in memory for now")}
    </Button>
  );
  return <FailureNotice failure={failure} actions={offer} />;
}
