import type { ReactNode } from "react";
import { Code } from "../components/Code";
import { Markdown } from "../components/Markdown";
import { Mark } from "../components/Marks";
import type { MarkState } from "../components/Marks";
import { Notice } from "../components/Notice";
import { Screenshot } from "../components/Screenshot";
import { Section } from "../components/Section";
import { findingText, sentence, withCode } from "../components/sentence";
import { remarks, survivorsByLine } from "../diff/findings";
import type { LineFinding } from "../diff/findings";
import { withNote } from "../diff/reviewNotes";
import { labelOf, t, translate } from "../i18n/catalogue";
import { costText, countsText, durationText, joinDots, shortId } from "../i18n/format";
import { claim, isRoutine, isSummaryRedundant, markOf } from "../project/evidence";
import type { CommandRun, Evidence, FeatureDetail, FeatureView, Finding, ProjectId } from "../protocol";
import { OutputButton } from "../session/Output";
import { withCitationsInWords } from "../spec/citations";
import { ImplementerClaims, WithdrawAdmissions, isAdmission } from "./Admissions";
import { Criteria } from "./Criteria";

const FIRST_SURVIVOR_LINES = 3;

function runText({ exit, counts, millis }: CommandRun, mark: MarkState): string {
  const ending = exit === null ? t("ui-review-ended-at-its-deadline") : t("ui-review-exit-code", { n: exit });
  return joinDots(
    counts && countsText(counts),
    mark === "failed as it should" ? t("ui-review-as-expected") : ending,
    millis >= 1000 && durationText(millis),
  );
}

/** The files of the diff beside the proof, and how to scroll to one. */
interface DiffFiles {
  paths: string[];
  jump(path: string, line: number | null): void;
}

function FindingList({ findings, diffFiles }: { findings: LineFinding[]; diffFiles: DiffFiles | undefined }): ReactNode {
  return findings.map(({ file, line, texts }, at) => {
    const place = <code>{line === null ? file : `${file}:${line}`}</code>;
    return (
      <div key={at} className="finding-item small prose" data-testid="finding">
        {file !== null && diffFiles?.paths.includes(file) ? (
          <button type="button" className="link" onClick={() => diffFiles.jump(file, line)}>
            {place}
          </button>
        ) : (
          file && <span className="muted">{place}</span>
        )}
        {texts.map((text, n) => (
          <p key={n} className="finding-text">
            {findingText(text)}
          </p>
        ))}
      </div>
    );
  });
}

export function Findings({ findings, diffFiles }: { findings: Finding[]; diffFiles?: DiffFiles }): ReactNode {
  return <FindingList findings={remarks(findings)} diffFiles={diffFiles} />;
}

function Survivors({ survivors, diffFiles }: { survivors: Finding[]; diffFiles: DiffFiles }): ReactNode {
  if (survivors.length === 0) return null;
  const lines = survivorsByLine(survivors);
  const rest = lines.slice(FIRST_SURVIVOR_LINES);
  return (
    <>
      <p className="muted small">{t("ui-review-missed-faults-help")}</p>
      <FindingList findings={lines.slice(0, FIRST_SURVIVOR_LINES)} diffFiles={diffFiles} />
      {rest.length > 0 && (
        <details>
          <summary className="link small">
            {t("ui-review-more-faults", { n: rest.flatMap(({ texts }) => texts).length })}
          </summary>
          <FindingList findings={rest} diffFiles={diffFiles} />
        </details>
      )}
    </>
  );
}

interface EvidenceRowProps {
  project: ProjectId;
  evidence: Evidence;
  label: string;
  diffFiles: DiffFiles;
  /** Its session is an agent's. */
  agent: boolean;
}

function EvidenceRow({ project, evidence, label, diffFiles, agent }: EvidenceRowProps): ReactNode {
  const { kind, held, summary, command, tree, findings, image, session } = evidence;
  const mark = markOf(evidence);
  // A tripwire passes when its command fails, which only the summary explains.
  const showsSummary = !isSummaryRedundant(evidence) || kind === "tripwire";
  return (
    <li className="entry" data-testid={`evidence-${kind}`} data-held={held}>
      <Mark state={mark} />
      <div className="grow">
        <div className="row top">
          <strong className="grow">{label}</strong>
          {session !== null && (
            <OutputButton
              {...{ session, agent }}
              title={label}
              asLink
              aria-label={t("ui-review-output-of", { label })}
              data-testid="open-output"
            >
              {t("ui-common-output")}
            </OutputButton>
          )}
        </div>
        {showsSummary && <p className="muted small prose">{sentence(summary)}</p>}
        {command && (
          <>
            <p className="muted small">
              {joinDots(runText(command, mark), tree && `${t("ui-review-tree")}\u00a0${shortId(tree)}`)}
            </p>
            <p className="prose command-text">
              <Code text={command.command} />
            </p>
          </>
        )}
        {image !== null && <Screenshot project={project} image={image} name={translate(summary)} />}
        {kind === "strength" ? (
          <Survivors survivors={findings} diffFiles={diffFiles} />
        ) : (
          // The untested criteria are listed with the others.
          kind !== "criteria" && <Findings findings={findings} diffFiles={diffFiles} />
        )}
      </div>
    </li>
  );
}

/** The reviewers' verdicts come first, and then whatever did not go as it should. */
function rank(evidence: Evidence): number {
  if (evidence.kind === "review" || evidence.kind === "security") return 0;
  return ["passed", "failed as it should"].includes(markOf(evidence)) ? 2 : 1;
}

interface ProofProps {
  project: ProjectId;
  feature: FeatureView;
  detail: FeatureDetail;
  diffFiles: DiffFiles;
}

export function Proof({ project, feature, detail, diffFiles }: ProofProps): ReactNode {
  const inProof = new Set(detail.proof.map(({ at, kind }) => `${at} ${kind}`));
  const failed = detail.evidence.filter(({ held, at, kind }) => !held && !inProof.has(`${at} ${kind}`));
  const sentWith = withNote(detail.note, detail.comments);
  const routine = detail.proof.filter(isRoutine);
  const notable = detail.proof.filter((evidence) => !isRoutine(evidence)).toSorted((a, b) => rank(a) - rank(b));
  const rows = (list: Evidence[], withAttempt: boolean): ReactNode => (
    <ol className="stack">
      {list.map((evidence, at) => {
        const { session, attempt } = evidence;
        const label = joinDots(
          claim(evidence),
          withAttempt && attempt > 0 && t("ui-common-attempt-number", { n: attempt }),
        );
        const agent = detail.sessions.some(({ id, role }) => id === session && role !== null);
        return <EvidenceRow key={at} {...{ project, evidence, label, diffFiles, agent }} />;
      })}
    </ol>
  );
  return (
    <div className="stack loose">
      {feature.flags.length > 0 && (
        <div className="stack tight">
          {feature.flags.map(({ kind, text }, at) => (
            <Notice key={at} tone="amber" title={labelOf("flag", kind)} testId="flag">
              {withCode(text)}
              {diffFiles.paths
                .filter((path) => translate(text).includes(path))
                .map((path) => (
                  <button
                    key={path}
                    type="button"
                    className="link small file-link"
                    onClick={() => diffFiles.jump(path, null)}
                  >
                    {t("ui-review-see-file", { path })}
                  </button>
                ))}
              {isAdmission({ kind, text }) && (
                <div style={{ marginTop: 8 }}>
                  <WithdrawAdmissions project={project} feature={feature.brief.id} flags={feature.flags} />
                </div>
              )}
            </Notice>
          ))}
        </div>
      )}
      {sentWith.length > 0 && (
        <Section title={t("ui-review-last-comments")}>
          <div className="own-comment" data-testid="last-comments">
            <Findings findings={sentWith} diffFiles={diffFiles} />
          </div>
        </Section>
      )}
      <Section title={t("ui-review-you-asked-for")}>
        {detail.requirements.length === 0 && <p className="prose">{feature.brief.description || feature.brief.name}</p>}
        {detail.requirements.map(({ id, text }) => (
          <div key={id} className="requirement">
            {!text.slice(0, 40).includes(id) && <strong className="blue">{id}</strong>}
            <Markdown text={withCitationsInWords(text)} />
          </div>
        ))}
      </Section>
      <Section title={t("ui-review-evidence-heading")}>
        <div data-testid="proof">
          {detail.proof.length > 0 ? rows(notable, false) : <p className="muted">{t("ui-review-no-evidence")}</p>}
        </div>
        {routine.length > 0 && (
          <details>
            <summary className="link small">
              {t("ui-review-also-held", { checks: routine.map(claim).join(", ") })}
            </summary>
            {rows(routine, false)}
          </details>
        )}
        {failed.length > 0 && (
          <details data-testid="earlier-attempts">
            <summary className="link small">{t("ui-review-failure-count", { n: failed.length })}</summary>
            {rows(failed, true)}
          </details>
        )}
      </Section>
      <Criteria criteria={detail.criteria ?? []} isMapped={detail.criteria_mapped ?? false} />
      {detail.account && (
        <Section title={t("ui-review-the-implementer-says")}>
          <ImplementerClaims report={detail.account} flags={feature.flags} />
        </Section>
      )}
      <p className="muted small">
        {joinDots(
          feature.attempt > 0 && t("ui-review-attempt-count", { n: feature.attempt }),
          costText(feature.cost),
          feature.commit && `commit ${shortId(feature.commit)}`,
        )}
      </p>
    </div>
  );
}
