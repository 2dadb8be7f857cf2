import { Button, NativeSelect } from "@mantine/core";
import { useEffect, useEffectEvent, useState } from "react";
import type { ReactNode } from "react";
import { Copy } from "../components/Copy";
import { ExplainedButton } from "../components/ExplainedButton";
import { FailureNotice } from "../components/Notice";
import { Loaded } from "../components/Placeholders";
import { send } from "../executor/client";
import { queryClient, refetch, useReply } from "../executor/query";
import type { Query } from "../executor/query";
import { useRequest } from "../executor/useRequest";
import { KeyFailure, KeyInput, NO_KEY } from "../form/KeyInput";
import { useSecret } from "../hooks/useSecret";
import { t } from "../i18n/catalogue";
import { timeText, trimmedOrNull } from "../i18n/format";
import type { Command, PhoneView, ProjectView } from "../protocol";
import { QrCode } from "./QrCode";

/** No event says that a code was used, or that messages have stopped getting through. */
const POLL_MILLIS = { pairing: 1000, paired: 10_000 };

function onMachine(machine: string | null, command: Command): Command {
  return machine === null ? command : { type: "on_machine", machine, command };
}

/** The command is its query's key. A remote's reply comes inside a `forwarded`. */
function usePhone(command: Command): Query<PhoneView> {
  const query = useReply(command);
  const reply = query.value as PhoneView | { value: PhoneView } | null;
  const value = reply && "value" in reply ? reply.value : reply;
  const type = value?.state.type;
  const poll = useEffectEvent(() => void queryClient.refetchQueries({ queryKey: [command] }, { cancelRefetch: false }));
  useEffect(() => {
    if (type !== "pairing" && type !== "paired") return undefined;
    const timer = setInterval(() => poll(), POLL_MILLIS[type]);
    return () => clearInterval(timer);
  }, [type]);
  return { ...query, value };
}

interface ChangeProps {
  /** Sends the command to the chosen machine, and waits for the new state. */
  change(command: Command): Promise<void>;
}

function TokenForm({ machine, change }: ChangeProps & { machine: string | null }): ReactNode {
  const request = useRequest();
  const [token, setToken] = useSecret(`bot token ${machine ?? ""}`, NO_KEY);
  const pair = (inMemory: boolean): void =>
    request.run("pair", async () => {
      await change({ type: "pair_phone", token: { text: token.text.trim(), in_memory: inMemory } });
      setToken(NO_KEY);
    });
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        pair(token.inMemory);
      }}
    >
      <KeyInput label={t("ui-phone-token")} description={t("ui-phone-token-help")} value={token} onChange={setToken} />
      <KeyFailure failure={request.failure} keepInMemory={() => pair(true)} />
      <div>
        <ExplainedButton
          type="submit"
          disabledReason={!trimmedOrNull(token.text) && t("ui-phone-paste-the-token")}
          loading={request.busy !== null}
          data-testid="pair-phone"
        >
          {t("ui-phone-show-a-code")}
        </ExplainedButton>
      </div>
    </form>
  );
}

function Pairing({ view: { state, token_in_memory }, change }: ChangeProps & { view: PhoneView }): ReactNode {
  const request = useRequest<"code" | "remove">();
  const remove = (
    <Button size="xs" {...request.button("remove", () => change({ type: "remove_phone" }))} data-testid="remove-phone">
      {state.type === "pairing" ? t("ui-common-cancel") : t("ui-settings-remove")}
    </Button>
  );
  return (
    <>
      {state.type === "pairing" && (
        <div className="row" style={{ alignItems: "flex-start", gap: 20 }}>
          <QrCode rows={state.qr} label={t("ui-phone-qr-code")} />
          <div className="stack grow">
            <h3>{t("ui-phone-scan")}</h3>
            <p className="muted">{t("ui-phone-scan-help", { time: timeText(state.expires) })}</p>
            <code className="command" data-testid="phone-link">
              {state.link}
            </code>
            <div className="row">
              <Copy text={state.link}>{t("ui-phone-copy-the-link")}</Copy>
              {remove}
            </div>
          </div>
        </div>
      )}
      {state.type === "expired" && (
        <div className="row">
          <p className="grow">{t("ui-phone-expired", { bot: state.bot })}</p>
          <Button size="xs" {...request.button("code", () => change({ type: "pair_phone", token: null }))}>
            {t("ui-phone-new-code")}
          </Button>
          {remove}
        </div>
      )}
      {state.type === "paired" && (
        <div className="row" data-testid="phone-paired">
          <div className="stack tight grow">
            <h3>{t("ui-phone-paired", { user: state.user })}</h3>
            <p className="muted small">{t("ui-phone-paired-help", { id: state.user_id, bot: state.bot })}</p>
          </div>
          {token_in_memory && <span className="chip muted">{t("ui-agent-key-in-memory-only")}</span>}
          {remove}
        </div>
      )}
      <FailureNotice failure={request.failure} />
    </>
  );
}

function PhoneOf({ machine }: { machine: string | null }): ReactNode {
  const read = onMachine(machine, { type: "phone" });
  const change = (command: Command): Promise<void> =>
    send(onMachine(machine, command))
      .then(() => undefined)
      .finally(() => refetch(read));
  return (
    <Loaded query={usePhone(read)}>
      {(view) => (
        <>
          {view.state.type !== "unpaired" && <Pairing view={view} change={change} />}
          <FailureNotice failure={view.problem} />
          {(view.state.type === "unpaired" || view.problem?.code === "key") && (
            <TokenForm machine={machine} change={change} />
          )}
        </>
      )}
    </Loaded>
  );
}

/** Begins with the machine on which the open project's plans run. */
export function Phone({ project }: { project: ProjectView | null }): ReactNode {
  const remotes = useReply({ type: "remotes" }).value ?? [];
  const [machine, setMachine] = useState(project?.summary.machine?.name ?? null);
  return (
    <div className="panel stack" data-testid="phone">
      <p className="muted">{t("ui-phone-help")}</p>
      <p className="muted">{t("ui-phone-privacy")}</p>
      {(remotes.length > 0 || machine !== null) && (
        <NativeSelect
          label={t("ui-phone-machine")}
          w={260}
          data={[{ value: "", label: t("ui-phone-this-machine") }, ...remotes.map(({ name }) => name)]}
          value={machine ?? ""}
          onChange={(event) => setMachine(event.currentTarget.value || null)}
          data-testid="phone-machine"
        />
      )}
      <PhoneOf key={machine} machine={machine} />
    </div>
  );
}
