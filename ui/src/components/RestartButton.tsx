import { Button } from "@mantine/core";
import { useState } from "react";
import type { ReactNode } from "react";
import { restartExecutor, send } from "../executor/client";
import type { MachineName } from "../executor/machine";
import { useRequest } from "../executor/useRequest";
import { t } from "../i18n/catalogue";
import { sentence } from "./sentence";

/** Fails while anything runs on that machine. */
function restartOn(machine: MachineName): Promise<unknown> {
  if (machine === null) return restartExecutor();
  return send({ type: "on_machine", machine, command: { type: "shutdown", if_idle: true } }, null);
}

export function RestartButton({ machine }: { machine: MachineName }): ReactNode {
  const request = useRequest();
  const [isDone, setIsDone] = useState(false);
  const restart = (): Promise<void> => restartOn(machine).then(() => setIsDone(true));
  if (isDone) return <output data-testid="restarted">{t("ui-common-restarted")}</output>;
  return (
    <>
      <Button size="xs" {...request.button("restart", restart)} data-testid="remedy">
        {machine === null ? t("ui-common-restart") : t("ui-common-restart-on", { name: machine })}
      </Button>
      {request.failure && <span role="alert">{sentence(request.failure.message)}</span>}
    </>
  );
}
