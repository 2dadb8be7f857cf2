import { Button } from "@mantine/core";
import { useState } from "react";
import type { ReactNode } from "react";
import { KEY_STATES, isStored } from "../agent/keyStates";
import { ConfirmDialog } from "../components/ConfirmDialog";
import { updateSettings } from "../executor/settings";
import { KeyFailure } from "../form/KeyInput";
import { TableForm, useFormOpen } from "../form/TableForm";
import { t } from "../i18n/catalogue";
import { joinDots } from "../i18n/format";
import { ROLES } from "../project/labels";
import type { McpServerView } from "../protocol";
import { AwaitingLogin, useMcpLogin } from "./McpLogin";

const NEW_SERVER = { type: "mcp_server", name: null } as const;

function access({ key, logs_in }: McpServerView): [label: string, colour: string] | null {
  if (!logs_in) return key === "not_needed" ? null : KEY_STATES[key];
  if (key === "in_memory") return [t("ui-settings-logged-in-for-now"), "amber"];
  return isStored(key) ? [t("ui-settings-logged-in"), "green"] : [t("ui-settings-not-logged-in"), "muted"];
}

function Server({ server }: { server: McpServerView }): ReactNode {
  const { name, description, roles, key, logs_in } = server;
  const table = { type: "mcp_server", name } as const;
  const [editing, setEditing] = useFormOpen(table);
  const [removing, setRemoving] = useState(false);
  const login = useMcpLogin(name);
  const chip = access(server);
  const users = roles ? roles.map((role) => ROLES[role]).join(", ") : t("ui-settings-every-role");
  return (
    <li className="stack" data-testid={`mcp-${name}`}>
      <div className="row wrap">
        <div className="grow">
          <div className="row wrap">
            <h3>{name}</h3>
            {chip && <span className={`chip ${chip[1]}`}>{chip[0]}</span>}
          </div>
          <p className="muted small prose">{joinDots(description, users || t("ui-settings-no-role"))}</p>
        </div>
        {logs_in && !login.page && (
          <Button size="xs" loading={login.busy === "begin"} onClick={() => login.begin(false)} data-testid="log-in">
            {isStored(key) ? t("ui-settings-log-in-again") : t("ui-settings-log-in")}
          </Button>
        )}
        {logs_in && isStored(key) && (
          <Button size="xs" loading={login.busy === "end"} onClick={login.logOut} data-testid="log-out">
            {t("ui-settings-log-out")}
          </Button>
        )}
        {!editing && (
          <Button size="xs" onClick={() => setEditing(true)} data-testid="edit-server">
            {t("ui-settings-edit")}
          </Button>
        )}
        <Button size="xs" variant="subtle" onClick={() => setRemoving(true)} data-testid="remove-server">
          {t("ui-settings-remove-ask")}
        </Button>
      </div>
      {login.page && <AwaitingLogin address={login.page} onCancel={login.cancel} />}
      <KeyFailure failure={login.failure} keepInMemory={() => login.begin(true)} />
      {editing && (
        <TableForm
          table={table}
          testId="server"
          note={t("ui-settings-from-next-run")}
          onClose={() => setEditing(false)}
        />
      )}
      {removing && (
        <ConfirmDialog
          title={t("ui-agent-remove-title", { name })}
          action={t("ui-settings-remove")}
          testId="remove-server"
          onConfirm={() => updateSettings({ type: "remove_mcp_server", name })}
          onClose={() => setRemoving(false)}
        >
          <p>{t("ui-settings-remove-server-help")}</p>
        </ConfirmDialog>
      )}
    </li>
  );
}

export function McpServers({ servers }: { servers: McpServerView[] }): ReactNode {
  const [adding, setAdding] = useFormOpen(NEW_SERVER);
  return (
    <ul className="panel rows">
      {servers.map((server) => (
        <Server key={server.name} server={server} />
      ))}
      <li>
        {adding ? (
          <TableForm
            table={NEW_SERVER}
            action={t("ui-settings-add")}
            testId="server"
            onClose={() => setAdding(false)}
          />
        ) : (
          <div className="row">
            <p className="grow muted small">{t("ui-settings-mcp-help")}</p>
            <Button size="xs" flex="none" onClick={() => setAdding(true)} data-testid="add-server">
              {t("ui-settings-add-server")}
            </Button>
          </div>
        )}
      </li>
    </ul>
  );
}
