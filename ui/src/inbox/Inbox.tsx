import { Button } from "@mantine/core";
import { Inbox as InboxIcon } from "lucide-react";
import type { ReactNode } from "react";
import { useNavigate } from "../app/route";
import { AnswerQuestion, ReleaseDependants, Retry } from "../board/Unblock";
import { FeatureName } from "../components/Marks";
import { FailureNotice } from "../components/Notice";
import { Empty } from "../components/Placeholders";
import { Section } from "../components/Section";
import { sentence } from "../components/sentence";
import { sendAndSync } from "../executor/client";
import { useRequest } from "../executor/useRequest";
import { t, translate } from "../i18n/catalogue";
import { joinDots } from "../i18n/format";
import { NeedsMachine } from "../machines/MachineBars";
import type { FeatureView, Grant, ProjectSummary, ProjectView, UserAction } from "../protocol";
import { WithdrawAdmissions } from "../review/Admissions";
import { DeniedHost } from "./DeniedHost";
import { verbAndObject } from "./permission";
import { QuestionCard } from "./QuestionCard";

/** A question has its own card, and a feature that the user has taken over is shown in Review. */
const HELD: UserAction[] = ["decide", "retry", "release"];

function HeldFeature({ summary, feature }: { summary: ProjectSummary; feature: FeatureView }): ReactNode {
  const navigate = useNavigate();
  const isBlocked = feature.status === "blocked";
  const simulated = feature.flags.find(({ kind }) => kind === "simulated")?.text ?? "";
  return (
    <li className="stack tight" data-testid={`held-${feature.brief.id}`}>
      <div className="row wrap">
        <div className="grow">
          <h3>
            <FeatureName brief={feature.brief} />
          </h3>
          <p className="muted small">
            {summary.name} ·{" "}
            {isBlocked ? (
              <span className={feature.inquiry ? "amber" : "red"}>
                {feature.inquiry ? t("ui-inbox-asks-you") : t("ui-common-blocked")}
              </span>
            ) : (
              <span className="amber">{t("ui-inbox-holds-dependants")}</span>
            )}
          </p>
        </div>
        <Button
          size="xs"
          variant="subtle"
          onClick={() =>
            navigate({ screen: isBlocked ? "board" : "review", project: summary.id, feature: feature.brief.id })
          }
        >
          {t("ui-inbox-take-a-look")}
        </Button>
        {isBlocked && !feature.inquiry && <Retry project={summary.id} feature={feature} />}
        {!isBlocked && <WithdrawAdmissions project={summary.id} feature={feature.brief.id} flags={feature.flags} />}
        {!isBlocked && <ReleaseDependants project={summary.id} feature={feature} />}
      </div>
      <p className="prose">
        {isBlocked ? (feature.inquiry?.question ?? sentence(feature.reason ?? "")) : translate(simulated)}
      </p>
      <AnswerQuestion project={summary.id} feature={feature} />
    </li>
  );
}

function GrantRow({ summary, grant }: { summary: ProjectSummary; grant: Grant }): ReactNode {
  const request = useRequest();
  const [verb, object] = verbAndObject(grant.permission);
  const term = grant.permission.type === "action" ? t("ui-inbox-once") : t("ui-inbox-until-the-run-ends");
  return (
    <li className="stack tight" data-testid={`grant-${grant.id}`}>
      <div className="row">
        <div className="grow">
          <p className="prose">
            {verb} <code>{object}</code>
          </p>
          <p className="muted small">{joinDots(summary.name, grant.once ? term : t("ui-inbox-until-you-revoke-it"))}</p>
        </div>
        <Button
          size="xs"
          {...request.button("revoke", () => sendAndSync({ type: "revoke", project: summary.id, grant: grant.id }))}
          data-testid="revoke"
        >
          {t("ui-inbox-revoke")}
        </Button>
      </div>
      <FailureNotice failure={request.failure} />
    </li>
  );
}

export function Inbox({ projects }: { projects: ProjectView[] }): ReactNode {
  const questions = projects
    .flatMap((project) => project.summary.questions.map((question) => ({ project, question })))
    .toSorted((a, b) => a.question.asked - b.question.asked);
  const held = projects.flatMap((project) =>
    project.features
      .filter(({ needs_user }) => needs_user && HELD.includes(needs_user))
      .map((feature) => (
        <NeedsMachine key={`${project.summary.id} ${feature.brief.id}`} machine={project.summary.machine}>
          <HeldFeature summary={project.summary} feature={feature} />
        </NeedsMachine>
      )),
  );
  const grants = projects.flatMap(({ summary }) =>
    summary.grants.map((grant) => (
      <NeedsMachine key={`${summary.id} ${grant.id}`} machine={summary.machine}>
        <GrantRow summary={summary} grant={grant} />
      </NeedsMachine>
    )),
  );
  const denied = projects.flatMap(({ summary }) =>
    (summary.denied_hosts ?? []).map((host) => (
      <NeedsMachine key={`${summary.id} ${host}`} machine={summary.machine}>
        <DeniedHost summary={summary} host={host} />
      </NeedsMachine>
    )),
  );
  const empty = questions.length + held.length === 0 && (
    <Empty icon={InboxIcon} title={t("ui-common-nothing-needs-you")}>
      {t("ui-inbox-empty-help")}
    </Empty>
  );
  return (
    <>
      <header className="bar">
        <h1>{t("ui-common-inbox")}</h1>
        <p className="muted">{t("ui-inbox-every-project")}</p>
      </header>
      {empty && grants.length + denied.length === 0 ? (
        empty
      ) : (
        <div className="scroll">
          <div className="page stack loose">
            {empty}
            {questions.length > 0 && (
              <Section title={t("ui-inbox-permissions")}>
                <ul className="stack">
                  {questions.map(({ project, question }, at) => (
                    <NeedsMachine key={`${project.summary.id} ${question.id}`} machine={project.summary.machine}>
                      <QuestionCard project={project} question={question} primary={at === 0} />
                    </NeedsMachine>
                  ))}
                </ul>
              </Section>
            )}
            {held.length > 0 && (
              <Section title={t("ui-inbox-held-up")}>
                <ul className="panel rows">{held}</ul>
              </Section>
            )}
            {grants.length > 0 && (
              <Section title={t("ui-inbox-what-you-have-allowed")}>
                <ul className="panel rows">{grants}</ul>
              </Section>
            )}
            {denied.length > 0 && (
              <Section title={t("ui-inbox-denied-hosts")}>
                <ul className="panel rows">{denied}</ul>
              </Section>
            )}
          </div>
        </div>
      )}
    </>
  );
}
