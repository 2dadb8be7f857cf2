import { Button } from "@mantine/core";
import type { ReactNode } from "react";
import { useRequest } from "../executor/hooks";
import { updateSettings } from "../executor/settings";
import { t } from "../language";
import { Dialog } from "../components/Dialog";
import { setShared, useSharedState } from "../hooks/sharedState";
import { FailureNotice } from "../components/Notice";
import { TerminalView } from "../session/Output";

const SIGNING_IN = "signing in";

export function signIn(agent: string): void {
  setShared(SIGNING_IN, agent);
}

export function SignIn({ agent }: { agent: string }): ReactNode {
  return (
    <Button size="xs" onClick={() => signIn(agent)} data-testid="sign-in">
      {t("Sign in…")}
    </Button>
  );
}

/** Belongs to the window, since adopting an agent takes away the list that offered it. */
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
      title={t("Sign in to {{agent}}", { agent })}
      size={860}
      zIndex={300}
      closeOnClickOutside={false}
    >
      <div className="stack">
        <p className="muted">{t("This is the agent's own login. Sereno stores nothing of what passes here.")}</p>
        <div className="session-frame">
          <TerminalView purpose={{ type: "sign_in", agent }} />
        </div>
        <FailureNotice failure={request.failure} />
        <div className="row end">
          <Button variant="amber" onClick={close} data-testid="sign-in-done">
            {t("Done")}
          </Button>
        </div>
      </div>
    </Dialog>
  );
}
