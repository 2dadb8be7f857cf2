import "./plan.css";

import { Button } from "@mantine/core";
import { Plus } from "lucide-react";
import { useState } from "react";
import type { ReactNode } from "react";
import { FixAgent } from "../agent/FixAgent";
import { useTask } from "../executor/hooks";
import { change } from "../executor/link";
import { AskForChange, Overtaken, Trouble } from "../gate/Planner";
import { count } from "../model/words";
import { useDraft } from "../parts/draft";
import { FailureNotice, Notice } from "../parts/Notice";
import { Section } from "../parts/Section";
import type { Brief, FeatureId, PlanEdit, PlanView, ProjectView } from "../protocol";
import { CommandFields } from "./CommandFields";
import { blankFeature, moved, nextId, tidied, without } from "./edit";
import { FeatureRow } from "./FeatureRow";

interface PlanEditorProps {
  project: ProjectView;
  plan: PlanView;
  onDone(): void;
}

export function PlanEditor({ project: view, plan, onDone }: PlanEditorProps): ReactNode {
  const project = view.summary.id;
  const saved = view.features.map((feature) => feature.brief);
  const draft = useDraft<PlanEdit>(`plan ${project} ${plan.number}`, {
    value: { features: saved, commands: plan.commands },
    hash: plan.plan_hash ?? "",
  });
  const [open, setOpen] = useState<FeatureId | null>(null);
  const task = useTask();
  const { features, commands } = draft.value;
  const atGate = plan.gate === "plan";
  const built = new Set(view.features.filter(({ status }) => status === "completed").map(({ brief }) => brief.id));

  const setFeatures = (next: Brief[]): void => draft.edit({ features: next, commands });
  const add = (): void => {
    // A removed feature's id is not given again, or the new one would inherit its record.
    const id = nextId([...saved, ...features].map((feature) => feature.id));
    setFeatures([...features, blankFeature(id)]);
    setOpen(id);
  };
  const save = (): Promise<string> =>
    draft.save(async ({ value, hash }) => {
      const { summary } = await change({ type: "save_plan", project, edit: tidied(value), hash }, "project");
      return summary.plan?.plan_hash ?? hash;
    });
  const approve = async (): Promise<void> => {
    await change({ type: "approve", project, gate: "plan", hash: await save() }, "project");
    onDone();
  };
  const unapprovable = draft.dirty ? draft.overtaken : !atGate || plan.problems.length > 0;

  return (
    <div className="fill" data-testid="plan-editor">
      <header className="bar">
        <h1>Plan</h1>
        <p className="grow clip muted" title={plan.plan_file}>
          {plan.title} · {count(features.length, "feature")}
        </p>
        {draft.dirty && (
          <Button variant="subtle" onClick={draft.discard} data-testid="discard-plan">
            Discard edits
          </Button>
        )}
        {!atGate && (
          <Button onClick={onDone} data-testid="close-plan">
            Back to the board
          </Button>
        )}
        <Button
          disabled={!draft.dirty || draft.overtaken}
          loading={task.busy === "save"}
          onClick={() => task.run("save", save)}
          data-testid="save-plan"
        >
          Save
        </Button>
        <Button
          variant="amber"
          disabled={unapprovable && task.busy !== "approve"}
          loading={task.busy === "approve"}
          onClick={() => task.run("approve", approve)}
          data-testid="approve-plan"
        >
          Approve plan
        </Button>
      </header>
      <div className="plan">
        <div className="fill">
          <div className="notices">
            <Trouble project={project} plan={plan} missing={false} />
            {!task.busy && <Overtaken draft={draft} what="plan" />}
            <FailureNotice failure={task.failure} actions={<FixAgent failure={task.failure} />} />
          </div>
          <div className="scroll features">
            <div className="stack">
              {plan.problems.map((problem) => (
                <FailureNotice key={problem.message} failure={problem} />
              ))}
              {plan.uncovered.length > 0 && (
                <Notice tone="amber" title={`No feature covers ${plan.uncovered.join(", ")}`} testId="uncovered">
                  What no feature covers is not built. Add a feature, or ask the planner to.
                </Notice>
              )}
              <ol className="stack" style={{ gap: 8 }} aria-label="Features, in the order of building">
                {features.map((brief, at) => (
                  <FeatureRow
                    key={brief.id}
                    brief={brief}
                    all={features}
                    built={built.has(brief.id)}
                    open={open === brief.id}
                    onToggle={() => setOpen(open === brief.id ? null : brief.id)}
                    onChange={(next) => setFeatures(features.with(at, next))}
                    onMove={(by) => setFeatures(moved(features, at, by))}
                    onRemove={() => setFeatures(without(features, brief.id))}
                  />
                ))}
              </ol>
              <div>
                <Button leftSection={<Plus size={15} />} onClick={add} data-testid="add-feature">
                  Add a feature
                </Button>
              </div>
            </div>
          </div>
          {atGate && <AskForChange project={project} plan={plan} task={task} save={save} />}
        </div>
        <aside aria-label="Commands">
          <Section title="What will run">
            <p className="muted small">Approving the plan lets Sereno run these, and each feature's check.</p>
            <CommandFields commands={commands} onChange={(next) => draft.edit({ features, commands: next })} />
          </Section>
        </aside>
      </div>
    </div>
  );
}
