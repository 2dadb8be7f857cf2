import { Button, PasswordInput, SegmentedControl, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { FailureNotice } from "../parts/Notice";
import type { Failure, Provider, SettingsView } from "../protocol";
import { isKeychainFailure } from "./useAgentForm";
import type { AgentForm } from "./useAgentForm";

const PROVIDERS: Record<Provider, string> = {
  anthropic: "Anthropic",
  openai: "OpenAI",
  "openai-compatible": "OpenAI-compatible",
};

interface KeyInputProps {
  label: string;
  value: string;
  onChange(key: string): void;
}

export function KeyInput({ label, value, onChange }: KeyInputProps): ReactNode {
  return (
    <PasswordInput
      label={label}
      placeholder="Goes into your system's keychain"
      autoComplete="off"
      value={value}
      onChange={(event) => onChange(event.currentTarget.value)}
      data-testid="agent-key"
    />
  );
}

export function AgentFields({ form, settings }: { form: AgentForm; settings: SettingsView }): ReactNode {
  const { keyless, setup } = form;
  if (!setup) return null;
  if (keyless) {
    return (
      <div className="stack tight">
        <KeyInput
          label={`API key for ${keyless.name} (${keyless.description})`}
          value={form.key}
          onChange={form.setKey}
        />
        <button type="button" className="link small" onClick={() => form.choose(setup.provider)}>
          Use another provider or model
        </button>
      </div>
    );
  }
  const ownServer = setup.provider === "openai-compatible";
  return (
    <div className="stack">
      <SegmentedControl<Provider>
        size="xs"
        aria-label="Provider"
        value={setup.provider}
        onChange={form.choose}
        data={settings.suggestions.map(({ provider }) => ({
          value: provider,
          label: <span data-testid={`provider-${provider}`}>{PROVIDERS[provider]}</span>,
        }))}
      />
      <div className="pair">
        <TextInput
          label="Model"
          className="mono"
          spellCheck={false}
          value={setup.model}
          onChange={(event) => form.edit({ model: event.currentTarget.value })}
          data-testid="agent-model"
        />
        <TextInput
          label={ownServer ? "Base URL" : "Base URL (optional)"}
          className="mono"
          spellCheck={false}
          placeholder={ownServer ? "Ends in /v1" : "The provider's own"}
          value={setup.base_url ?? ""}
          onChange={(event) => form.edit({ base_url: event.currentTarget.value })}
          data-testid="agent-base-url"
        />
      </div>
      <KeyInput
        label={ownServer ? "API key, if the server wants one" : "API key"}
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
      Keep the key in memory for now
    </Button>
  );
  return <FailureNotice failure={failure} actions={offer} />;
}
