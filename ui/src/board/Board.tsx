import "./board.css";

import { Button } from "@mantine/core";
import { FileText } from "lucide-react";
import { useState } from "react";
import type { ReactNode } from "react";
import { Drafting, Trouble } from "../gate/Planner";
import { activeRun } from "../model/project";
import { Empty } from "../parts/Vacant";
import { PlanEditor } from "../plan/PlanEditor";
import type { FeatureId, PlanView, ProjectView } from "../protocol";
import { useGo } from "../shell/place";
import { Card } from "./Card";
import { columns, followed } from "./columns";
import type { Column } from "./columns";
import { Drawer, ProjectDrawer } from "./Drawer";
import { RunHeader } from "./RunHeader";

const COLUMNS: Record<Column, [title: string, whenEmpty: string]> = {
  next: ["Up next", "Nothing is waiting"],
  working: ["Working", "No agent is at work"],
  "needs-you": ["Needs you", "Nothing needs you"],
  "to-review": ["To review", "Finished features land here"],
  accepted: ["Accepted", ""],
};

interface LiveProps {
  project: ProjectView;
  feature: FeatureId | undefined;
}

function Live({ project, feature: first, onEdit }: LiveProps & { onEdit(): void }): ReactNode {
  const [chosen, setChosen] = useState(first ?? null);
  const [tab, setTab] = useState("activity");
  const cards = columns(project);
  const run = activeRun(project);
  const projectSession = run?.state === "running" && chosen === null && cards.working.length === 0 ? run.session : null;
  const shown = projectSession === null ? followed(project, chosen) : undefined;

  const column = (name: Column): ReactNode => (
    <section aria-label={COLUMNS[name][0]} data-testid={`column-${name}`}>
      <h2 className="eyebrow">
        {COLUMNS[name][0]}{" "}
        <span className={name === "needs-you" && cards[name].length > 0 ? "amber" : undefined}>
          {cards[name].length}
        </span>
      </h2>
      {cards[name].length === 0 && <p className="no-cards">{COLUMNS[name][1]}</p>}
      <ul>
        {cards[name].map((feature) => (
          <Card
            key={feature.brief.id}
            project={project}
            feature={feature}
            selected={feature === shown}
            onSelect={() => setChosen(feature.brief.id)}
          />
        ))}
      </ul>
    </section>
  );

  return (
    <div className="fill" data-testid="live-board">
      <RunHeader project={project} onEdit={onEdit} />
      <div className="columns">
        <div>{column("next")}</div>
        <div>{column("working")}</div>
        <div>{column("needs-you")}</div>
        <div>
          {column("to-review")}
          {cards.accepted.length > 0 && column("accepted")}
        </div>
      </div>
      {projectSession !== null && <ProjectDrawer session={projectSession} />}
      {shown && (
        <Drawer
          key={shown.brief.id}
          project={project.summary.id}
          feature={shown}
          tab={tab}
          onTab={setTab}
          onFollow={run && chosen !== null ? () => setChosen(null) : null}
        />
      )}
    </div>
  );
}

export function Board({ project, plan, feature }: LiveProps & { plan: PlanView }): ReactNode {
  const go = useGo();
  const [editing, setEditing] = useState(false);
  const { id } = project.summary;
  if (plan.gate === "spec") {
    const toSpec = (
      <Button variant="amber" onClick={() => go({ screen: "spec" })}>
        Go to the spec
      </Button>
    );
    return (
      <Empty icon={FileText} title="The spec comes first" actions={toSpec}>
        Once you approve it, the planner breaks it into small features, each with its own check.
      </Empty>
    );
  }
  if (plan.gate === "plan" && (plan.drafting || plan.plan_hash === null)) {
    return (
      <>
        <header className="bar">
          <h1>Plan</h1>
          <p className="clip muted">{plan.title}</p>
        </header>
        {plan.drafting ? (
          <Drafting project={id} plan={plan} />
        ) : (
          <div className="notices">
            <Trouble project={id} plan={plan} missing />
          </div>
        )}
      </>
    );
  }
  if (plan.gate === "plan" || editing)
    return <PlanEditor project={project} plan={plan} onDone={() => setEditing(false)} />;
  return <Live project={project} feature={feature} onEdit={() => setEditing(true)} />;
}
