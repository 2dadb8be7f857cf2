import { useState } from "react";
import type { ReactNode } from "react";
import { commentText } from "../diff/notes";
import { Picture } from "../diff/Picture";
import { flagText, said } from "../executor/said";
import { sentence } from "../executor/sentence";
import { plural, t } from "../language";
import { FLAGS, claim, costText, countsText, dotted, isPlain, shortId, span } from "../model/words";
import { Code } from "../parts/Code";
import { Dialog } from "../parts/Dialog";
import { Markdown } from "../parts/Markdown";
import { Mark } from "../parts/Marks";
import { Notice } from "../parts/Notice";
import { Section } from "../parts/Section";
import type { CommandRun, Evidence, FeatureDetail, FeatureView, Finding, ProjectId } from "../protocol";
import { OutputDialog } from "../session/Output";
import type { Opened } from "../session/Output";
import { AccountRows, Withdraw, isAdmission } from "./Admissions";

function runText({ exit, counts, millis }: CommandRun): string {
  return dotted(
    counts && countsText(counts),
    exit === null ? t("ended at its deadline") : t("exit {{n}}", { n: exit }),
    millis >= 1000 && span(millis),
  );
}

/** The files of the diff beside the proof, and the way to one. */
interface Links {
  paths: string[];
  jump(path: string, line: number | null): void;
}

export function Remarks({ findings, links }: { findings: Finding[]; links?: Links }): ReactNode {
  return findings.map(({ file, line, text }, at) => {
    const place = <code>{line === null ? file : `${file}:${line}`}</code>;
    return (
      <div key={at} className="remark small prose" data-testid="finding">
        {file !== null && links?.paths.includes(file) ? (
          <button type="button" className="link" onClick={() => links.jump(file, line)}>
            {place}
          </button>
        ) : (
          file && <span className="muted">{place}</span>
        )}
        <p>{commentText(text)}</p>
      </div>
    );
  });
}

interface EvidenceRowProps {
  project: ProjectId;
  evidence: Evidence;
  label: string;
  links: Links;
  onOpen: (() => void) | null;
}

function EvidenceRow({ project, evidence, label, links, onOpen }: EvidenceRowProps): ReactNode {
  const { held, summary, command, tree, findings, image } = evidence;
  const remarks = evidence.kind === "secrets" ? findings.map((one) => ({ ...one, text: said(one.text) })) : findings;
  // That a failure was wanted takes the sentence to explain.
  const told = !isPlain(evidence) || evidence.kind === "tripwire";
  const [enlarged, setEnlarged] = useState(false);
  const picture = image !== null && <Picture command={{ type: "screenshot", project, image }} name={said(summary)} />;
  return (
    <li className="entry" data-testid={`evidence-${evidence.kind}`} data-held={held}>
      <Mark state={held ? "passed" : "failed"} />
      <div className="grow">
        <div className="row top">
          <strong className="grow">{label}</strong>
          {onOpen && (
            <button
              type="button"
              className="link small"
              aria-label={t("Output of {{label}}", { label })}
              onClick={onOpen}
              data-testid="open-output"
            >
              {t("Output")}
            </button>
          )}
        </div>
        {told && <p className="muted small prose">{sentence(summary)}</p>}
        {command && (
          <>
            <p className="muted small">{dotted(runText(command), tree && `${t("tree")}\u00a0${shortId(tree)}`)}</p>
            <p className="prose particulars">
              <Code text={command.command} />
            </p>
          </>
        )}
        {image !== null && (
          <button type="button" aria-label={t("Enlarge the screenshot")} onClick={() => setEnlarged(true)}>
            {picture}
          </button>
        )}
        {enlarged && (
          <Dialog onClose={() => setEnlarged(false)} title={said(summary)} size="auto">
            {picture}
          </Dialog>
        )}
        <Remarks findings={remarks} links={links} />
      </div>
    </li>
  );
}

function isVerdict({ kind }: Evidence): boolean {
  return kind === "review" || kind === "security";
}

/** A pass that had to undo changes first names their files after a colon, and is worth reading. */
function isRoutine({ kind, held, summary }: Evidence): boolean {
  return held && !summary.includes(": ") && (kind === "locks" || kind === "secrets");
}

interface ProofProps {
  project: ProjectId;
  feature: FeatureView;
  detail: FeatureDetail;
  links: Links;
}

export function Proof({ project, feature, detail, links }: ProofProps): ReactNode {
  const [opened, setOpened] = useState<Opened | null>(null);
  const failed = detail.evidence.filter(({ held }) => !held);
  const routine = detail.proof.filter(isRoutine);
  const telling = detail.proof
    .filter((evidence) => !isRoutine(evidence))
    .toSorted((a, b) => Number(isVerdict(b)) - Number(isVerdict(a)));
  const rows = (list: Evidence[], withAttempt: boolean): ReactNode => (
    <ol className="stack">
      {list.map((evidence, at) => {
        const { session, attempt } = evidence;
        const label = dotted(claim(evidence), withAttempt && attempt > 0 && t("attempt {{n}}", { n: attempt }));
        const agent = detail.sessions.some(({ id, role }) => id === session && role !== null);
        return (
          <EvidenceRow
            key={at}
            {...{ project, evidence, label, links }}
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
              {flagText({ kind, text })}
              {links.paths
                .filter((path) => text.includes(path))
                .map((path) => (
                  <button key={path} type="button" className="link small jump" onClick={() => links.jump(path, null)}>
                    {t("See {{path}}", { path })}
                  </button>
                ))}
              {isAdmission({ kind, text }) && (
                <div style={{ marginTop: 8 }}>
                  <Withdraw project={project} feature={feature.brief.id} flags={feature.flags} />
                </div>
              )}
            </Notice>
          ))}
        </div>
      )}
      {detail.comments.length > 0 && (
        <Section title={t("You sent it back with")}>
          <div className="yours" data-testid="last-comments">
            <Remarks findings={detail.comments} links={links} />
          </div>
        </Section>
      )}
      <Section title={t("You asked for")}>
        {detail.requirements.length === 0 && <p className="prose">{feature.brief.description || feature.brief.name}</p>}
        {detail.requirements.map(({ id, text }) => (
          <div key={id} className="requirement">
            {!text.slice(0, 40).includes(id) && <strong className="blue">{id}</strong>}
            <Markdown text={text} />
          </div>
        ))}
      </Section>
      <Section title={t("What Sereno ran and saw")}>
        <div data-testid="proof">
          {detail.proof.length > 0 ? (
            rows(telling, false)
          ) : (
            <p className="muted">{t("No evidence of it is stored on this machine.")}</p>
          )}
        </div>
        {routine.length > 0 && (
          <details>
            <summary className="link small">{t("Also held: {{checks}}", { checks: routine.map(claim).join(", ") })}</summary>
            {rows(routine, false)}
          </details>
        )}
        {failed.length > 0 && (
          <details data-testid="earlier-attempts">
            <summary className="link small">
              {plural(failed.length, "{{n}} failure along the way", "{{n}} failures along the way")}
            </summary>
            {rows(failed, true)}
          </details>
        )}
      </Section>
      {detail.account && (
        <Section title={t("The implementer says")}>
          <AccountRows account={detail.account} flags={feature.flags} />
        </Section>
      )}
      <p className="muted small">
        {dotted(
          feature.attempt > 0 && plural(feature.attempt, "{{n}} attempt", "{{n}} attempts"),
          costText(feature.cost),
          feature.commit && `commit ${shortId(feature.commit)}`,
        )}
      </p>
      <OutputDialog opened={opened} onClose={() => setOpened(null)} />
    </div>
  );
}
