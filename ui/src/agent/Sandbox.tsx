import "./agent.css";

import { Checkbox } from "@mantine/core";
import type { ReactNode } from "react";
import { useRequest } from "../executor/hooks";
import { updateSettings } from "../executor/settings";
import { t } from "../language";
import { SandboxChip } from "../components/Marks";
import { FailureNotice, FailureDetails } from "../components/Notice";
import type { SandboxView } from "../protocol";
import { remedy } from "./remedy";

/** Whether agents are confined and, where they cannot be, the choice to go without. */
export function Sandbox({ sandbox: { unavailable, waived } }: { sandbox: SandboxView }): ReactNode {
  const request = useRequest();
  return (
    <div className="stack">
      <div className="row top">
        <SandboxChip sandboxed={!unavailable} />
        <p className="muted small">
          {unavailable
            ? t("No sandbox can be had on this machine.")
            : t("Agents and checks write only in their work tree, and reach only approved hosts.")}
        </p>
      </div>
      {unavailable && (
        <details className="muted small sandbox-help" open={!waived} data-testid="no-sandbox">
          <summary className="link">{t("Why, and how to get one")}</summary>
          <div className="stack tight prose">
            <FailureDetails failure={{ ...unavailable, hint: unavailable.hint && remedy(unavailable.hint) }} />
          </div>
        </details>
      )}
      {(unavailable || waived) && (
        <Checkbox
          label={t("Run without a sandbox")}
          description={t("Agents and checks can then read and change all that you can, and reach any host.")}
          checked={waived}
          disabled={request.busy !== null}
          onChange={() => request.run("waive", () => updateSettings({ type: "waive_sandbox", waived: !waived }))}
          data-testid="waive-sandbox"
        />
      )}
      <FailureNotice failure={request.failure} />
    </div>
  );
}
