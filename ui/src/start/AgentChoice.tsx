import { Button } from "@mantine/core";
import { useState } from "react";
import type { ReactNode } from "react";
import { AgentFields } from "../agent/AgentFields";
import { AgentsDialog } from "../agent/AgentSettings";
import { FoundAgents } from "../agent/FoundAgents";
import type { AgentForm } from "../agent/useAgentForm";
import { t, translate } from "../i18n/catalogue";
import { billedTo } from "../i18n/format";
import type { AgentView, SettingsView } from "../protocol";

function ChosenAgents({ agents, onChange }: { agents: AgentView[]; onChange(): void }): ReactNode {
  return (
    <div className="panel row" data-testid="chosen-agents">
      <ul className="grow stack tight">
        {agents
          .filter(({ duties }) => duties.length > 0)
          .map(({ name, description, billing }) => (
            <li key={name}>
              <h3>{name}</h3>
              <p className="muted small prose">
                {translate(description)} · {billedTo(billing)}
              </p>
            </li>
          ))}
      </ul>
      <Button size="xs" onClick={onChange} data-testid="open-agents">
        {t("ui-start-change")}
      </Button>
    </div>
  );
}

/** The agents that will do the work, or the ways to get one. */
export function AgentChoice({ form, settings }: { form: AgentForm; settings: SettingsView }): ReactNode {
  // The dialog stays open when an agent that is added in it still lacks its key.
  const [changing, setChanging] = useState(false);
  return (
    <>
      {settings.ready && <ChosenAgents agents={settings.agents} onChange={() => setChanging(true)} />}
      {!settings.ready && !changing && (
        <>
          <FoundAgents settings={settings} />
          <AgentFields form={form} settings={settings} />
        </>
      )}
      {changing && <AgentsDialog onClose={() => setChanging(false)} />}
    </>
  );
}
