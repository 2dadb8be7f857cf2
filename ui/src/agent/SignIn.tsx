import { Button } from "@mantine/core";
import type { ReactNode } from "react";
import { Dialog } from "../components/Dialog";
import { FailureNotice } from "../components/Notice";
import { updateSettings } from "../executor/settings";
import { useRequest } from "../executor/useRequest";
import { setShared, useSharedState } from "../hooks/sharedState";
import { t } from "../i18n/catalogue";
import { TerminalView } from "../session/Output";

const SIGNING_IN = "signing in";

export function signIn(agent: string): void {
  setShared(SIGNING_IN, agent);
}

export function SignIn({ agent }: { agent: string }): ReactNode {
  return (
    <Button size="xs" onClick={() => signIn(agent)} data-testid="sign-in">
      {t("ui-agent-sign-in")}
    </Button>
  );
}

/** Mounted by the window, because adopting an agent unmounts the list that offered it. */
export function SignInDialog(): ReactNode {
  const [agent, setAgent] = useSharedState<string | null>(SIGNING_IN, null);
  const request = useRequest();
  if (agent === null) return null;
  const close = (): void => {
    setAgent(null);
    request.run("read", () => updateSettings({ type: "settings" }));
  };
  return (
    <Dialog
      onClose={close}
      title={t("ui-agent-sign-in-to", { agent })}
      size={860}
      zIndex={300}
      closeOnClickOutside={false}
    >
      <div className="stack">
        <p className="muted">{t("ui-agent-sign-in-help")}</p>
        <div className="session-frame">
          <TerminalView purpose={{ type: "sign_in", agent }} />
        </div>
        <FailureNotice failure={request.failure} />
        <div className="row end">
          <Button variant="amber" onClick={close} data-testid="sign-in-done">
            {t("ui-agent-done")}
          </Button>
        </div>
      </div>
    </Dialog>
  );
}
