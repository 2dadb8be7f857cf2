import type { ReactNode } from "react";
import { AgentFields } from "../agent/AgentFields";
import { TeamButton } from "../agent/FixAgent";
import { Found } from "../agent/Found";
import type { AgentForm } from "../agent/useAgentForm";
import { t } from "../language";
import type { SettingsView } from "../protocol";

/** The agents that will do the work, or the ways to get one. */
export function Builder({ form, settings }: { form: AgentForm; settings: SettingsView }): ReactNode {
  if (!settings.ready) {
    return (
      <>
        <Found />
        <AgentFields form={form} settings={settings} />
      </>
    );
  }
  return (
    <div className="panel row" data-testid="builder">
      <ul className="grow stack tight">
        {settings.agents
          .filter(({ duties }) => duties.length > 0)
          .map(({ name, description, billing }) => (
            <li key={name}>
              <h3>{name}</h3>
              <p className="clip muted small" title={description}>
                {billing} · {description}
              </p>
            </li>
          ))}
      </ul>
      <TeamButton size="xs">{t("Change")}</TeamButton>
    </div>
  );
}
