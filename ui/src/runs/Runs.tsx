import "./runs.css";

import { Button, NativeSelect, SegmentedControl, Tabs } from "@mantine/core";
import { History } from "lucide-react";
import { useState } from "react";
import type { ReactNode } from "react";
import { useNavigate } from "../app/route";
import { SandboxChip } from "../components/Marks";
import { Empty, Loaded } from "../components/Placeholders";
import { RunOutcome, hasOwnNextStep } from "../components/RunOutcome";
import { Section } from "../components/Section";
import { useReply } from "../executor/query";
import { useNow } from "../hooks/useNow";
import { t, translate } from "../i18n/catalogue";
import { costText, dollars, elapsedText, joinDots } from "../i18n/format";
import { awaitsReview, landedIn } from "../project/selectors";
import type { ProjectView, RunRecord, RunView } from "../protocol";
import { Checkpoints } from "./Checkpoints";
import { Costs, RunCosts } from "./Costs";
import { dayAndTime } from "./localTime";
import { Report } from "./Report";
import { Requirements } from "./Requirements";
import { Timeline } from "./Timeline";

const TABS = {
  run: t("ui-runs-run"),
  cost: t("ui-runs-cost"),
  requirements: t("ui-runs-requirements"),
  checkpoints: t("ui-runs-checkpoints"),
};

function title(one: RunView): string {
  return t("ui-runs-run-number", { n: one.number });
}

interface RunStatsProps {
  project: ProjectView;
  run: RunView;
  record: RunRecord;
}

/** As in the report below it: the last run's features as they are now, and an earlier run's as they were. */
export function RunStats({ project, run, record }: RunStatsProps): ReactNode {
  const now = useNow();
  const standing = run.number === project.summary.run?.number ? landedIn(run, project) : null;
  const takenBack = standing ? new Set(run.landed).size - standing.length : 0;
  const ended = run.ended ?? (run.state === "idle" ? null : now);
  const stats = {
    [t("ui-runs-features-built")]: standing?.length ?? run.landed.length,
    [t("ui-runs-with-proof")]: standing?.filter(({ proven }) => proven).length ?? record.proven,
    ...(takenBack > 0 && { [t("ui-runs-taken-back")]: takenBack }),
    [run.ended === null ? t("ui-runs-blocked-now") : t("ui-runs-blocked-at-end")]: record.blocked.length,
    [t("ui-runs-time")]: ended === null ? t("ui-runs-unknown") : elapsedText(ended - run.started),
    [t("ui-runs-cost-and-budget", { budget: dollars(run.limits.budget) })]: costText(run.cost),
  };
  return (
    <dl className="panel figures" data-testid="run-figures">
      {Object.entries(stats).map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Runs({ project }: { project: ProjectView }): ReactNode {
  const navigate = useNavigate();
  const { id, run: last } = project.summary;
  const [tab, setTab] = useState<string | null>("run");
  const [number, setNumber] = useState<number | null>(null);
  const [costsOf, setCostsOf] = useState<"run" | "plan">("plan");
  const states = project.features.map(({ status, accepted, revision }) => `${status} ${accepted} ${revision}`);
  const revision = `${last?.number} ${last?.state} ${states.join()}`;
  const history = useReply(last && { type: "history", project: id }, revision);
  if (!last) {
    const toBoard = (
      <Button variant="amber" onClick={() => navigate({ screen: "board" })}>
        {t("ui-common-go-to-the-board")}
      </Button>
    );
    return (
      <>
        <header className="bar">
          <h1>{t("ui-common-runs")}</h1>
        </header>
        <Empty icon={History} title={t("ui-runs-no-run-yet")} actions={toBoard}>
          {t("ui-runs-empty-help")}
        </Empty>
      </>
    );
  }
  const records = history.value?.runs ?? [];
  const record = records.find(({ run }) => run.number === (number ?? last.number));
  const run = record && record.run.number !== last.number ? record.run : last;
  const panel = (name: keyof typeof TABS, content: ReactNode): ReactNode => (
    <Tabs.Panel value={name} className="scroll" tabIndex={0}>
      <div className="page runs stack loose">{content}</div>
    </Tabs.Panel>
  );
  return (
    <Tabs value={tab} onChange={setTab} keepMounted={false} className="fill">
      <header className="bar">
        <h1>{title(run)}</h1>
        <p className="grow truncate muted">
          {joinDots(
            translate(run.headline),
            dayAndTime(run.started),
          )}
        </p>
        <SandboxChip sandboxed={run.limits.sandboxed} />
        {project.features.some(awaitsReview) && (
          <Button ml={6} variant="amber" onClick={() => navigate({ screen: "review" })}>
            {t("ui-runs-review-the-work")}
          </Button>
        )}
      </header>
      <div className="row tab-bar">
        <Tabs.List className="grow">
          {Object.entries(TABS).map(([name, label]) => (
            <Tabs.Tab key={name} value={name} data-testid={`tab-${name}`}>
              {label}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        {tab === "cost" && (
          <SegmentedControl<typeof costsOf>
            size="xs"
            mr={8}
            aria-label={TABS.cost}
            value={costsOf}
            onChange={setCostsOf}
            data={[
              { value: "run", label: title(run) },
              { value: "plan", label: t("ui-runs-the-whole-plan") },
            ]}
            data-testid="cost-scope"
          />
        )}
        {(tab === "run" || (tab === "cost" && costsOf === "run")) && records.length > 1 && (
          <NativeSelect
            size="xs"
            mr={8}
            aria-label={t("ui-runs-run-shown")}
            data={records
              .map(({ run: one }) => ({
                value: String(one.number),
                label: joinDots(title(one), dayAndTime(one.started)),
              }))
              .toReversed()}
            value={String(run.number)}
            onChange={(event) => setNumber(Number(event.currentTarget.value))}
          />
        )}
      </div>
      {panel(
        "run",
        <>
          {run === last && (run.trouble || hasOwnNextStep(project)) && <RunOutcome project={project} />}
          {record && <RunStats project={project} run={run} record={record} />}
          <Section title={t("ui-runs-timeline")}>
            <Loaded query={history}>{() => record && <Timeline project={project} record={record} />}</Loaded>
          </Section>
          <Report project={id} earlierRun={run === last ? null : run.number} revision={revision} />
        </>,
      )}
      {panel(
        "cost",
        <Loaded query={history}>
          {(value) =>
            costsOf === "run" ? <RunCosts costs={record?.costs} /> : <Costs project={project} history={value} />
          }
        </Loaded>,
      )}
      {panel("requirements", <Requirements project={project} revision={revision} />)}
      {panel(
        "checkpoints",
        <Loaded query={history}>{(value) => <Checkpoints project={project} history={value} />}</Loaded>,
      )}
    </Tabs>
  );
}
