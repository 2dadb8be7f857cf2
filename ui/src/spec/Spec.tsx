import "./spec.css";

import { Button, SegmentedControl, Tabs } from "@mantine/core";
import { useHotkeys } from "@mantine/hooks";
import { Check } from "lucide-react";
import { useState } from "react";
import type { ReactNode } from "react";
import { FixAgent } from "../agent/FixAgent";
import { useNavigate } from "../app/route";
import { ActionButton, ExplainedButton } from "../components/ExplainedButton";
import { FailureNotice, Notice } from "../components/Notice";
import { Loaded } from "../components/Placeholders";
import { send, sendAndSync } from "../executor/client";
import { setReply, useReply } from "../executor/query";
import { useRequest } from "../executor/useRequest";
import { EditConflict } from "../gate/EditConflict";
import { OpenTasks } from "../gate/OpenTasks";
import { AskForChange, Drafting, PlannerFailure, SavedNotApproved } from "../gate/Planner";
import { SinceApproval } from "../gate/SinceApproval";
import { draftKey } from "../gate/UnsavedEdits";
import { hasNewWarning, specWarnings } from "../gate/warnings";
import { useSharedState } from "../hooks/sharedState";
import { useDraft } from "../hooks/useDraft";
import { t } from "../i18n/catalogue";
import { joinDots } from "../i18n/format";
import type { Documents, PlanView, ProjectView } from "../protocol";
import { DiscoveryTab } from "./DiscoveryTab";
import { Document } from "./Document";
import type { View } from "./Document";
import { Examples } from "./Examples";
import { Questions, useAnswers } from "./Questions";

const VIEWS: { value: View; label: string }[] = [
  { value: "read", label: t("ui-spec-preview") },
  { value: "both", label: t("ui-spec-side-by-side") },
  { value: "edit", label: "Markdown" },
];

function counted(label: string, n: number): string {
  return joinDots(label, n > 0 && String(n));
}

/** The tabs that have something to show, with their labels. */
function tabsOf(plan: PlanView, documents: Documents | null, questions: number): [name: string, label: string][] {
  const { findings, constitution, instructions } = documents?.discovery ?? {};
  const labels = {
    spec: (plan.has_prd || plan.spec_hash !== null) && t("ui-common-spec"),
    questions: questions > 0 && counted(t("ui-spec-questions"), questions),
    changes: documents?.spec_changes && t("ui-common-changes"),
    prd: plan.has_prd && counted(t("ui-spec-your-prd"), documents?.prd_marks.length ?? 0),
    discovery: (findings ?? constitution ?? instructions) && t("ui-spec-discovery"),
    examples: counted(t("ui-spec-examples"), plan.examples.length),
  };
  return Object.entries(labels).flatMap(([name, label]) => (label ? [[name, label]] : []));
}

export function Spec({ project: view, plan }: { project: ProjectView; plan: PlanView }): ReactNode {
  const navigate = useNavigate();
  const project = view.summary.id;
  const revision = `${plan.spec_hash} ${plan.gate} ${plan.drafting === null}`;
  const documents = useReply({ type: "documents", project }, revision);
  const name = draftKey(view, "spec");
  const saved = documents.value?.spec ?? "";
  const draft = useDraft(name, { value: saved, hash: documents.value?.spec_hash ?? "" });
  const [chosen, setChosen] = useState<string | null>(null);
  const [layout, setLayout] = useSharedState<View>("spec view", "both");
  const [warnedAt, setWarnedAt] = useState<string | null>(null);
  const request = useRequest();

  const atGate = plan.gate === "spec";
  const editable = !plan.drafting && saved !== "";
  const questions = editable ? plan.clarifications : [];
  const answers = useAnswers(project, questions);
  const ownAnswers = answers.all.some(Boolean);
  const conflict = draft.conflicted && t("ui-gate-resolve-conflict-first");
  const tabs = tabsOf(plan, documents.value, questions.length);
  const tab = (tabs.find(([one]) => one === chosen) ?? tabs[0])?.[0];

  const save = (): Promise<string> =>
    draft.save(async ({ value: text, hash }) => {
      const written = await send({ type: "save_spec", project, text, hash });
      await setReply({ type: "documents", project }, written);
      return written.spec_hash ?? hash;
    });
  const approve = async (): Promise<void> => {
    const hash = await save();
    if (draft.dirty && documents.value) {
      const now = await send({ type: "documents", project });
      if (hasNewWarning(specWarnings(documents.value), specWarnings(now))) return setWarnedAt(hash);
    }
    await sendAndSync({ type: "approve", project, gate: "spec", hash });
    navigate({ screen: "board" });
  };
  const clarify = (): void =>
    request.run("clarify", async () => {
      await save();
      await sendAndSync({ type: "clarify", project, answers: answers.all });
      answers.clear();
    });
  useHotkeys([["mod+S", () => editable && request.run("save", save)]], [], true);
  const panel = (value: string, content: (documents: Documents) => ReactNode, className = "scroll"): ReactNode => (
    <Tabs.Panel value={value} className={className} tabIndex={className === "scroll" ? 0 : undefined}>
      <Loaded query={documents}>{content}</Loaded>
    </Tabs.Panel>
  );

  return (
    <Tabs value={tab} onChange={setChosen} keepMounted={false} className="fill">
      <header className="bar">
        <h1>{t("ui-common-spec")}</h1>
        <p className="grow truncate muted" title={plan.spec_file}>
          {plan.title}
        </p>
        {draft.dirty && (
          <span className="muted small">
            {atGate ? t("ui-spec-unsaved-edits") : t("ui-spec-saving-reopens-the-approval")}
          </span>
        )}
        {!atGate && saved !== "" && !draft.dirty && (
          <span className="chip green" data-testid="spec-approved">
            <Check size={13} aria-hidden />
            {t("ui-spec-approved")}
          </span>
        )}
        {editable && (atGate || draft.dirty) && (
          <ExplainedButton
            disabledReason={conflict || (!draft.dirty && t("ui-gate-nothing-to-save"))}
            {...request.button("save", save)}
            data-testid="save-spec"
          >
            {t("ui-common-save")}
          </ExplainedButton>
        )}
        {editable && atGate && (
          <ExplainedButton
            variant={tab === "questions" ? "default" : "amber"}
            // Approving takes the suggestions, which would drop the answers that the user has typed.
            disabledReason={(request.busy !== "approve" && conflict) || (ownAnswers && t("ui-spec-send-answers-first"))}
            {...request.button("approve", approve)}
            data-testid="approve-spec"
          >
            {t("ui-spec-approve-spec")}
          </ExplainedButton>
        )}
      </header>
      <div className="row tab-bar">
        <Tabs.List className="grow">
          {tabs.map(([value, label]) => (
            <Tabs.Tab key={value} value={value} data-testid={`tab-${value}`}>
              {label}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        {((editable && tab === "spec") || tab === "prd") && (
          <SegmentedControl<View>
            size="xs"
            mr={8}
            aria-label={t("ui-spec-view")}
            data={VIEWS}
            value={layout}
            onChange={setLayout}
          />
        )}
      </div>
      <div className="notices spec-notices">
        {atGate && !plan.drafting && <PlannerFailure project={project} plan={plan} missing={plan.spec_hash === null} />}
        {atGate && warnedAt !== null && warnedAt === plan.spec_hash && <SavedNotApproved />}
        {atGate && <OpenTasks project={view} />}
        {!plan.has_prd && plan.spec_hash === null && <Notice tone="blue" title={t("ui-spec-no-spec")} />}
        {editable && (
          <EditConflict
            {...{ name, draft, saved }}
            title={t("ui-spec-edit-conflict")}
            saving={request.busy !== null}
            write={String}
            read={String}
          />
        )}
        {questions.length > 0 && tab !== "questions" && (
          <Notice
            tone="blue"
            title={t("ui-spec-question-count", { n: questions.length })}
            actions={
              <>
                <Button size="xs" onClick={() => setChosen("questions")}>
                  {t("ui-spec-read-and-answer")}
                </Button>
                <ActionButton
                  size="xs"
                  loading={request.busy === "clarify"}
                  onClick={clarify}
                  data-testid="take-suggestions"
                >
                  {ownAnswers ? t("ui-spec-send-my-answers") : t("ui-spec-take-all-suggestions")}
                </ActionButton>
              </>
            }
          />
        )}
        <FailureNotice failure={request.failure} actions={<FixAgent failure={request.failure} />} />
      </div>
      <Tabs.Panel value="spec" className="tab-panel">
        {atGate && plan.drafting ? (
          <Drafting project={project} plan={plan} />
        ) : (
          <Loaded query={documents}>
            {({ spec, spec_marks: marks }) => {
              if (spec === null) return <p className="placeholder">{t("ui-spec-placeholder")}</p>;
              return editable ? (
                <Document text={draft.value} marks={marks} view={layout} onChange={draft.edit} />
              ) : (
                <Document text={spec} marks={marks} view="read" />
              );
            }}
          </Loaded>
        )}
        {editable && atGate && <AskForChange {...{ project, plan, request, save }} demo={view.summary.demo} />}
      </Tabs.Panel>
      {panel(
        "questions",
        () => (
          <Questions questions={questions} answers={answers} busy={request.busy === "clarify"} onSend={clarify} />
        ),
        "tab-panel",
      )}
      {panel("changes", ({ spec_changes: diff }) => (
        <div className="page">{diff && <SinceApproval project={view} plan={plan} diff={diff} />}</div>
      ))}
      {panel(
        "prd",
        ({ prd, prd_marks: marks }) => (
          <Document text={prd ?? ""} marks={marks} view={layout} />
        ),
        "tab-panel",
      )}
      {panel("discovery", ({ discovery }) => discovery && <DiscoveryTab discovery={discovery} />)}
      {panel("examples", ({ requirements, discovery }) => (
        <Examples project={view} plan={plan} requirements={requirements} wanted={discovery?.examples_wanted ?? []} />
      ))}
    </Tabs>
  );
}
