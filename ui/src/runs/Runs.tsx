import "./runs.css";

import { Button, NativeSelect, Tabs } from "@mantine/core";
import { History } from "lucide-react";
import { useState } from "react";
import type { ReactNode } from "react";
import { useReply } from "../executor/hooks";
import { t } from "../language";
import { awaitsReview, blocked, landedIn } from "../model/project";
import { STOP_REASONS, costText, dollars, joinDots, elapsed } from "../model/format";
import { useNow } from "../hooks/useNow";
import { SandboxChip } from "../components/Marks";
import { RunOutcome, hasOwnNextStep } from "../components/RunOutcome";
import { Section } from "../components/Section";
import { Empty, Loaded } from "../components/Placeholders";
import type { ProjectView, RunView } from "../protocol";
import { useNavigate } from "../app/route";
import { Checkpoints } from "./Checkpoints";
import { Costs } from "./Costs";
import { Report } from "./Report";
import { Requirements } from "./Requirements";
import { Timeline } from "./Timeline";
import { dayAndTime } from "./localTime";

const TABS = { run: t("Run"), cost: t("Cost"), requirements: t("Requirements"), checkpoints: t("Checkpoints") };

function title(one: RunView): string {
  return t("Run {{n}}", { n: one.number });
}

function RunStats({ project, run }: { project: ProjectView; run: RunView }): ReactNode {
  const now = useNow();
  const landed = landedIn(run, project);
  const ended = run.ended ?? (run.state === "idle" ? null : now);
  const stats = {
    [t("Features built")]: landed.length,
    [t("With proof")]: landed.filter(({ proven }) => proven).length,
    [t("Blocked now")]: blocked(project).length,
    [t("Time")]: ended === null ? t("unknown") : elapsed(ended - run.started),
    [t("Cost (budget {{budget}})", { budget: dollars(run.limits.budget) })]: costText(run.cost),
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
  const states = project.features.map(({ status, accepted, revision }) => `${status} ${accepted} ${revision}`);
  const revision = `${last?.number} ${last?.state} ${states.join()}`;
  const history = useReply(last && { type: "history", project: id }, "history", revision);
  if (!last) {
    const toBoard = (
      <Button variant="amber" onClick={() => navigate({ screen: "board" })}>
        {t("Go to the board")}
      </Button>
    );
    return (
      <>
        <header className="bar">
          <h1>{t("Runs")}</h1>
        </header>
        <Empty icon={History} title={t("No run yet")} actions={toBoard}>
          {t("After a run, this is where you read what was built, what is proven and what it cost.")}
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
          {joinDots(run.stop_reason ? STOP_REASONS[run.stop_reason] : t("Under way"), dayAndTime(run.started))}
        </p>
        <SandboxChip sandboxed={run.limits.sandboxed} />
        {project.features.some(awaitsReview) && (
          <Button ml={6} variant="amber" onClick={() => navigate({ screen: "review" })}>
            {t("Review the work")}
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
        {tab === "run" && records.length > 1 && (
          <NativeSelect
            size="xs"
            mr={8}
            aria-label={t("Run shown")}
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
          <RunStats project={project} run={run} />
          <Section title={t("Timeline")}>
            <Loaded query={history}>{() => record && <Timeline project={project} record={record} />}</Loaded>
          </Section>
          {run === last && <Report project={id} revision={revision} />}
        </>,
      )}
      {panel("cost", <Loaded query={history}>{(value) => <Costs project={project} history={value} />}</Loaded>)}
      {panel("requirements", <Requirements project={project} revision={revision} />)}
      {panel(
        "checkpoints",
        <Loaded query={history}>{(value) => <Checkpoints project={project} history={value} />}</Loaded>,
      )}
    </Tabs>
  );
}
