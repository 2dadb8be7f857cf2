import { Button } from "@mantine/core";
import type { ReactNode } from "react";
import { useSettings } from "../executor/settings";
import { t } from "../language";
import { Dialog } from "../components/Dialog";
import { Section } from "../components/Section";
import { Loaded } from "../components/Placeholders";
import type { SettingsView } from "../protocol";
import { Agents } from "./Agents";
import { Roles } from "./Roles";

/** The agents with their keys and, where there is a choice, their duties. */
export function AgentSettings({ settings }: { settings: SettingsView }): ReactNode {
  return (
    <div className="stack loose">
      <Agents settings={settings} />
      {settings.agents.length > 1 && (
        <Section title={t("Who does what")}>
          <Roles agents={settings.agents} />
          <p className="muted small">{t("A run that is going uses a change from its next session on.")}</p>
        </Section>
      )}
    </div>
  );
}

export function AgentsDialog({ onClose }: { onClose(): void }): ReactNode {
  return (
    <Dialog onClose={onClose} title={t("Agents and keys")} size={680} zIndex={250}>
      <div className="stack">
        <Loaded query={useSettings()}>{(settings) => <AgentSettings settings={settings} />}</Loaded>
        <div className="row end">
          <Button variant="amber" onClick={onClose} data-testid="agents-done">
            {t("Done")}
          </Button>
        </div>
      </div>
    </Dialog>
  );
}
