import { Button, Loader } from "@mantine/core";
import { useEffect, useRef, useState } from "react";
import type { ReactNode } from "react";
import { useNavigate } from "../app/route";
import { CopyCommand } from "../components/CopyCommand";
import { Mark } from "../components/Marks";
import { FailureNotice } from "../components/Notice";
import { Loaded } from "../components/Placeholders";
import { RestartButton } from "../components/RestartButton";
import { sentence } from "../components/sentence";
import { send } from "../executor/client";
import { useMachine } from "../executor/machine";
import { refetch } from "../executor/query";
import { useRequest } from "../executor/useRequest";
import { labelOf, remedyOf, t } from "../i18n/catalogue";
import type { Probe, RemoteCheck, RemoteEntry } from "../protocol";
import { AddMachine } from "./AddMachine";
import { addressText } from "./address";
import { LIST_REMOTES, useRemotes } from "./MachineSelect";
import { forgetCheck, runStep, useCheck } from "./useCheck";
import type { Step } from "./useCheck";

function Finding({ probe, action }: { probe: Probe; action: ReactNode }): ReactNode {
  const { subject, health, summary, fix } = probe;
  return (
    <li className="row top" data-testid={`probe-${subject}`} data-health={health}>
      <Mark state={health === "good" ? "passed" : health} />
      <div className="grow">
        <p className="prose">
          <strong>{labelOf("probe", subject)}</strong> <span className="muted">· {sentence(summary)}</span>
        </p>
        {fix && !action && <p className="prose">{sentence(fix)}</p>}
        {fix && !action && remedyOf(fix) === "command" && <CopyCommand message={fix} />}
      </div>
      {action}
    </li>
  );
}

/** What a machine has and lacks, with a button wherever Sereno can mend it from here. */
export function Findings({
  name,
  check,
  busy,
}: {
  name: string;
  check: RemoteCheck;
  busy?: Step | undefined;
}): ReactNode {
  const navigate = useNavigate();
  const open = (): void => navigate({ screen: "settings", section: "agents", machine: name });
  const stepButton = (step: Step, label: string): ReactNode => (
    <Button size="xs" loading={busy === step} onClick={() => busy || runStep(step, name, check)} data-testid={step}>
      {label}
    </Button>
  );
  function actionFor({ subject, health }: Probe): ReactNode {
    if (subject === "sereno" && check.can_install) return stepButton("install-sereno", t("ui-machines-install"));
    if (subject === "reboot" && check.can_enable_service)
      return stepButton("enable-service", t("ui-machines-start-at-boot"));
    if (subject === "reboot" && health === "good") return stepButton("disable-service", t("ui-machines-turn-off"));
    if (subject !== "agent" || health === "good") return null;
    return (
      <Button size="xs" onClick={open} data-testid="set-up-agent">
        {t("ui-machines-set-up-an-agent")}
      </Button>
    );
  }
  return (
    <ul className="stack tight" data-testid="machine-check">
      {check.probes.map((probe, at) => (
        <Finding key={at} probe={probe} action={actionFor(probe)} />
      ))}
    </ul>
  );
}

function Machine({ entry: { name, address } }: { entry: RemoteEntry }): ReactNode {
  const navigate = useNavigate();
  const shown = useMachine();
  const { busy, check, failure } = useCheck(name);
  const request = useRequest();
  const row = useRef<HTMLLIElement>(null);
  const wasBusy = useRef(false);
  useEffect(() => {
    // The list is at the foot of Settings, so a result would grow out of sight.
    if (wasBusy.current && !busy) row.current?.scrollIntoView({ block: "nearest" });
    wasBusy.current = Boolean(busy);
  }, [busy]);
  const remove = async (): Promise<void> => {
    await send({ type: "remove_remote", name });
    forgetCheck(name);
    if (shown === name) navigate({ screen: "settings", section: "machines", machine: null });
    await refetch(LIST_REMOTES);
  };
  return (
    <li ref={row} className="stack" data-testid={`machine-${name}`}>
      <div className="row wrap">
        <div className="grow">
          <h3>{name}</h3>
          <code className="muted small prose">{addressText(address)}</code>
        </div>
        <Button size="xs" onClick={() => busy || runStep("check", name)} data-testid="check-machine">
          {t("ui-machines-check")}
        </Button>
        <Button
          size="xs"
          onClick={() => navigate({ screen: "settings", section: "agents", machine: name })}
          data-testid="machine-settings"
        >
          {t("ui-machines-its-agents-and-keys")}
        </Button>
        <Button size="xs" {...request.button("remove", remove)} data-testid="remove-machine">
          {t("ui-machines-remove")}
        </Button>
      </div>
      {check && <Findings name={name} check={check} busy={busy} />}
      {check?.has_executor && !busy && (
        <div className="row wrap">
          <RestartButton machine={name} />
        </div>
      )}
      {(busy === "check" || busy === "install-sereno") && (
        <output className="row muted">
          <Loader size={14} color="var(--blue)" />
          {busy === "check" ? t("ui-machines-checking", { name }) : t("ui-machines-installing", { name })}
        </output>
      )}
      <FailureNotice
        failure={request.failure ?? failure ?? null}
        onRetry={request.failure ? request.retry : () => runStep("check", name)}
      />
    </li>
  );
}

/** The user's other machines. */
export function Machines(): ReactNode {
  const [adding, setAdding] = useState(false);
  const added = async (name: string): Promise<void> => {
    await refetch(LIST_REMOTES);
    setAdding(false);
    runStep("check", name);
  };
  return (
    <Loaded query={useRemotes()}>
      {(remotes) => (
        <div className="stack">
          <p className="muted">{t("ui-machines-help")}</p>
          {remotes.length > 0 && (
            <ul className="panel rows">
              {remotes.map((entry) => (
                <Machine key={entry.name} entry={entry} />
              ))}
            </ul>
          )}
          {adding ? (
            <AddMachine taken={remotes.map(({ name }) => name)} onAdded={added} onCancel={() => setAdding(false)} />
          ) : (
            <div>
              <Button size="xs" onClick={() => setAdding(true)} data-testid="add-machine">
                {t("ui-machines-add-a-machine")}
              </Button>
            </div>
          )}
        </div>
      )}
    </Loaded>
  );
}
