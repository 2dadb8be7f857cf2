import "./agent.css";

import { NativeSelect } from "@mantine/core";
import type { ReactNode } from "react";
import { useRequest } from "../executor/hooks";
import { updateSettings } from "../executor/settings";
import { t } from "../language";
import { ROLE_SETTINGS, ROLES } from "../model/format";
import { FailureNotice } from "../components/Notice";
import type { AgentView, RoleSetting } from "../protocol";

const OPTIONAL = new Set<RoleSetting>(["fallback", "retry"]);

/** Which agent does what. A change is saved at once. */
export function Roles({ agents }: { agents: AgentView[] }): ReactNode {
  const request = useRequest<RoleSetting>();
  const agentFor = (role: RoleSetting): string => agents.find(({ duties }) => duties.includes(role))?.name ?? "";
  const assign = (role: RoleSetting, name: string): void => {
    // A role that is given the agent that it would follow goes on following it.
    const follows = role in ROLES && name === agentFor(role === "security" ? "reviewer" : "default");
    request.run(role, () => updateSettings({ type: "assign", duty: role, agent: follows ? null : name || null }));
  };
  return (
    <>
      <div className="field-grid">
        {(Object.keys(ROLE_SETTINGS) as RoleSetting[]).map((role) => (
          <NativeSelect
            key={role}
            label={ROLE_SETTINGS[role]}
            value={agentFor(role)}
            data={[
              ...(OPTIONAL.has(role) ? [{ value: "", label: t("Nobody") }] : []),
              ...agents.map(({ name }) => name),
            ]}
            onChange={(event) => assign(role, event.currentTarget.value)}
            data-testid={`role-${role}`}
          />
        ))}
      </div>
      <FailureNotice failure={request.failure} />
    </>
  );
}
