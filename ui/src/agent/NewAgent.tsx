import type { ReactNode } from "react";
import { refetch } from "../executor/query";
import { EditableRow } from "../form/EditableRow";
import { TableForm } from "../form/TableForm";
import { freeName } from "../form/values";
import type { Values } from "../form/values";
import { t } from "../i18n/catalogue";
import type { SettingsView } from "../protocol";
import { FoundAgents } from "./FoundAgents";

export const NEW_AGENT = { type: "agent", name: null } as const;

/** The agents that were found on this machine, and a form for any other. */
export function NewAgent({ settings, onClose }: { settings: SettingsView; onClose(): void }): ReactNode {
  const isFirst = settings.agents.length === 0;
  const suggest = ({ kind = "", cloud, provider }: Values): Values => {
    const usual = settings.suggestions.find((setup) => setup.provider === provider);
    const role = settings.ready ? "" : "default";
    if (!usual) return { role, name: freeName(cloud || kind, settings.agents) };
    return { role, name: usual.name, model: usual.model, base_url: usual.base_url ?? "" };
  };
  return (
    <>
      <FoundAgents settings={settings} asksRole={!isFirst} divider={t("ui-agent-or-any-other")} onAdopted={onClose} />
      <div className="panel">
        <TableForm
          table={NEW_AGENT}
          action={t("ui-agent-add-it")}
          testId="agent"
          suggest={suggest}
          onClose={isFirst ? undefined : onClose}
        />
      </div>
      <div className="panel">
        <EditableRow
          table={{ type: "local_servers" }}
          title={t("ui-agent-local-servers")}
          blank={t("ui-agent-no-local-servers")}
          testId="local-servers"
          onSaved={() => void refetch({ type: "find_agents" })}
        />
      </div>
    </>
  );
}
