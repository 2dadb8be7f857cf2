import { useState } from "react";
import type { ReactNode } from "react";
import { EVIDENCE, FLAGS, costText, count, countsText, dotted, shortId, span } from "../model/words";
import { Markdown } from "../parts/Markdown";
import { Mark } from "../parts/Marks";
import { Notice } from "../parts/Notice";
import { Section } from "../parts/Section";
import type { Account, CommandRun, Evidence, FeatureDetail, FeatureView } from "../protocol";
import { OutputDialog } from "../session/Output";
import type { Opened } from "../session/Output";

function runText({ exit, counts, millis }: CommandRun): string {
  return dotted(
    counts && countsText(counts),
    exit === null ? "ended at its deadline" : `exit ${exit}`,
    millis >= 1000 && span(millis),
  );
}

function EvidenceRow({
  evidence,
  label,
  onOpen,
}: {
  evidence: Evidence;
  label: string;
  onOpen: (() => void) | null;
}): ReactNode {
  const { held, summary, command, tree, findings } = evidence;
  return (
    <li className="entry" data-testid={`evidence-${evidence.kind}`} data-held={held}>
      <Mark state={held ? "passed" : "failed"} />
      <div className="grow">
        <div className="row">
          <strong className="grow">{label}</strong>
          {onOpen && (
            <button
              type="button"
              className="link small"
              aria-label={`Output of ${label}`}
              onClick={onOpen}
              data-testid="open-output"
            >
              Output
            </button>
          )}
        </div>
        <p className="muted small prose">{summary}</p>
        {command && <code className="command">{command.command}</code>}
        {command && <p className="particulars">{dotted(runText(command), tree && `tree\u00a0${shortId(tree)}`)}</p>}
        {findings.map(({ file, line, text }, at) => (
          <p key={at} className="remark small prose" data-testid="finding">
            {file && (
              <code className="muted">
                {file}
                {line !== null && `:${line}`}
                {"\n"}
              </code>
            )}
            {text}
          </p>
        ))}
      </div>
    </li>
  );
}

function Claim({ label, text, state }: { label: string; text: string | null; state: "passed" | "warning" }): ReactNode {
  return (
    <li className="entry">
      <Mark state={text ? state : "none"} />
      <div className="grow">
        <strong>{label}</strong>
        <p className="muted small prose">{text ?? "Nothing reported"}</p>
      </div>
    </li>
  );
}

function AccountRows({ account: { works, simulated, missing } }: { account: Account }): ReactNode {
  return (
    <ul className="stack" data-testid="account">
      <Claim label="Works" text={works} state="passed" />
      <Claim label="Simulated" text={simulated} state="warning" />
      <Claim label="Missing" text={missing} state="warning" />
    </ul>
  );
}

export function Proof({ feature, detail }: { feature: FeatureView; detail: FeatureDetail }): ReactNode {
  const [opened, setOpened] = useState<Opened | null>(null);
  const failed = detail.evidence.filter(({ held }) => !held);
  const rows = (list: Evidence[], withAttempt: boolean): ReactNode => (
    <ol className="stack">
      {list.map((evidence, at) => {
        const { session, kind, attempt } = evidence;
        const label = dotted(EVIDENCE[kind], withAttempt && attempt > 0 && `attempt ${attempt}`);
        const agent = detail.sessions.some(({ id, role }) => id === session && role !== null);
        return (
          <EvidenceRow
            key={at}
            evidence={evidence}
            label={label}
            onOpen={session === null ? null : () => setOpened({ session, title: label, agent })}
          />
        );
      })}
    </ol>
  );
  return (
    <div className="stack loose">
      {feature.flags.length > 0 && (
        <div className="stack tight">
          {feature.flags.map(({ kind, text }) => (
            <Notice key={kind + text} tone="amber" title={FLAGS[kind]} testId="flag">
              {text}
            </Notice>
          ))}
        </div>
      )}
      <Section title="You asked for">
        {detail.requirements.length === 0 && <p className="prose">{feature.brief.description || feature.brief.name}</p>}
        {detail.requirements.map(({ id, text }) => (
          <div key={id} className="requirement">
            {!text.slice(0, 40).includes(id) && <strong className="blue">{id}</strong>}
            <Markdown text={text} />
          </div>
        ))}
      </Section>
      <Section title="What Sereno ran and saw">
        <div data-testid="proof">
          {detail.proof.length > 0 ? (
            rows(detail.proof, false)
          ) : (
            <p className="muted">No evidence of it is stored on this machine.</p>
          )}
        </div>
        {failed.length > 0 && (
          <details data-testid="earlier-attempts">
            <summary className="link small">{count(failed.length, "failure")} along the way</summary>
            {rows(failed, true)}
          </details>
        )}
      </Section>
      {detail.account && (
        <Section title="The implementer says">
          <AccountRows account={detail.account} />
        </Section>
      )}
      <p className="muted small">
        {dotted(
          feature.attempt > 0 && count(feature.attempt, "attempt"),
          costText(feature.cost),
          feature.commit && `commit ${shortId(feature.commit)}`,
        )}
      </p>
      <OutputDialog opened={opened} onClose={() => setOpened(null)} />
    </div>
  );
}
