import { Button } from "@mantine/core";
import type { ReactNode } from "react";
import { useTask } from "../executor/hooks";
import { updateSettings } from "../executor/settings";
import { t } from "../language";
import { Dialog } from "../parts/Dialog";
import { keep, useKept } from "../parts/kept";
import { FailureNotice } from "../parts/Notice";
import { Console } from "../session/Output";

const SIGNING_IN = "signing in";

export function signIn(agent: string): void {
  keep(SIGNING_IN, agent);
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
  const [agent, setAgent] = useKept<string | null>(SIGNING_IN, null);
  const task = useTask();
  if (agent === null) return null;
  const close = (): void => {
    setAgent(null);
    task.run("read", () => updateSettings({ type: "settings" }));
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
          <Console purpose={{ type: "sign_in", agent }} />
        </div>
        <FailureNotice failure={task.failure} />
        <div className="row end">
          <Button variant="amber" onClick={close} data-testid="sign-in-done">
            {t("Done")}
          </Button>
        </div>
      </div>
    </Dialog>
  );
}
