import "./agent.css";

import { Button } from "@mantine/core";
import { useState } from "react";
import type { ReactNode } from "react";
import { ExplainedButton } from "../components/ExplainedButton";
import { FailureNotice, Notice } from "../components/Notice";
import { updateSettings } from "../executor/settings";
import { useRequest } from "../executor/useRequest";
import { KeyFailure, KeyInput, NO_KEY } from "../form/KeyInput";
import type { TypedKey } from "../form/KeyInput";
import { TableForm, useFormOpen } from "../form/TableForm";
import { useSecret } from "../hooks/useSecret";
import { t, translate } from "../i18n/catalogue";
import { billedTo } from "../i18n/format";
import type { AgentView, SettingsView } from "../protocol";
import { KEY_STATES, isStored } from "./keyStates";
import { NEW_AGENT, NewAgent } from "./NewAgent";
import { RemoveAgent } from "./RemoveAgent";
import { noteKeySaved } from "./savedKeys";
import { SignIn } from "./SignIn";

function keyState({ key, signs_in }: AgentView): [label: string, colour: string] {
  if (!signs_in) return KEY_STATES[key];
  return key === "missing" ? [t("ui-agent-not-signed-in"), "red"] : [t("ui-agent-signed-in"), "green"];
}

function Agent({ agent, agents }: { agent: AgentView; agents: AgentView[] }): ReactNode {
  const [key, setKey] = useSecret<TypedKey | null>(`key of ${agent.name}`, null);
  const request = useRequest<"set" | "remove">();
  const { name } = agent;
  const [label, colour] = keyState(agent);
  const stored = isStored(agent.key);
  const table = { type: "agent", name } as const;
  const [editing, setEditing] = useFormOpen(table);
  const [removing, setRemoving] = useState(false);
  const store = (inMemory: boolean): void =>
    request.run("set", async () => {
      if (key)
        await updateSettings({
          type: "set_key",
          name: agent.key_name,
          key: key.text.trim(),
          in_memory: inMemory || key.inMemory,
        });
      noteKeySaved();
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
            {translate(agent.description)} · {billedTo(agent.billing)}
          </p>
        </div>
        {agent.signs_in && <SignIn agent={name} />}
        {key === null && !agent.signs_in && !editing && (stored || agent.key === "missing") && (
          <Button size="xs" onClick={() => setKey(NO_KEY)} data-testid="set-key">
            {stored ? t("ui-agent-replace-key") : t("ui-agent-set-key")}
          </Button>
        )}
        {stored && !editing && (
          <Button
            size="xs"
            {...request.button("remove", () => updateSettings({ type: "remove_key", name: agent.key_name }))}
            data-testid="remove-key"
          >
            {t("ui-agent-remove-key")}
          </Button>
        )}
        {!editing && (
          <Button size="xs" onClick={() => setEditing(true)} data-testid="edit-agent">
            {t("ui-settings-edit")}
          </Button>
        )}
        <Button size="xs" variant="subtle" onClick={() => setRemoving(true)} data-testid="remove-agent">
          {t("ui-settings-remove-ask")}
        </Button>
      </div>
      {editing && (
        <TableForm table={table} testId="agent" note={t("ui-agent-rename-help")} onClose={() => setEditing(false)} />
      )}
      {removing && <RemoveAgent agent={agent} agents={agents} onClose={() => setRemoving(false)} />}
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
            <KeyInput label={t("ui-agent-api-key-for", { name })} takesFocus value={key} onChange={setKey} />
          </div>
          <ExplainedButton
            type="submit"
            disabledReason={!key.text.trim() && t("ui-agent-type-a-key")}
            loading={request.busy === "set"}
            data-testid="save-key"
          >
            {t("ui-agent-save-key")}
          </ExplainedButton>
          <Button
            variant="subtle"
            onClick={() => {
              setKey(null);
              request.clear();
            }}
          >
            {t("ui-common-cancel")}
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

/** The agents with their keys, and the way to set up another. */
export function Agents({ settings }: { settings: SettingsView }): ReactNode {
  const [adding, setAdding] = useFormOpen(NEW_AGENT);
  const none = settings.agents.length === 0;
  return (
    <div className="stack">
      {none && (
        <Notice tone="amber" title={t("ui-agent-none")} testId="no-agent">
          {t("ui-agent-none-help")}
        </Notice>
      )}
      {!none && (
        <ul className="panel rows">
          {settings.agents.map((agent) => (
            <Agent key={agent.name} agent={agent} agents={settings.agents} />
          ))}
        </ul>
      )}
      {adding || none ? (
        <>
          {!none && (
            <div className="row">
              <h2 className="section-label grow">{t("ui-agent-add-an-agent")}</h2>
              <Button size="xs" variant="subtle" onClick={() => setAdding(false)}>
                {t("ui-common-cancel")}
              </Button>
            </div>
          )}
          <NewAgent settings={settings} onClose={() => setAdding(false)} />
        </>
      ) : (
        <div>
          <Button size="xs" onClick={() => setAdding(true)} data-testid="add-agent">
            {t("ui-agent-add-an-agent")}
          </Button>
        </div>
      )}
    </div>
  );
}
