import "./plan.css";

import { Button } from "@mantine/core";
import { useState } from "react";
import type { ReactNode } from "react";
import { FixAgent } from "../agent/FixAgent";
import { useReply, useRequest } from "../executor/hooks";
import { sendAndSync } from "../executor/client";
import { EditConflict } from "../gate/EditConflict";
import { AskForChange, Drafting, PlannerFailure } from "../gate/Planner";
import { SinceApproval } from "../gate/SinceApproval";
import { plural, t } from "../language";
import { Dialog } from "../components/Dialog";
import { useDraft } from "../hooks/useDraft";
import { FailureNotice, FailureDetails, Notice } from "../components/Notice";
import { Section } from "../components/Section";
import type { FeatureId, PlanEdit, PlanView, ProjectView } from "../protocol";
import { CommandFields } from "./CommandFields";
import { tidied } from "./edit";
import { FeatureList } from "./FeatureList";
import { EstimateSection } from "./EstimateSection";

interface PlanEditorProps {
  project: ProjectView;
  plan: PlanView;
  onDone(): void;
}

export function PlanEditor({ project: view, plan, onDone }: PlanEditorProps): ReactNode {
  const project = view.summary.id;
  const name = `plan ${project} ${plan.number}`;
  const listed = view.features.filter(({ errand }) => !errand).map(({ brief }) => brief);
  const saved: PlanEdit = { features: listed, commands: plan.commands };
  const draft = useDraft(name, { value: saved, hash: plan.plan_hash ?? "" });
  const [comparing, setComparing] = useState(false);
  const request = useRequest();
  const { features, commands } = draft.value;
  const atGate = plan.gate === "plan";
  const documents = useReply({ type: "documents", project }, "documents", `${plan.plan_hash} ${plan.gate}`);
  const changes = documents.value?.plan_changes;

  const save = (): Promise<string> =>
    draft.save(async ({ value, hash }) => {
      const { summary } = await sendAndSync({ type: "save_plan", project, edit: tidied(value), hash }, "project");
      return summary.plan?.plan_hash ?? hash;
    });
  const approve = async (): Promise<void> => {
    await sendAndSync({ type: "approve", project, gate: "plan", hash: await save() }, "project");
    onDone();
  };
  const split = (feature: FeatureId): void =>
    request.run("split", async () => {
      await save();
      await sendAndSync({ type: "split", project, feature }, "project");
    });
  if (plan.drafting) return <Drafting project={project} plan={plan} />;
  const unapprovable = draft.dirty ? draft.conflicted : !atGate || plan.problems.length > 0;

  return (
    <div className="fill" data-testid="plan-editor">
      <header className="bar">
        <h1>{t("Plan")}</h1>
        <p className="grow truncate muted" title={plan.plan_file}>
          {plan.title} · {plural(features.length, "{{n}} feature", "{{n}} features")}
        </p>
        {draft.dirty && (
          <Button variant="subtle" onClick={draft.discard} data-testid="discard-plan">
            {t("Discard edits")}
          </Button>
        )}
        {!atGate && (
          <Button onClick={onDone} data-testid="close-plan">
            {t("Back to the board")}
          </Button>
        )}
        <Button
          disabled={!draft.dirty || draft.conflicted}
          loading={request.busy === "save"}
          onClick={() => request.run("save", save)}
          data-testid="save-plan"
        >
          {t("Save")}
        </Button>
        <Button
          variant="amber"
          disabled={unapprovable && request.busy !== "approve"}
          loading={request.busy === "approve"}
          onClick={() => request.run("approve", approve)}
          data-testid="approve-plan"
        >
          {t("Approve plan")}
        </Button>
      </header>
      <div className="plan">
        <div className="fill">
          <div className="notices">
            <PlannerFailure project={project} plan={plan} missing={false} />
            <EditConflict
              {...{ name, draft, saved }}
              title={t("The plan changed while you were editing it")}
              saving={request.busy !== null}
              write={(edit) => JSON.stringify(edit, null, 2)}
              read={JSON.parse}
            />
            <FailureNotice failure={request.failure} actions={<FixAgent failure={request.failure} />} />
          </div>
          <div className="scroll features">
            <div className="stack">
              {plan.problems.map((problem) => (
                <FailureNotice key={problem.message} failure={problem} />
              ))}
              {changes && (
                <Notice
                  tone="blue"
                  title={t("The plan has changed since you approved it")}
                  actions={
                    <Button size="xs" onClick={() => setComparing(true)} data-testid="plan-changes">
                      {t("See what changed")}
                    </Button>
                  }
                />
              )}
              {plan.warnings.length > 0 && (
                <Notice tone="amber" title={t("Worth a look before you approve")} testId="warnings">
                  <ul className="stack tight">
                    {plan.warnings.map((warning, at) => (
                      <li key={at}>
                        <FailureDetails failure={warning} />
                      </li>
                    ))}
                  </ul>
                </Notice>
              )}
              {plan.uncovered.length > 0 && (
                <Notice
                  tone="amber"
                  title={t("No feature covers {{ids}}", { ids: plan.uncovered.join(", ") })}
                  testId="uncovered"
                >
                  {t("What no feature covers is not built. Add a feature, or ask the planner to.")}
                </Notice>
              )}
              <FeatureList
                project={view}
                plan={plan}
                features={features}
                onChange={(next) => draft.edit({ features: next, commands })}
                onSplit={split}
              />
            </div>
          </div>
          {atGate && <AskForChange project={project} plan={plan} request={request} save={save} />}
        </div>
        <aside className="stack loose" aria-label={t("Commands")}>
          {plan.estimate && <EstimateSection estimate={plan.estimate} />}
          <Section title={t("What will run")}>
            <p className="muted small">{t("Approving the plan lets Sereno run these, and each feature's check.")}</p>
            <CommandFields commands={commands} onChange={(next) => draft.edit({ features, commands: next })} />
          </Section>
        </aside>
      </div>
      {comparing && changes && (
        <Dialog onClose={() => setComparing(false)} title={t("Since you approved the plan")} size={860}>
          <SinceApproval project={view} plan={plan} diff={changes} />
        </Dialog>
      )}
    </div>
  );
}
