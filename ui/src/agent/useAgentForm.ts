import type { CommandFor } from "../executor/client";
import { failureError } from "../executor/failure";
import { updateSettings } from "../executor/settings";
import { NO_KEY } from "../form/KeyInput";
import type { TypedKey } from "../form/KeyInput";
import { useSettingsDraft } from "../hooks/useSettingsDraft";
import { useSecret } from "../hooks/useSecret";
import { t } from "../i18n/catalogue";
import { trimmedOrNull } from "../i18n/format";
import type { AgentSetup, AgentView, Provider, SettingsView } from "../protocol";

export interface AgentForm {
  /** An agent that is set up and lacks only its key or its sign-in. The form then asks for nothing else. */
  missingKey: AgentView | null;
  setup: AgentSetup | null;
  /** An agent has this name already, and saving replaces it. */
  replaces: boolean;
  key: TypedKey;
  touched: boolean;
  choose(provider: Provider): void;
  edit(part: Partial<AgentSetup>): void;
  setKey(key: TypedKey): void;
  save(inMemory: boolean): Promise<void>;
}

/** The typed key is held only in this state, and is cleared once the executor has it. */
export function useAgentForm(settings: SettingsView | null): AgentForm {
  const [edited, setEdited] = useSettingsDraft<AgentSetup | null>("first agent", null);
  const [key, setKey] = useSecret("first key", NO_KEY);
  const setup = edited ?? settings?.suggestions[0] ?? null;
  const lacking = settings?.agents.find((agent) => agent.key === "missing" && agent.duties.length > 0);
  const missingKey = edited ? null : (lacking ?? null);

  async function save(inMemory: boolean): Promise<void> {
    if (!setup) return;
    const name = missingKey?.name ?? setup.name.trim();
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
    const lacksKey = saved.agents.some((each) => each.name === name && each.key === "missing");
    setEdited(null);
    if (lacksKey) throw failureError("key", t("ui-agent-no-key-error", { name }), t("ui-agent-no-key-hint"));
  }

  return {
    missingKey,
    setup,
    replaces: settings?.agents.some(({ name }) => name === setup?.name.trim()) ?? false,
    key,
    touched: edited !== null || key.text !== "",
    choose: (provider) => setEdited(settings?.suggestions.find((each) => each.provider === provider) ?? null),
    edit: (part) => setEdited(setup && { ...setup, ...part }),
    setKey,
    save,
  };
}
