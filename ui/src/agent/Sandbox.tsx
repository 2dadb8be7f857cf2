import "./agent.css";

import { Checkbox } from "@mantine/core";
import type { ReactNode } from "react";
import { SandboxChip } from "../components/Marks";
import { FailureDetails, FailureNotice } from "../components/Notice";
import { READ_SETTINGS, updateSettings } from "../executor/settings";
import { useRequest } from "../executor/useRequest";
import { t } from "../i18n/catalogue";
import type { SandboxView } from "../protocol";
import { remedy } from "./remedy";

/** Whether agents are confined and, where they cannot be, the choice to go without. */
export function Sandbox({ sandbox: { unavailable, waived } }: { sandbox: SandboxView }): ReactNode {
  const request = useRequest();
  return (
    <div className="stack">
      <div className="row top">
        <SandboxChip sandboxed={!unavailable} />
        <p className="muted small">{unavailable ? t("ui-agent-no-sandbox") : t("ui-agent-sandbox-help")}</p>
      </div>
      {unavailable && (
        <details className="muted small sandbox-help" open={!waived} data-testid="no-sandbox">
          <summary className="link">{t("ui-agent-no-sandbox-details")}</summary>
          <div className="stack tight prose">
            <FailureDetails
              failure={{ ...unavailable, hint: unavailable.hint && remedy(unavailable.hint) }}
              onRetry={() => request.run("check", () => updateSettings(READ_SETTINGS))}
            />
          </div>
        </details>
      )}
      {(unavailable || waived) && (
        <Checkbox
          label={t("ui-agent-run-without-a-sandbox")}
          description={t("ui-agent-waive-sandbox-help")}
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
