import { ActionIcon, NativeSelect, Textarea } from "@mantine/core";
import { Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { Mark } from "../components/Marks";
import { ExplainedButton } from "../components/ExplainedButton";
import { FailureNotice, Notice } from "../components/Notice";
import { sendAndSync } from "../executor/client";
import { useRequest } from "../executor/useRequest";
import { useSharedState } from "../hooks/sharedState";
import { t } from "../i18n/catalogue";
import { featureTag, featureTitle } from "../i18n/format";
import type { Example, ExampleView, PlanView, ProjectId, ProjectView } from "../protocol";
import { OutputButton } from "../session/Output";

const BLANK: Example = { requirement: "", command: "", input: null, expect: "" };

interface Subject {
  value: string;
  label: string;
}

/** What an example can be attached to: the requirements or, where there are none, the features. */
function subjects({ features }: ProjectView, requirements: string[]): Subject[] {
  const ids = [...new Set([...requirements, ...features.flatMap(({ brief }) => brief.requirements)])];
  if (ids.length > 0) return ids.map((id) => ({ value: id, label: id }));
  return features.map(({ brief }) => ({ value: brief.id, label: featureTitle(brief) }));
}

function ExampleCard({
  project,
  view: { id, example, passed, session },
}: {
  project: ProjectId;
  view: ExampleView;
}): ReactNode {
  const request = useRequest();
  return (
    <li className="stack tight" data-testid={`example-${id}`} data-passed={passed}>
      <div className="row">
        <h3>{featureTag(example.requirement)}</h3>
        {passed === null && (
          <span className="verdict small muted">
            <Mark state="to come" />
            {t("ui-spec-example-pending")}
          </span>
        )}
        {passed === true && (
          <span className="verdict small green">
            <Mark state="passed" />
            {t("ui-spec-passes")}
          </span>
        )}
        {passed === false && (
          <span className="verdict small red">
            <Mark state="failed" />
            {t("ui-spec-fails")}
          </span>
        )}
        <span className="grow" />
        {session !== null && (
          <OutputButton variant="subtle" session={session} title={example.command}>
            {t("ui-common-output")}
          </OutputButton>
        )}
        <ActionIcon
          aria-label={t("ui-spec-remove-example", { id: example.requirement })}
          onClick={() => request.run("remove", () => sendAndSync({ type: "remove_example", project, id }))}
        >
          <Trash2 size={15} />
        </ActionIcon>
      </div>
      <dl className="example">
        <dt>{t("ui-spec-command")}</dt>
        <dd>
          <code className="prose">{example.command}</code>
        </dd>
        {example.input !== null && (
          <>
            <dt>{t("ui-spec-input")}</dt>
            <dd>
              <code className="prose">{example.input}</code>
            </dd>
          </>
        )}
        <dt>{t("ui-spec-prints")}</dt>
        <dd>
          <code className="prose">{example.expect}</code>
        </dd>
      </dl>
      <FailureNotice failure={request.failure} />
    </li>
  );
}

function NewExample({ project, choices }: { project: ProjectId; choices: Subject[] }): ReactNode {
  const [typed, setTyped] = useSharedState(`example ${project}`, BLANK);
  const request = useRequest();
  const requirement = (choices.find(({ value }) => value === typed.requirement) ?? choices[0])?.value;
  if (!requirement) return <p className="panel muted">{t("ui-spec-examples-unavailable")}</p>;
  const field = (name: "command" | "input" | "expect", label: string, minRows: number): ReactNode => (
    <Textarea
      className="mono grow"
      label={label}
      autosize
      minRows={minRows}
      maxRows={10}
      spellCheck={false}
      value={typed[name] ?? ""}
      onChange={(event) => setTyped({ ...typed, [name]: event.currentTarget.value })}
      data-testid={`example-${name}`}
    />
  );
  const add = (): void =>
    request.run("add", async () => {
      await sendAndSync({
        type: "add_example",
        project,
        example: { ...typed, requirement, input: typed.input || null },
      });
      setTyped({ ...BLANK, requirement });
    });
  return (
    <div className="panel stack">
      <div className="row top" style={{ gap: 12 }}>
        <NativeSelect
          w={180}
          label={t("ui-spec-for")}
          data={choices}
          value={requirement}
          onChange={(event) => setTyped({ ...typed, requirement: event.currentTarget.value })}
          data-testid="example-requirement"
        />
        {field("command", t("ui-spec-example-command"), 1)}
      </div>
      <div className="two-fields">
        {field("input", t("ui-spec-its-input-optional"), 3)}
        {field("expect", t("ui-spec-example-output"), 3)}
      </div>
      <FailureNotice failure={request.failure} />
      <div className="row end">
        <ExplainedButton
          disabledReason={!typed.command.trim() && t("ui-spec-type-a-command")}
          loading={request.busy !== null}
          onClick={add}
          data-testid="add-example"
        >
          {t("ui-spec-add-example")}
        </ExplainedButton>
      </div>
    </div>
  );
}

interface ExamplesProps {
  project: ProjectView;
  plan: PlanView;
  requirements: string[];
  /** What the planner asked the user for. */
  wanted: string[];
}

export function Examples({ project, plan, requirements, wanted }: ExamplesProps): ReactNode {
  const { id } = project.summary;
  return (
    <div className="page stack">
      <p className="muted">{t("ui-spec-examples-help")}</p>
      {wanted.length > 0 && (
        <Notice tone="blue" title={t("ui-spec-examples-wanted")} testId="examples-wanted">
          {wanted.join("\n")}
        </Notice>
      )}
      {plan.examples.length > 0 && (
        <ul className="panel rows">
          {plan.examples.map((view) => (
            <ExampleCard key={view.id} project={id} view={view} />
          ))}
        </ul>
      )}
      <NewExample project={id} choices={subjects(project, requirements)} />
    </div>
  );
}
