import "./shell.css";

import { Button } from "@mantine/core";
import { CirclePlay, FileDown, FileText } from "lucide-react";
import { useEffect, useState, useSyncExternalStore } from "react";
import type { ReactNode } from "react";
import { Board } from "../board/Board";
import { useTask } from "../executor/hooks";
import { mirror } from "../executor/link";
import { Inbox } from "../inbox/Inbox";
import { FailureNotice } from "../parts/Notice";
import { Empty, Loading } from "../parts/Vacant";
import type { Failure, ProjectView } from "../protocol";
import { Review } from "../review/Review";
import { Runs } from "../runs/Runs";
import { Settings } from "../settings/Settings";
import { Spec } from "../spec/Spec";
import { offerFiles } from "../start/offer";
import { Start } from "../start/Start";
import { onFileDrag } from "../tauri/shell";
import { Boundary } from "./Boundary";
import { GoContext, landing, useGo } from "./place";
import type { Go, Place } from "./place";
import { Sidebar } from "./Sidebar";

export function App(): ReactNode {
  const { snapshot, failure } = useSyncExternalStore(mirror.watch, mirror.state);
  if (snapshot) return <Window projects={snapshot.projects} failure={failure} />;
  return (
    <main className="opening">{failure ? <Disconnected failure={failure} /> : <Loading>Starting Sereno</Loading>}</main>
  );
}

function Disconnected({ failure }: { failure: Failure }): ReactNode {
  const task = useTask();
  const retry = (
    <Button size="xs" loading={task.busy !== null} onClick={() => task.run("connect", () => mirror.refresh())}>
      Try again
    </Button>
  );
  return (
    <div className="notices" data-testid="disconnected">
      <FailureNotice failure={failure} actions={retry} />
    </div>
  );
}

function Window({ projects, failure }: { projects: ProjectView[]; failure: Failure | null }): ReactNode {
  const [place, setPlace] = useState(() => landing(projects));
  const [hovering, setHovering] = useState(false);
  const go: Go = (to) => setPlace((from) => ({ project: from.project, ...to }));
  useEffect(
    () =>
      onFileDrag({
        hovering: setHovering,
        dropped(paths) {
          if (offerFiles(paths)) setPlace(({ project }) => ({ screen: "start", project }));
        },
      }),
    [],
  );

  const project = projects.find(({ summary }) => summary.id === place.project) ?? null;
  return (
    <GoContext value={go}>
      <div className="window">
        <Sidebar projects={projects} project={project} screen={place.screen} />
        <main className="fill" data-testid={`screen-${place.screen}`}>
          {project?.summary.demo && place.screen !== "start" && (
            <p className="demo-banner" data-testid="demo-banner">
              <CirclePlay size={14} className="blue" aria-hidden />
              <span>
                <strong>Demo.</strong> Only the model's answers are recorded (model-written). Git, the sandbox, tests
                and checks really run.
              </span>
            </p>
          )}
          {failure && <Disconnected failure={failure} />}
          <Boundary key={place.screen}>
            <CurrentScreen place={place} projects={projects} project={project} />
          </Boundary>
        </main>
        {hovering && (
          <div className="drop-veil" data-testid="drop-veil">
            <FileDown size={30} aria-hidden />
            Drop it to start a plan
          </div>
        )}
      </div>
    </GoContext>
  );
}

interface CurrentScreenProps {
  place: Place;
  projects: ProjectView[];
  project: ProjectView | null;
}

function CurrentScreen({ place: { screen, feature }, projects, project }: CurrentScreenProps): ReactNode {
  const go = useGo();
  if (screen === "start") return <Start projects={projects} />;
  if (screen === "inbox") return <Inbox projects={projects} />;
  if (screen === "settings") return <Settings />;
  const plan = project?.summary.plan;
  if (!project || !plan) {
    const start = (
      <Button variant="amber" onClick={() => go({ screen: "start" })}>
        Start a plan
      </Button>
    );
    return (
      <Empty icon={FileText} title="No plan yet" actions={start}>
        Drop a PRD on this window, and Sereno turns it into a spec and a plan.
      </Empty>
    );
  }
  // Another project or plan starts with fresh selections.
  const key = `${project.summary.id} ${plan.number}`;
  if (screen === "spec") return <Spec key={key} project={project} plan={plan} />;
  if (screen === "board") return <Board key={key} project={project} plan={plan} feature={feature} />;
  if (screen === "review") return <Review key={key} project={project} plan={plan} feature={feature} />;
  return <Runs key={key} project={project} />;
}
