import { Button, Divider, NativeSelect, TextInput } from "@mantine/core";
import { useState } from "react";
import type { ReactNode } from "react";
import { FailureNotice } from "../components/Notice";
import { useReply } from "../executor/query";
import { updateSettings } from "../executor/settings";
import { useRequest } from "../executor/useRequest";
import { NEW_AGENT_ROLE } from "../form/texts";
import { freeName } from "../form/values";
import { useSettingsDraft } from "../hooks/useSettingsDraft";
import { t, translate } from "../i18n/catalogue";
import { trimmedOrNull } from "../i18n/format";
import { ROLE_SETTINGS } from "../project/labels";
import type { FoundAgent, RoleSetting, SettingsView } from "../protocol";
import { signIn } from "./SignIn";

interface FoundAgentsProps {
  settings: SettingsView;
  /** Otherwise the agent becomes the default. */
  asksRole?: boolean;
  /** What is offered below the list. */
  divider?: string;
  onAdopted?(): void;
}

interface RowProps extends FoundAgentsProps {
  found: FoundAgent;
  role: RoleSetting | "";
}

function nameWithModel(name: string, model: string): string {
  return `${name}-${model.replaceAll(/[^\w.]+/g, "-")}`;
}

function FoundAgentRow({ found, settings: { agents }, role, onAdopted }: RowProps): ReactNode {
  const request = useRequest<"use" | "key">();
  const usual = found.type === "server" ? found.setup.name : found.name;
  const [model, setModel] = useSettingsDraft(`model of ${usual}`, found.type === "server" ? found.setup.model : "");
  const adopt = (how: "use" | "key"): void =>
    request.run(how, async () => {
      const keep_roles = role !== "default";
      const own = trimmedOrNull(model);
      const isUsual = found.type === "server" ? agents.every((agent) => agent.name !== usual) : own === null;
      // An agent whose login was left unfinished is taken up again. No other is ever replaced.
      const others = agents.filter((agent) => !(how === "use" && agent.signs_in && agent.key === "missing"));
      const name = freeName(isUsual ? usual : nameWithModel(usual, own ?? ""), others);
      await updateSettings(
        found.type === "server"
          ? { type: "set_up_agent", agent: { ...found.setup, name, model }, keep_roles }
          : { type: "adopt_agent", name, model: own, with_key: how === "key", keep_roles },
      );
      if (role && keep_roles) await updateSettings({ type: "assign", duty: role, agent: name });
      if (found.type === "cli" && how === "use") signIn(name);
      setModel(found.type === "server" ? found.setup.model : "");
      onAdopted?.();
    });
  return (
    <li data-testid={`found-${found.type === "cli" ? found.name : "server"}`}>
      <div className="row">
        <h3 className="grow truncate">{translate(found.title)}</h3>
        {found.type === "server" ? (
          <NativeSelect
            size="xs"
            maw={200}
            aria-label={t("ui-agent-model")}
            data={found.models}
            value={model}
            onChange={(event) => setModel(event.currentTarget.value)}
          />
        ) : (
          <>
            <TextInput
              size="xs"
              maw={130}
              aria-label={t("ui-agent-model")}
              placeholder={t("ui-agent-its-usual-model")}
              spellCheck={false}
              value={model}
              onChange={(event) => setModel(event.currentTarget.value)}
            />
            <Button
              size="xs"
              variant="subtle"
              loading={request.busy === "key"}
              onClick={() => adopt("key")}
              data-testid="adopt-with-key"
            >
              {t("ui-agent-use-with-a-key")}
            </Button>
          </>
        )}
        <Button size="xs" loading={request.busy === "use"} onClick={() => adopt("use")} data-testid="adopt">
          {found.type === "cli" ? t("ui-agent-use-and-sign-in") : t("ui-agent-use")}
        </Button>
      </div>
      <p className="muted small prose">
        {t("ui-agent-found-at", { place: found.type === "cli" ? found.program : (found.setup.base_url ?? "") })}
      </p>
      <FailureNotice failure={request.failure} />
    </li>
  );
}

/** The agent CLIs and model servers on this machine, if there are any. */
export function FoundAgents(props: FoundAgentsProps): ReactNode {
  const { value: all, failure } = useReply({ type: "find_agents" });
  const [role, setRole] = useState<RoleSetting | "">(props.settings.ready ? "" : "default");
  if (!all?.length) return <FailureNotice failure={failure} />;
  return (
    <>
      <ul className="panel rows" aria-label={t("ui-agent-agents-on-this-machine")}>
        {all.map((found) => (
          <FoundAgentRow
            key={JSON.stringify(found)}
            found={found}
            role={props.asksRole ? role : "default"}
            {...props}
          />
        ))}
        {props.asksRole && (
          <li>
            <NativeSelect
              label={NEW_AGENT_ROLE.label}
              data={(["", ...Object.keys(ROLE_SETTINGS)] as (RoleSetting | "")[]).map((value) => ({
                value,
                label: NEW_AGENT_ROLE.choices[value],
              }))}
              value={role}
              onChange={(event) => setRole(event.currentTarget.value as RoleSetting | "")}
              data-testid="found-role"
            />
          </li>
        )}
      </ul>
      <Divider color="var(--line)" label={props.divider ?? t("ui-agent-or-provider-key")} />
    </>
  );
}
