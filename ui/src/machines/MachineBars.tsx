/** The strips above a screen that are about its machine. */
import "./machines.css";

import { Button, Loader } from "@mantine/core";
import { ServerOff } from "lucide-react";
import type { ReactNode } from "react";
import { useNavigate } from "../app/route";
import { sentence } from "../components/sentence";
import { send } from "../executor/client";
import { OfflineContext, useMachine } from "../executor/machine";
import { useRequest } from "../executor/useRequest";
import { t, translate } from "../i18n/catalogue";
import { timeText } from "../i18n/format";
import type { MachineView } from "../protocol";
import { MachineSelect, useRemotes } from "./MachineSelect";

/** Greys out the actions inside it while that machine is offline. */
export function NeedsMachine({
  machine,
  children,
}: {
  machine: MachineView | null | undefined;
  children: ReactNode;
}): ReactNode {
  const reason = machine?.online === false ? t("ui-machines-needs-connection", { name: machine.name }) : null;
  return <OfflineContext value={reason}>{children}</OfflineContext>;
}

export function OfflineBar({ machine: { name, failure, last_seen } }: { machine: MachineView }): ReactNode {
  const navigate = useNavigate();
  const request = useRequest();
  if (!failure) {
    return (
      <output className="machine-bar" data-testid="machine-connecting">
        <Loader size={14} color="var(--blue)" />
        {t("ui-machines-connecting", { name })}
      </output>
    );
  }
  return (
    <output className="machine-bar needs-you" data-testid="machine-offline">
      <ServerOff size={15} className="amber" aria-hidden />
      <div className="grow">
        <p>
          <strong>{t("ui-machines-is-offline", { name })}</strong>{" "}
          {last_seen === null
            ? t("ui-machines-last-known")
            : t("ui-machines-last-known-at", { time: timeText(last_seen) })}
        </p>
        <p className="truncate" title={translate(failure.message)}>
          {sentence(failure.message)}
        </p>
        {failure.code !== "unreachable" && failure.hint && <p>{sentence(failure.hint)}</p>}
      </div>
      {/* Any command makes it connect at once, and the machine's view then has the outcome. */}
      <Button size="xs" {...request.button("connect", () => send({ type: "settings" }, name))} data-testid="reconnect">
        {t("ui-machines-connect-now")}
      </Button>
      <Button size="xs" onClick={() => navigate({ screen: "settings", section: "machines", machine: null })}>
        {t("ui-machines-machines")}
      </Button>
    </output>
  );
}

/** Each machine has settings of its own. */
export function SettingsMachineBar(): ReactNode {
  const navigate = useNavigate();
  const machine = useMachine();
  const remotes = useRemotes().value ?? [];
  if (remotes.length === 0 && machine === null) return null;
  return (
    <div className="machine-bar">
      {t("ui-machines-settings-of")}
      <MachineSelect
        size="xs"
        remotes={remotes}
        value={machine}
        onChange={(name) => navigate({ screen: "settings", machine: name })}
        data-testid="settings-machine"
      />
      <span className="truncate">{t("ui-machines-settings-of-help")}</span>
    </div>
  );
}
