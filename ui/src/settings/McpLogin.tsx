import { Button } from "@mantine/core";
import { useEffect, useEffectEvent, useState } from "react";
import type { ReactNode } from "react";
import { Copy } from "../components/Copy";
import { Notice } from "../components/Notice";
import { send } from "../executor/client";
import { toFailure } from "../executor/failure";
import { updateSettings } from "../executor/settings";
import { useRequest } from "../executor/useRequest";
import { useSettingsDraft } from "../hooks/useSettingsDraft";
import { t } from "../i18n/catalogue";
import { language } from "../i18n/language";
import type { Failure } from "../protocol";
import { openInBrowser } from "../tauri/shell";

interface McpLogin {
  /** The address of the page that waits for the user's approval. */
  page: string | null;
  busy: "begin" | "end" | null;
  failure: Failure | null;
  begin(inMemory: boolean): void;
  cancel(): void;
  logOut(): void;
}

/** The executor carries a login out, so one that is under way goes on through a reload or on another screen. */
export function useMcpLogin(name: string): McpLogin {
  const request = useRequest<"begin" | "end">();
  const [page, setPage] = useSettingsDraft<string | null>(`login page ${name}`, null);
  const [outcome, setOutcome] = useState<Failure | null>(null);
  const finish = useEffectEvent((failure: Failure | null) => {
    setOutcome(failure?.code === "cancelled" ? null : failure);
    setPage(null);
  });
  useEffect(() => {
    if (!page) return undefined;
    let isCurrent = true;
    void updateSettings({ type: "await_mcp_login", name })
      .then(() => null, toFailure)
      .then((failure) => isCurrent && finish(failure));
    return () => void (isCurrent = false);
  }, [name, page]);
  return {
    page,
    busy: request.busy,
    failure: request.failure ?? outcome,
    begin: (in_memory) =>
      request.run("begin", async () => {
        setOutcome(null);
        const { address, local_address } = await send({
          type: "begin_mcp_login",
          name,
          language: language(),
          in_memory,
        });
        setPage(address);
        // It may not return until the browser is closed. If it fails, the notice has the address.
        openInBrowser(local_address).catch(() => null);
      }),
    cancel: () => request.run("end", () => send({ type: "cancel_mcp_login", name })),
    logOut: () => request.run("end", () => updateSettings({ type: "log_out_of_mcp", name })),
  };
}

export function AwaitingLogin({ address, onCancel }: { address: string; onCancel(): void }): ReactNode {
  const actions = (
    <>
      <Copy text={address}>{t("ui-settings-copy-the-address")}</Copy>
      <Button size="xs" onClick={onCancel} data-testid="cancel-login">
        {t("ui-common-cancel")}
      </Button>
    </>
  );
  return (
    <Notice tone="blue" title={t("ui-settings-logging-in")} actions={actions} testId="logging-in">
      {t("ui-settings-logging-in-help")}
    </Notice>
  );
}
