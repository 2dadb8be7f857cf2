import { Button } from "@mantine/core";
import type { ButtonProps } from "@mantine/core";
import { useState } from "react";
import type { ReactNode } from "react";
import { lazyComponent } from "../components/lazyComponent";
import { remedyOf, t, withRemedy } from "../i18n/catalogue";
import type { ErrorCode, Failure } from "../protocol";

const AGENT_ERROR_CODES = new Set<ErrorCode>(["key", "keychain_absent", "keychain_locked", "agent", "settings"]);

const AgentsDialog = lazyComponent(async () => (await import("./AgentSettings")).AgentsDialog);

/** Opens the agents and keys over the screen. */
export function AgentsButton(props: ButtonProps): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button data-testid="open-agents" {...props} onClick={() => setOpen(true)} />
      {open && <AgentsDialog onClose={() => setOpen(false)} />}
    </>
  );
}

/** For a failure that another key or agent may fix. */
export function FixAgent({ failure }: { failure: Failure | null }): ReactNode {
  if (!failure || !AGENT_ERROR_CODES.has(failure.code)) return null;
  // The failure's notice has a button of its own, other than one that only tries again.
  if ((remedyOf(withRemedy(failure)) ?? "try-again") !== "try-again") return null;
  return (
    <AgentsButton size="xs" data-testid="fix-agent">
      {t("ui-common-fix-agent")}
    </AgentsButton>
  );
}
