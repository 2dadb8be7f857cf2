import { useState } from "react";
import { refusal } from "../executor/failure";
import { ask } from "../executor/link";
import { updateSettings } from "../executor/settings";
import { given } from "../model/words";
import type { AgentSetup, AgentView, Failure, Provider, SettingsView } from "../protocol";

export interface AgentForm {
  /** An agent that is set up and lacks only its key. The form then asks for nothing else. */
  keyless: AgentView | null;
  setup: AgentSetup | null;
  key: string;
  touched: boolean;
  choose(provider: Provider): void;
  edit(part: Partial<AgentSetup>): void;
  setKey(key: string): void;
  save(inMemory: boolean): Promise<void>;
}

export function isKeychainFailure(failure: Failure | null): boolean {
  return failure?.code === "keychain_absent" || failure?.code === "keychain_locked";
}

/** The key lives in this state alone, and leaves it once the executor has it. */
export function useAgentForm(settings: SettingsView | null): AgentForm {
  const [edited, setEdited] = useState<AgentSetup | null>(null);
  const [key, setKey] = useState("");
  const setup = edited ?? settings?.suggestions[0] ?? null;
  const lacking = settings?.agents.find((agent) => agent.key === "missing" && agent.roles.length > 0);
  const keyless = edited ? null : (lacking ?? null);

  async function save(inMemory: boolean): Promise<void> {
    const name = keyless?.name ?? setup?.name;
    if (!setup || !name) return;
    if (!keyless) {
      const agent = { ...setup, model: setup.model.trim(), base_url: given(setup.base_url ?? "") };
      // Until the key is stored too, the settings on screen stay as they were, and so does this form.
      await ask({ type: "set_up_agent", agent }, "settings");
    }
    const typed = given(key);
    const saved = await updateSettings(
      typed ? { type: "set_key", name, key: typed, in_memory: inMemory } : { type: "settings" },
    );
    setKey("");
    if (saved.agents.some((agent) => agent.name === name && agent.key === "missing")) {
      throw refusal("key", `the agent “${name}” has no key`, "paste an API key from your provider");
    }
  }

  return {
    keyless,
    setup,
    key,
    touched: edited !== null || key !== "",
    choose: (provider) => setEdited(settings?.suggestions.find((each) => each.provider === provider) ?? null),
    edit: (part) => setEdited(setup && { ...setup, ...part }),
    setKey,
    save,
  };
}
