import "./board.css";

import { Button, SegmentedControl } from "@mantine/core";
import { FileText } from "lucide-react";
import { useState } from "react";
import type { ReactNode } from "react";
import { useNavigate, useSelectedFeature } from "../app/route";
import type { Route } from "../app/route";
import { lazyComponent } from "../components/lazyComponent";
import { Empty } from "../components/Placeholders";
import { AwaitsApproval } from "../gate/AwaitsApproval";
import { OpenTasks } from "../gate/OpenTasks";
import { UnsavedEdits, useHasUnsavedEdits } from "../gate/UnsavedEdits";
import { useSharedState } from "../hooks/sharedState";
import { t } from "../i18n/catalogue";
import { activeRun } from "../project/selectors";
import type { PlanView, ProjectView } from "../protocol";
import { useTonightOpen } from "../tonight/useTonightOpen";
import { useBoardRequest } from "./boardRequest";
import { drawerFeature } from "./columnOf";
import { Columns } from "./Columns";
import { Drawer, ProjectDrawer, QaDrawer } from "./Drawer";
import { RunHeader } from "./RunHeader";

const Drafting = lazyComponent(async () => (await import("../gate/Planner")).Drafting);
const PlannerFailure = lazyComponent(async () => (await import("../gate/Planner")).PlannerFailure);
const PlanEditor = lazyComponent(async () => (await import("../plan/PlanEditor")).PlanEditor);
const Graph = lazyComponent(async () => (await import("./Graph")).default);

interface LiveBoardProps {
  project: ProjectView;
  route: Route;
}

function LiveBoard({ project, route, onEdit }: LiveBoardProps & { onEdit(): void }): ReactNode {
  const navigate = useNavigate();
  const [chosen, setChosen] = useSelectedFeature(route);
  const [tab, setTab] = useState("activity");
  const [layout, setLayout] = useSharedState<"columns" | "graph">("board layout", "columns");
  const run = activeRun(project);
  const working = project.features.some(({ status }) => status === "in_progress");
  const followsProject = run?.state === "running" && chosen === null && !working;
  const qaSession = followsProject ? (project.summary.plan?.qa?.session ?? null) : null;
  const projectSession = followsProject && qaSession === null ? run.session : null;
  const shown = (qaSession ?? projectSession) === null ? drawerFeature(project, chosen) : undefined;
  const Layout = layout === "graph" ? Graph : Columns;
  const gate = project.summary.plan?.gate;
  const toSpec = (): void => navigate({ screen: "spec" });

  return (
    <div className="fill" data-testid="live-board">
      <RunHeader project={project} onEdit={onEdit}>
        <SegmentedControl<typeof layout>
          size="xs"
          aria-label={t("ui-board-layout")}
          value={layout}
          onChange={setLayout}
          data={[
            { value: "columns", label: <span data-testid="show-columns">{t("ui-board-columns")}</span> },
            { value: "graph", label: <span data-testid="show-graph">{t("ui-board-graph")}</span> },
          ]}
        />
      </RunHeader>
      <div className="notices">
        {gate ? (
          <AwaitsApproval gate={gate} onOpen={gate === "spec" ? toSpec : onEdit} />
        ) : (
          <>
            <UnsavedEdits project={project} gate="spec" onOpen={toSpec} />
            <UnsavedEdits project={project} gate="plan" onOpen={onEdit} />
          </>
        )}
      </div>
      <Layout project={project} selected={shown?.brief.id} onSelect={setChosen} />
      {projectSession !== null && <ProjectDrawer session={projectSession} />}
      {qaSession !== null && <QaDrawer session={qaSession} />}
      {shown && (
        <Drawer
          key={shown.brief.id}
          view={project}
          feature={shown}
          tab={tab}
          onTab={setTab}
          onPin={() => setChosen(shown.brief.id)}
          onFollow={run && chosen !== null ? () => setChosen(null) : null}
        />
      )}
    </div>
  );
}

export function Board({ project, plan, route }: LiveBoardProps & { plan: PlanView }): ReactNode {
  const navigate = useNavigate();
  const hasEdits = useHasUnsavedEdits(project, "plan");
  const [editing, setEditing] = useState(hasEdits && !activeRun(project) && !route.feature);
  const { id } = project.summary;
  const [, setTonightOpen] = useTonightOpen(id);
  useBoardRequest((request) => {
    setEditing(request === "edit plan");
    setTonightOpen(request === "start run");
  });
  // A task can run while the plan stands at a gate.
  const showsTask = project.features.some(({ errand, brief }) => errand && brief.id === route.feature);
  const gate = (activeRun(project) || showsTask) && !editing ? null : plan.gate;
  if (gate === "spec") {
    const toSpec = (
      <Button variant="amber" onClick={() => navigate({ screen: "spec" })}>
        {t("ui-board-go-to-the-spec")}
      </Button>
    );
    return (
      <>
        <div className="notices">
          <OpenTasks project={project} />
        </div>
        <Empty icon={FileText} title={t("ui-board-the-spec-comes-first")} actions={toSpec}>
          {t("ui-board-spec-first-help")}
        </Empty>
      </>
    );
  }
  if (gate === "plan" && (plan.drafting || plan.plan_hash === null)) {
    return (
      <>
        <header className="bar">
          <h1>{t("ui-common-plan")}</h1>
          <p className="truncate muted">{plan.title}</p>
        </header>
        {plan.drafting ? (
          <Drafting project={id} plan={plan} />
        ) : (
          <div className="notices">
            <PlannerFailure project={id} plan={plan} missing />
            <OpenTasks project={project} />
          </div>
        )}
      </>
    );
  }
  if (gate === "plan" || editing) return <PlanEditor project={project} plan={plan} onDone={() => setEditing(false)} />;
  return <LiveBoard project={project} route={route} onEdit={() => setEditing(true)} />;
}
