import "./agent.css";

import { Button } from "@mantine/core";
import { useState } from "react";
import type { ReactNode } from "react";
import { useRequest } from "../executor/hooks";
import { said } from "../executor/said";
import { updateSettings } from "../executor/settings";
import { t } from "../language";
import { billedTo } from "../model/format";
import { FailureNotice } from "../components/Notice";
import type { AgentView, KeyState, SettingsView } from "../protocol";
import { AgentFields, KeyFailure, KeyInput } from "./AgentFields";
import { FoundAgents } from "./FoundAgents";
import { SignIn } from "./SignIn";
import { NO_KEY, useAgentForm } from "./useAgentForm";
import type { TypedKey } from "./useAgentForm";

const KEY_STATES: Record<KeyState, [label: string, colour: string]> = {
  not_needed: [t("No key needed"), "muted"],
  missing: [t("Key missing"), "red"],
  in_keychain: [t("Key in the keychain"), "green"],
  in_environment: [t("Key from the environment"), "green"],
  in_memory: [t("Key in memory only"), "amber"],
};

function keyState({ key, signs_in }: AgentView): [label: string, colour: string] {
  if (!signs_in) return KEY_STATES[key];
  return key === "missing" ? [t("Not signed in"), "red"] : [t("Signed in"), "green"];
}

function Agent({ agent }: { agent: AgentView }): ReactNode {
  const [key, setKey] = useState<TypedKey | null>(null);
  const request = useRequest<"set" | "remove">();
  const { name } = agent;
  const [label, colour] = keyState(agent);
  const stored = agent.key === "in_keychain" || agent.key === "in_memory";
  const store = (inMemory: boolean): void =>
    request.run("set", async () => {
      if (key)
        await updateSettings({ type: "set_key", name: agent.key_name, key: key.text.trim(), in_memory: inMemory || key.inMemory });
      setKey(null);
    });
  return (
    <li className="stack" data-testid={`agent-${name}`}>
      <div className="row wrap">
        <div className="grow">
          <div className="row wrap">
            <h3>{name}</h3>
            <span className={`chip ${colour}`}>{label}</span>
          </div>
          <p className="muted small prose">
            {said(agent.description)} · {billedTo(agent.billing)}
          </p>
        </div>
        {agent.signs_in && <SignIn agent={name} />}
        {key === null && !agent.signs_in && (
          <Button size="xs" onClick={() => setKey(NO_KEY)} data-testid="set-key">
            {stored ? t("Replace key") : t("Set key")}
          </Button>
        )}
        {stored && (
          <Button
            size="xs"
            loading={request.busy === "remove"}
            onClick={() => request.run("remove", () => updateSettings({ type: "remove_key", name: agent.key_name }))}
            data-testid="remove-key"
          >
            {t("Remove key")}
          </Button>
        )}
      </div>
      {key !== null && (
        <form
          className="row top key-form"
          onSubmit={(event) => {
            event.preventDefault();
            event.stopPropagation();
            store(false);
          }}
        >
          <div className="grow">
            <KeyInput label={t("API key for {{name}}", { name })} value={key} onChange={setKey} />
          </div>
          <Button type="submit" disabled={!key.text.trim()} loading={request.busy === "set"} data-testid="save-key">
            {t("Save key")}
          </Button>
          <Button
            variant="subtle"
            onClick={() => {
              setKey(null);
              request.clear();
            }}
          >
            {t("Cancel")}
          </Button>
        </form>
      )}
      {key === null ? (
        <FailureNotice failure={request.failure} />
      ) : (
        <KeyFailure failure={request.failure} keepInMemory={() => store(true)} />
      )}
    </li>
  );
}

function NewAgent({ settings, onSaved }: { settings: SettingsView; onSaved?(): void }): ReactNode {
  const form = useAgentForm(settings, false);
  const request = useRequest();
  const save = (inMemory: boolean): void => request.run("save", () => form.save(inMemory).then(onSaved));
  return (
    <form
      className="panel stack"
      onSubmit={(event) => {
        event.preventDefault();
        event.stopPropagation();
        save(false);
      }}
    >
      <AgentFields form={form} settings={settings} />
      <KeyFailure failure={request.failure} keepInMemory={() => save(true)} />
      <div className="row end">
        <Button type="submit" loading={request.busy !== null} data-testid="save-agent">
          {t("Make it the default")}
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
        <>
          {!none && (
            <div className="row">
              <h2 className="section-label grow">{t("Add an agent")}</h2>
              <Button size="xs" variant="subtle" onClick={() => setAdding(false)}>
                {t("Cancel")}
              </Button>
            </div>
          )}
          <FoundAgents onAdopted={() => setAdding(false)} />
          <NewAgent settings={settings} onSaved={() => setAdding(false)} />
        </>
      ) : (
        <div>
          <Button size="xs" onClick={() => setAdding(true)} data-testid="add-agent">
            {t("Add an agent")}
          </Button>
        </div>
      )}
    </div>
  );
}
