import { NativeSelect } from "@mantine/core";
import { useState } from "react";
import type { ReactNode } from "react";
import { ConfirmDialog } from "../components/ConfirmDialog";
import { updateSettings } from "../executor/settings";
import { t } from "../i18n/catalogue";
import { ROLE_SETTINGS } from "../project/labels";
import type { AgentView } from "../protocol";
import { isStored } from "./keyStates";

interface RemoveAgentProps {
  agent: AgentView;
  agents: AgentView[];
  onClose(): void;
}

export function RemoveAgent({ agent: { name, duties, key, signs_in }, agents, onClose }: RemoveAgentProps): ReactNode {
  const others = agents.filter((other) => other.name !== name);
  const [heir, setHeir] = useState((others.find((other) => other.duties.includes("default")) ?? others[0])?.name);
  return (
    <ConfirmDialog
      title={t("ui-agent-remove-title", { name })}
      action={t("ui-settings-remove")}
      testId="remove-agent"
      zIndex={260}
      onConfirm={() => updateSettings({ type: "remove_agent", name, heir: heir ?? null })}
      onClose={onClose}
    >
      {heir === undefined && <p>{t("ui-agent-remove-last")}</p>}
      {heir !== undefined && duties.length === 0 && <p>{t("ui-agent-remove-no-roles")}</p>}
      {heir !== undefined && duties.length > 0 && (
        <NativeSelect
          label={t("ui-agent-remove-heir")}
          description={t("ui-agent-remove-roles", { roles: duties.map((duty) => ROLE_SETTINGS[duty]).join(", ") })}
          data={others.map((other) => other.name)}
          value={heir}
          onChange={(event) => setHeir(event.currentTarget.value)}
          data-testid="heir"
        />
      )}
      {isStored(key) && !signs_in && <p className="muted">{t("ui-agent-remove-key-too")}</p>}
    </ConfirmDialog>
  );
}
