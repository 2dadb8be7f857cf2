import { useState } from "react";
import type { CommandFor } from "../executor/client";
import { failureError } from "../executor/failure";
import { updateSettings } from "../executor/settings";
import { t } from "../i18n/catalogue";
import { trimmedOrNull } from "../i18n/format";
import type { AgentSetup, AgentView, Failure, Provider, SettingsView } from "../protocol";

export interface TypedKey {
  text: string;
  /** Keep it only until the executor exits. */
  inMemory: boolean;
}

export const NO_KEY: TypedKey = { text: "", inMemory: false };

export interface AgentForm {
  /** When `completing`, an agent that is set up and lacks only its key or its sign-in. The form then asks for nothing else. */
  missingKey: AgentView | null;
  setup: AgentSetup | null;
  key: TypedKey;
  touched: boolean;
  choose(provider: Provider): void;
  edit(part: Partial<AgentSetup>): void;
  setKey(key: TypedKey): void;
  save(inMemory: boolean): Promise<void>;
}

export function isKeychainFailure(failure: Failure | null): boolean {
  return failure?.code === "keychain_absent" || failure?.code === "keychain_locked";
}

/** The typed key is held only in this state, and is cleared once the executor has it. */
export function useAgentForm(settings: SettingsView | null, completing: boolean): AgentForm {
  const [edited, setEdited] = useState<AgentSetup | null>(null);
  const [key, setKey] = useState(NO_KEY);
  const setup = edited ?? settings?.suggestions[0] ?? null;
  const lacking = settings?.agents.find((agent) => agent.key === "missing" && agent.duties.length > 0);
  const missingKey = edited || !completing ? null : (lacking ?? null);

  async function save(inMemory: boolean): Promise<void> {
    const name = missingKey?.name ?? setup?.name.trim();
    if (!setup || !name) return;
    if (missingKey?.signs_in) {
      throw failureError("key", t("ui-agent-not-signed-in-error", { name }), t("ui-agent-not-signed-in-hint"));
    }
    const typed = trimmedOrNull(key.text);
    const in_memory = inMemory || key.inMemory;
    const agent = { ...setup, model: setup.model.trim(), base_url: trimmedOrNull(setup.base_url ?? "") };
    // One command replaces both, so that a refusal leaves the agent and its stored key as they were.
    const whole: CommandFor<SettingsView> = {
      type: "set_up_agent",
      agent,
      key: typed ? { text: typed, in_memory } : null,
    };
    const keyAlone: CommandFor<SettingsView> = typed
      ? { type: "set_key", name: missingKey?.key_name ?? name, key: typed, in_memory }
      : { type: "settings" };
    const saved = await updateSettings(missingKey ? keyAlone : whole);
    setKey(NO_KEY);
    if (saved.agents.some((each) => each.name === name && each.key === "missing")) {
      throw failureError("key", t("ui-agent-no-key-error", { name }), t("ui-agent-no-key-hint"));
    }
  }

  return {
    missingKey,
    setup,
    key,
    touched: edited !== null || key.text !== "",
    choose: (provider) => setEdited(settings?.suggestions.find((each) => each.provider === provider) ?? null),
    edit: (part) => setEdited(setup && { ...setup, ...part }),
    setKey,
    save,
  };
}
