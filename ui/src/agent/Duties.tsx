import "./agent.css";

import { NativeSelect } from "@mantine/core";
import type { ReactNode } from "react";
import { useTask } from "../executor/hooks";
import { updateSettings } from "../executor/settings";
import { t } from "../language";
import { DUTIES } from "../model/words";
import { FailureNotice } from "../parts/Notice";
import type { AgentView, Duty } from "../protocol";

/** What it means for a duty to have no agent of its own. */
function unassigned(duty: Duty): string {
  return duty === "default" || duty === "fallback" || duty === "retry" ? t("Nobody") : t("The default");
}

/** Which agent does what. A change is saved at once. */
export function Duties({ agents }: { agents: AgentView[] }): ReactNode {
  const task = useTask<Duty>();
  return (
    <>
      <div className="duties">
        {(Object.keys(DUTIES) as Duty[]).map((duty) => (
          <NativeSelect
            key={duty}
            label={DUTIES[duty]}
            value={agents.find(({ duties }) => duties.includes(duty))?.name ?? ""}
            data={[{ value: "", label: unassigned(duty), disabled: duty === "default" }, ...agents.map(({ name }) => name)]}
            onChange={({ currentTarget: { value } }) =>
              task.run(duty, () => updateSettings({ type: "assign", duty, agent: value || null }))
            }
            data-testid={`duty-${duty}`}
          />
        ))}
      </div>
      <FailureNotice failure={task.failure} />
    </>
  );
}
