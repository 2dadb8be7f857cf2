import { Button, Checkbox } from "@mantine/core";
import { useState } from "react";
import type { ReactNode } from "react";
import { ProposedEdit } from "../diff/Changes";
import { useRequest } from "../executor/hooks";
import { sendAndSync } from "../executor/client";
import { sentence } from "../executor/sentence";
import { plural, t } from "../language";
import { joinDots, moment, span, featureTag } from "../model/format";
import { useNow } from "../hooks/useNow";
import { FailureNotice } from "../components/Notice";
import type { Answer, Permission, ProjectView, Question } from "../protocol";
import { verbAndObject } from "./permission";

function PermissionDetails({ permission }: { permission: Permission }): ReactNode {
  const edit = permission.type === "action" && permission.action.type === "edit" ? permission.action : null;
  return (
    <>
      <code className="command">{verbAndObject(permission)[1]}</code>
      {edit && <ProposedEdit diff={edit.diff} />}
    </>
  );
}

function Expiry({ at }: { at: number }): ReactNode {
  return (
    <p className="grow muted small">
      {t("Counts as denied at {{time}}, in {{span}}", { time: moment(at), span: span(at - useNow()) })}
    </p>
  );
}

const QUESTION_TITLES = {
  read: t("Read this file?"),
  edit: t("Make this edit?"),
  run: t("Run this command?"),
  tool: t("Call this tool?"),
};

function titleOf([first, ...rest]: Permission[]): string {
  if (first?.type !== "action") return plural(rest.length + 1, "Reach a host?", "Reach {{n}} hosts?");
  return QUESTION_TITLES[first.action.type];
}

interface QuestionCardProps {
  project: ProjectView;
  question: Question;
  /** It is the one to answer first. */
  primary: boolean;
}

export function QuestionCard({ project: { summary, features }, question, primary }: QuestionCardProps): ReactNode {
  const { permissions } = question;
  const request = useRequest<Answer>();
  const [unticked, setUnticked] = useState<number[]>([]);
  const ticked = [...permissions.keys()].filter((at) => !unticked.includes(at));
  const asker = features.find(({ brief }) => brief.id === question.feature)?.brief;
  const hosts = permissions[0]?.type === "host";

  const button = (answer: Answer, label: string): ReactNode => {
    // An allowance names the positions that were on screen, since a batch can grow while it is open.
    const only = answer !== "deny" && hosts ? ticked : null;
    return (
      <Button
        variant={primary && answer === "once" ? "amber" : "default"}
        disabled={only?.length === 0}
        loading={request.busy === answer}
        onClick={() =>
          request.run(answer, () =>
            sendAndSync({ type: "answer", project: summary.id, question: question.id, answer, only }, "done"),
          )
        }
        data-testid={`answer-${answer}`}
      >
        {label}
      </Button>
    );
  };

  return (
    <li className="panel stack" data-testid={`question-${question.id}`}>
      <div>
        <div className="row">
          <h3 className="grow">{titleOf(permissions)}</h3>
          {question.parks && <span className="chip amber">{t("Waiting for you")}</span>}
        </div>
        <p className="muted small">
          {joinDots(summary.name, asker ? `${featureTag(asker.id)} ${asker.name}` : t("Project set-up"))}
        </p>
      </div>
      <p className="prose">{sentence(question.why)}</p>
      <div className="stack tight">
        {permissions.map((permission, at) =>
          permissions.length > 1 && permission.type === "host" ? (
            <Checkbox
              key={at}
              label={<code>{permission.host}</code>}
              checked={!unticked.includes(at)}
              onChange={({ currentTarget: { checked } }) =>
                setUnticked(checked ? unticked.filter((other) => other !== at) : [...unticked, at])
              }
            />
          ) : (
            <PermissionDetails key={at} permission={permission} />
          ),
        )}
      </div>
      <FailureNotice failure={request.failure} />
      <div className="row wrap">
        <Expiry at={question.expires} />
        {button("deny", t("Deny"))}
        {button("project", t("Allow for this project"))}
        {button("once", hosts ? t("Allow for this run") : t("Allow once"))}
      </div>
    </li>
  );
}
