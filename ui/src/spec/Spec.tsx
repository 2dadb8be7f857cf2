import "./spec.css";

import { Button, SegmentedControl, Tabs } from "@mantine/core";
import { useHotkeys } from "@mantine/hooks";
import { Check } from "lucide-react";
import { useState } from "react";
import type { ReactNode } from "react";
import { FixAgent } from "../agent/FixAgent";
import { useReply, useTask } from "../executor/hooks";
import { ask, change } from "../executor/link";
import { AskForChange, Drafting, Overtaken, Trouble } from "../gate/Planner";
import { useDraft } from "../parts/draft";
import { useKept } from "../parts/kept";
import { FailureNotice } from "../parts/Notice";
import { Loaded } from "../parts/Vacant";
import type { PlanView, ProjectView } from "../protocol";
import { useGo } from "../shell/place";
import { Document } from "./Document";
import type { View } from "./Document";
import { Examples } from "./Examples";

const VIEWS: { value: View; label: string }[] = [
  { value: "read", label: "Read" },
  { value: "both", label: "Side by side" },
  { value: "edit", label: "Edit" },
];

export function Spec({ project: view, plan }: { project: ProjectView; plan: PlanView }): ReactNode {
  const go = useGo();
  const project = view.summary.id;
  const documents = useReply({ type: "documents", project }, "documents", plan.spec_hash);
  const draft = useDraft(`spec ${project} ${plan.number}`, {
    value: documents.value?.spec ?? "",
    hash: documents.value?.spec_hash ?? "",
  });
  const [tab, setTab] = useState<string | null>(plan.has_prd ? "spec" : "examples");
  const [layout, setLayout] = useKept<View>("spec view", "both");
  const task = useTask();

  const atGate = plan.gate === "spec";
  const written = (documents.value?.spec ?? null) !== null;
  const editable = atGate && !plan.drafting && written;
  const save = (): Promise<string> =>
    draft.save(async ({ value: text, hash }) => {
      const saved = await ask({ type: "save_spec", project, text, hash }, "documents");
      documents.put(saved);
      return saved.spec_hash ?? hash;
    });
  const approve = async (): Promise<void> => {
    await change({ type: "approve", project, gate: "spec", hash: await save() }, "project");
    go({ screen: "board" });
  };
  useHotkeys([["mod+S", () => editable && task.run("save", save)]], [], true);

  return (
    <Tabs value={tab} onChange={setTab} keepMounted={false} className="fill">
      <header className="bar">
        <h1>Spec</h1>
        <p className="grow clip muted" title={plan.spec_file}>
          {plan.title}
        </p>
        {!atGate && plan.has_prd && (
          <span className="chip green" data-testid="spec-approved">
            <Check size={13} aria-hidden />
            Approved
          </span>
        )}
        {editable && (
          <>
            {draft.dirty && <span className="muted small">Unsaved edits</span>}
            <Button
              disabled={!draft.dirty || draft.overtaken}
              loading={task.busy === "save"}
              onClick={() => task.run("save", save)}
              data-testid="save-spec"
            >
              Save
            </Button>
            <Button
              variant="amber"
              disabled={draft.overtaken}
              loading={task.busy === "approve"}
              onClick={() => task.run("approve", approve)}
              data-testid="approve-spec"
            >
              Approve spec
            </Button>
          </>
        )}
      </header>
      <div className="row tab-bar">
        <Tabs.List className="grow">
          {plan.has_prd && (
            <Tabs.Tab value="spec" data-testid="tab-spec">
              Spec
            </Tabs.Tab>
          )}
          {plan.has_prd && (
            <Tabs.Tab value="prd" data-testid="tab-prd">
              Your PRD
            </Tabs.Tab>
          )}
          <Tabs.Tab value="examples" data-testid="tab-examples">
            Examples{plan.examples.length > 0 && ` · ${plan.examples.length}`}
          </Tabs.Tab>
        </Tabs.List>
        {editable && tab === "spec" && (
          <SegmentedControl<View> size="xs" mr={8} aria-label="View" data={VIEWS} value={layout} onChange={setLayout} />
        )}
      </div>
      <div className="notices">
        {atGate && !plan.drafting && <Trouble project={project} plan={plan} missing={plan.spec_hash === null} />}
        {editable && !task.busy && <Overtaken draft={draft} what="spec" />}
        <FailureNotice failure={task.failure} actions={<FixAgent failure={task.failure} />} />
      </div>
      <Tabs.Panel value="spec" className="tab-panel">
        {atGate && plan.drafting ? (
          <Drafting project={project} plan={plan} />
        ) : (
          <Loaded query={documents}>
            {({ spec }) => {
              if (spec === null) return <p className="vacant">The spec will appear here.</p>;
              return editable ? (
                <Document text={draft.value} view={layout} onChange={draft.edit} />
              ) : (
                <Document text={spec} view="read" />
              );
            }}
          </Loaded>
        )}
        {editable && <AskForChange project={project} plan={plan} task={task} save={save} />}
      </Tabs.Panel>
      <Tabs.Panel value="prd" className="tab-panel">
        <Loaded query={documents}>{({ prd }) => <Document text={prd ?? ""} view="read" />}</Loaded>
      </Tabs.Panel>
      <Tabs.Panel value="examples" className="tab-panel">
        <Loaded query={documents}>
          {({ requirements }) => <Examples project={view} plan={plan} requirements={requirements} />}
        </Loaded>
      </Tabs.Panel>
    </Tabs>
  );
}
