import "./agent.css";

import { NativeSelect } from "@mantine/core";
import type { ReactNode } from "react";
import { useTask } from "../executor/hooks";
import { updateSettings } from "../executor/settings";
import { t } from "../language";
import { DUTIES, ROLES } from "../model/words";
import { FailureNotice } from "../parts/Notice";
import type { AgentView, RoleSetting } from "../protocol";

const OPTIONAL = new Set<RoleSetting>(["fallback", "retry"]);

/** Which agent does what. A change is saved at once. */
export function Duties({ agents }: { agents: AgentView[] }): ReactNode {
  const task = useTask<RoleSetting>();
  const holder = (duty: RoleSetting): string => agents.find(({ duties }) => duties.includes(duty))?.name ?? "";
  const assign = (duty: RoleSetting, name: string): void => {
    // A role that is given the agent that it would follow goes on following it.
    const follows = duty in ROLES && name === holder(duty === "security" ? "reviewer" : "default");
    task.run(duty, () => updateSettings({ type: "assign", duty, agent: follows ? null : name || null }));
  };
  return (
    <>
      <div className="duties">
        {(Object.keys(DUTIES) as RoleSetting[]).map((duty) => (
          <NativeSelect
            key={duty}
            label={DUTIES[duty]}
            value={holder(duty)}
            data={[
              ...(OPTIONAL.has(duty) ? [{ value: "", label: t("Nobody") }] : []),
              ...agents.map(({ name }) => name),
            ]}
            onChange={(event) => assign(duty, event.currentTarget.value)}
            data-testid={`duty-${duty}`}
          />
        ))}
      </div>
      <FailureNotice failure={task.failure} />
    </>
  );
}
