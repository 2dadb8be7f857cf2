import { Button } from "@mantine/core";
import { useState } from "react";
import type { ReactNode } from "react";
import { useTask } from "../executor/hooks";
import { updateSettings } from "../executor/settings";
import { ROLES } from "../model/words";
import { FailureNotice } from "../parts/Notice";
import type { AgentView, KeyState, SettingsView } from "../protocol";
import { AgentFields, KeyFailure, KeyInput } from "./AgentFields";
import { useAgentForm } from "./useAgentForm";

const KEY_STATES: Record<KeyState, [words: string, colour: string]> = {
  not_needed: ["No key needed", "muted"],
  missing: ["Key missing", "red"],
  in_keychain: ["Key in the keychain", "green"],
  in_environment: ["Key from the environment", "green"],
  in_memory: ["Key in memory until Sereno quits", "amber"],
};

export function rolesText({ roles }: AgentView): string {
  if (roles.length === Object.keys(ROLES).length) return "Every role";
  return roles.map((role) => ROLES[role]).join(", ") || "No role";
}

function Agent({ agent }: { agent: AgentView }): ReactNode {
  const [key, setKey] = useState<string | null>(null);
  const task = useTask<"set" | "remove">();
  const { name } = agent;
  const [words, colour] = KEY_STATES[agent.key];
  const stored = agent.key === "in_keychain" || agent.key === "in_memory";
  const store = (inMemory: boolean): void =>
    task.run("set", async () => {
      await updateSettings({ type: "set_key", name, key: key?.trim() ?? "", in_memory: inMemory });
      setKey(null);
    });
  return (
    <li className="stack" data-testid={`agent-${name}`}>
      <div className="row wrap">
        <div className="grow">
          <div className="row wrap">
            <h3>{name}</h3>
            <span className={`chip ${colour}`}>{words}</span>
          </div>
          <p className="muted small prose">
            {agent.description} · {rolesText(agent)}
          </p>
        </div>
        {key === null && (
          <Button size="xs" onClick={() => setKey("")} data-testid="set-key">
            {stored ? "Replace key" : "Set key"}
          </Button>
        )}
        {stored && (
          <Button
            size="xs"
            loading={task.busy === "remove"}
            onClick={() => task.run("remove", () => updateSettings({ type: "remove_key", name }))}
            data-testid="remove-key"
          >
            Remove key
          </Button>
        )}
      </div>
      {key !== null && (
        <form
          className="row"
          style={{ alignItems: "flex-end" }}
          onSubmit={(event) => {
            event.preventDefault();
            store(false);
          }}
        >
          <div className="grow">
            <KeyInput label={`API key for ${name}`} value={key} onChange={setKey} />
          </div>
          <Button type="submit" disabled={!key.trim()} loading={task.busy === "set"} data-testid="save-key">
            Save key
          </Button>
          <Button
            variant="subtle"
            onClick={() => {
              setKey(null);
              task.clear();
            }}
          >
            Cancel
          </Button>
        </form>
      )}
      {key === null ? (
        <FailureNotice failure={task.failure} />
      ) : (
        <KeyFailure failure={task.failure} keepInMemory={() => store(true)} />
      )}
    </li>
  );
}

export function NewAgent({ settings, onSaved }: { settings: SettingsView; onSaved?(): void }): ReactNode {
  const form = useAgentForm(settings);
  const task = useTask();
  const save = (inMemory: boolean): void => task.run("save", () => form.save(inMemory).then(onSaved));
  return (
    <form
      className="panel stack"
      onSubmit={(event) => {
        event.preventDefault();
        save(false);
      }}
    >
      <AgentFields form={form} settings={settings} />
      <KeyFailure failure={task.failure} keepInMemory={() => save(true)} />
      <div className="row end">
        <Button type="submit" loading={task.busy !== null} data-testid="save-agent">
          {form.keyless ? "Save key" : "Use for every role"}
        </Button>
      </div>
    </form>
  );
}

/** The agents with their keys, and the way to set up another. */
export function Agents({ settings }: { settings: SettingsView }): ReactNode {
  const [adding, setAdding] = useState(false);
  const none = settings.agents.length === 0;
  return (
    <div className="stack">
      {!none && (
        <ul className="panel rows">
          {settings.agents.map((agent) => (
            <Agent key={agent.name} agent={agent} />
          ))}
        </ul>
      )}
      {adding || none ? (
        <NewAgent settings={settings} onSaved={() => setAdding(false)} />
      ) : (
        <div>
          <Button size="xs" onClick={() => setAdding(true)} data-testid="add-agent">
            Use another provider or model
          </Button>
        </div>
      )}
    </div>
  );
}
