import { Button } from "@mantine/core";
import { Inbox as InboxIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Decide, Release, Retry } from "../board/Unblock";
import { useTask } from "../executor/hooks";
import { change } from "../executor/link";
import { sentence } from "../executor/sentence";
import { t } from "../language";
import { blocked, holding } from "../model/project";
import { dotted } from "../model/words";
import { FeatureName } from "../parts/Marks";
import { FailureNotice } from "../parts/Notice";
import { Section } from "../parts/Section";
import { Empty } from "../parts/Vacant";
import type { FeatureView, Grant, ProjectSummary, ProjectView } from "../protocol";
import { Withdraw } from "../review/Admissions";
import { useGo } from "../shell/place";
import { verbAndObject } from "./permission";
import { QuestionCard } from "./QuestionCard";

function Held({ summary, feature }: { summary: ProjectSummary; feature: FeatureView }): ReactNode {
  const go = useGo();
  const stuck = feature.status === "blocked";
  const simulated = feature.flags.find(({ kind }) => kind === "simulated")?.text;
  return (
    <li className="stack tight" data-testid={`held-${feature.brief.id}`}>
      <div className="row wrap">
        <div className="grow">
          <h3>
            <FeatureName brief={feature.brief} />
          </h3>
          <p className="muted small">
            {summary.name} ·{" "}
            {stuck ? (
              <span className={feature.inquiry ? "amber" : "red"}>
                {feature.inquiry ? t("Asks you") : t("Blocked")}
              </span>
            ) : (
              <span className="amber">{t("Its dependants wait, as part of it is simulated")}</span>
            )}
          </p>
        </div>
        <Button
          size="xs"
          variant="subtle"
          onClick={() => go({ screen: stuck ? "board" : "review", project: summary.id, feature: feature.brief.id })}
        >
          {t("Take a look")}
        </Button>
        {stuck && !feature.inquiry && <Retry project={summary.id} feature={feature} />}
        {!stuck && <Withdraw project={summary.id} feature={feature.brief.id} flags={feature.flags} />}
        {!stuck && <Release project={summary.id} feature={feature} />}
      </div>
      <p className="prose">{stuck ? (feature.inquiry?.question ?? sentence(feature.reason ?? "")) : simulated}</p>
      <Decide project={summary.id} feature={feature} />
    </li>
  );
}

function GrantRow({ summary, grant }: { summary: ProjectSummary; grant: Grant }): ReactNode {
  const task = useTask();
  const [verb, object] = verbAndObject(grant.permission);
  const term = grant.permission.type === "host" ? t("until the run ends") : t("once");
  return (
    <li className="stack tight" data-testid={`grant-${grant.id}`}>
      <div className="row">
        <div className="grow">
          <p className="prose">
            {verb} <code>{object}</code>
          </p>
          <p className="muted small">{dotted(summary.name, grant.once ? term : t("until you revoke it"))}</p>
        </div>
        <Button
          size="xs"
          loading={task.busy !== null}
          onClick={() =>
            task.run("revoke", () => change({ type: "revoke", project: summary.id, grant: grant.id }, "done"))
          }
          data-testid="revoke"
        >
          {t("Revoke")}
        </Button>
      </div>
      <FailureNotice failure={task.failure} />
    </li>
  );
}

export function Inbox({ projects }: { projects: ProjectView[] }): ReactNode {
  const questions = projects
    .flatMap((project) => project.summary.questions.map((question) => ({ project, question })))
    .toSorted((a, b) => a.question.asked - b.question.asked);
  const held = projects.flatMap((project) =>
    [...blocked(project), ...holding(project)].map((feature) => (
      <Held key={`${project.summary.id} ${feature.brief.id}`} summary={project.summary} feature={feature} />
    )),
  );
  const grants = projects.flatMap(({ summary }) =>
    summary.grants.map((grant) => <GrantRow key={`${summary.id} ${grant.id}`} summary={summary} grant={grant} />),
  );
  const calm = questions.length + held.length === 0 && (
    <Empty icon={InboxIcon} title={t("Nothing needs you")}>
      {t("Questions from agents and blocked features appear here, from every project.")}
    </Empty>
  );
  return (
    <>
      <header className="bar">
        <h1>{t("Inbox")}</h1>
        <p className="muted">{t("Every project")}</p>
      </header>
      {calm && grants.length === 0 ? (
        calm
      ) : (
        <div className="scroll">
          <div className="page stack loose">
            {calm}
            {questions.length > 0 && (
              <Section title={t("Permissions")}>
                <ul className="stack">
                  {questions.map(({ project, question }, at) => (
                    <QuestionCard
                      key={`${project.summary.id} ${question.id}`}
                      project={project}
                      question={question}
                      leading={at === 0}
                    />
                  ))}
                </ul>
              </Section>
            )}
            {held.length > 0 && (
              <Section title={t("Held up")}>
                <ul className="panel rows">{held}</ul>
              </Section>
            )}
            {grants.length > 0 && (
              <Section title={t("What you have allowed")}>
                <ul className="panel rows">{grants}</ul>
              </Section>
            )}
          </div>
        </div>
      )}
    </>
  );
}
