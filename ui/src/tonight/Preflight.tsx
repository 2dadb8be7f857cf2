import { Button, Loader } from "@mantine/core";
import type { ReactNode } from "react";
import { AgentsButton } from "../agent/FixAgent";
import { remedy } from "../agent/remedy";
import { Mark } from "../components/Marks";
import { FailureNotice } from "../components/Notice";
import { RemedyButton } from "../components/RemedyButton";
import { sentence } from "../components/sentence";
import type { Query } from "../executor/query";
import { labelOf, remedyOf, t } from "../i18n/catalogue";
import type { Probe } from "../protocol";
import { OutputButton } from "../session/Output";

const WORST_FIRST = ["failed", "warning", "good"];

function ProbeRow({ probe: { subject, health, summary, fix, session } }: { probe: Probe }): ReactNode {
  const title = labelOf("probe", subject);
  return (
    <li className="row top" data-testid={`probe-${subject}`} data-health={health}>
      <Mark state={health === "good" ? "passed" : health} />
      <div className="grow stack tight">
        <p className="prose">
          <strong>{title}</strong> <span className="muted">· {sentence(summary)}</span>
        </p>
        {fix && <p className="prose">{sentence(remedy(fix))}</p>}
        {health !== "good" && (
          <div className="row actions">
            <RemedyButton message={fix ?? summary} />
            {(subject === "agent" || subject === "keychain") && remedyOf(fix ?? summary) !== "agents" && (
              <AgentsButton size="xs">{t("ui-common-fix-agent")}</AgentsButton>
            )}
            {session !== null && (
              <OutputButton session={session} title={title} agent={subject === "agent"}>
                {t("ui-common-see-the-output")}
              </OutputButton>
            )}
          </div>
        )}
      </div>
    </li>
  );
}

/** What was tried in a real worktree and sandbox, the worst first. */
export function Preflight({ query: { value: probes, failure, retry } }: { query: Query<Probe[]> }): ReactNode {
  if (!probes && !failure) {
    return (
      <output className="row muted">
        <Loader size={14} color="var(--blue)" />
        {t("ui-tonight-preflight-running")}
      </output>
    );
  }
  return (
    <>
      <FailureNotice failure={failure} />
      <ul className="probes stack tight" data-testid="preflight">
        {probes
          ?.toSorted((a, b) => WORST_FIRST.indexOf(a.health) - WORST_FIRST.indexOf(b.health))
          .map((probe, at) => (
            <ProbeRow key={at} probe={probe} />
          ))}
      </ul>
      <div>
        <Button size="xs" onClick={retry} data-testid="check-again">
          {t("ui-common-check-again")}
        </Button>
      </div>
    </>
  );
}
