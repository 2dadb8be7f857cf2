import { Button } from "@mantine/core";
import type { ReactNode } from "react";
import { Dialog } from "../components/Dialog";
import { Loaded } from "../components/Placeholders";
import { Section } from "../components/Section";
import { useSettings } from "../executor/settings";
import { t } from "../i18n/catalogue";
import type { SettingsView } from "../protocol";
import { Agents } from "./Agents";
import { Roles } from "./Roles";

/** The agents with their keys and, where there is a choice, their roles. */
export function AgentSettings({ settings }: { settings: SettingsView }): ReactNode {
  return (
    <div className="stack loose">
      <Agents settings={settings} />
      {settings.agents.length > 1 && (
        <Section title={t("ui-agent-who-does-what")}>
          <Roles agents={settings.agents} />
          <p className="muted small">{t("ui-agent-roles-help")}</p>
        </Section>
      )}
    </div>
  );
}

export function AgentsDialog({ onClose }: { onClose(): void }): ReactNode {
  return (
    <Dialog onClose={onClose} title={t("ui-common-agents-and-keys")} size={680} zIndex={250}>
      <div className="stack">
        <Loaded query={useSettings()}>{(settings) => <AgentSettings settings={settings} />}</Loaded>
        <div className="row end">
          <Button variant="amber" onClick={onClose} data-testid="agents-done">
            {t("ui-agent-done")}
          </Button>
        </div>
      </div>
    </Dialog>
  );
}
