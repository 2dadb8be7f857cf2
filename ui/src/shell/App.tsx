import "./shell.css";

import { Button } from "@mantine/core";
import { CirclePlay, FileDown, FileText } from "lucide-react";
import { useEffect, useRef, useState, useSyncExternalStore } from "react";
import type { ReactNode } from "react";
import { SignInDialog } from "../agent/SignIn";
import { Board } from "../board/Board";
import { useTask } from "../executor/hooks";
import { mirror } from "../executor/link";
import { t } from "../language";
import { FailureNotice } from "../parts/Notice";
import { onDemand } from "../parts/onDemand";
import { Empty, Loading } from "../parts/Vacant";
import type { Failure, ProjectView } from "../protocol";
import { offerFiles } from "../start/offer";
import { onFileDrag } from "../tauri/shell";
import { Boundary } from "./Boundary";
import { Palette } from "./Palette";
import { GoContext, useGo } from "./place";
import type { Place } from "./place";
import { Sidebar } from "./Sidebar";
import { StrayFailure } from "./StrayFailure";
import { usePlace } from "./usePlace";

const Errand = onDemand(async () => (await import("../errand/Errand")).Errand);
const Inbox = onDemand(async () => (await import("../inbox/Inbox")).Inbox);
const Review = onDemand(async () => (await import("../review/Review")).Review);
const Runs = onDemand(async () => (await import("../runs/Runs")).Runs);
const Settings = onDemand(async () => (await import("../settings/Settings")).Settings);
const Spec = onDemand(async () => (await import("../spec/Spec")).Spec);
const Start = onDemand(async () => (await import("../start/Start")).Start);

export function App(): ReactNode {
  const { snapshot, failure } = useSyncExternalStore(mirror.watch, mirror.state);
  if (snapshot) return <Window projects={snapshot.projects} failure={failure} />;
  return (
    <main className="opening">
      {failure ? <Disconnected failure={failure} /> : <Loading>{t("Starting Sereno")}</Loading>}
    </main>
  );
}

function Disconnected({ failure }: { failure: Failure }): ReactNode {
  const task = useTask();
  const retry = (
    <Button size="xs" loading={task.busy !== null} onClick={() => task.run("connect", () => mirror.refresh())}>
      {t("Try again")}
    </Button>
  );
  return (
    <div className="notices" data-testid="disconnected">
      <FailureNotice failure={failure} actions={retry} />
    </div>
  );
}

function Window({ projects, failure }: { projects: ProjectView[]; failure: Failure | null }): ReactNode {
  const [place, go] = usePlace(projects);
  const [hovering, setHovering] = useState(false);
  useEffect(
    () => onFileDrag({ hovering: setHovering, dropped: (paths) => offerFiles(paths) && go({ screen: "start" }) }),
    [go],
  );
  const main = useRef<HTMLElement>(null);
  const page = `${place.screen} ${place.project}`;
  useEffect(() => {
    // The keyboard carries on in the new screen, not in the sidebar.
    if (page && !main.current?.contains(document.activeElement)) main.current?.focus();
  }, [page]);

  const project = projects.find(({ summary }) => summary.id === place.project) ?? null;
  return (
    <GoContext value={go}>
      <div className="window">
        <Sidebar projects={projects} project={project} screen={place.screen} />
        <main ref={main} tabIndex={-1} className="fill" data-testid={`screen-${place.screen}`}>
          {project?.summary.demo && place.screen !== "start" && (
            <p className="demo-banner" data-testid="demo-banner">
              <CirclePlay size={14} className="blue" aria-hidden />
              <span>
                <strong>{t("Demo.")}</strong>{" "}
                {t(
                  "Only the model's answers are recorded (model-written). Git, the sandbox, tests and checks really run.",
                )}
              </span>
            </p>
          )}
          {failure && <Disconnected failure={failure} />}
          {/* What could not be read at a project's old place is asked for again at its new one. */}
          <Boundary key={`${page} ${project?.summary.root}`}>
            <CurrentScreen place={place} projects={projects} project={project} />
          </Boundary>
        </main>
        <Palette projects={projects} project={project} />
        <SignInDialog />
        <StrayFailure />
        {hovering && (
          <div className="drop-veil" data-testid="drop-veil">
            <FileDown size={30} aria-hidden />
            {t("Drop it to start a plan")}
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

function CurrentScreen({ place, projects, project }: CurrentScreenProps): ReactNode {
  const { screen } = place;
  const go = useGo();
  if (screen === "start") return <Start projects={projects} />;
  if (screen === "inbox") return <Inbox projects={projects} />;
  if (screen === "settings") return <Settings project={project} />;
  if (screen === "task" && project) {
    return (
      <>
        <header className="bar">
          <h1>{t("Task")}</h1>
          <p className="clip muted">{project.summary.root}</p>
        </header>
        <div className="scroll">
          <div className="page">
            <Errand project={project} />
          </div>
        </div>
      </>
    );
  }
  const plan = project?.summary.plan;
  if (!project || !plan) {
    const start = (
      <Button variant="amber" onClick={() => go({ screen: "start" })}>
        {t("Start a plan")}
      </Button>
    );
    return (
      <Empty icon={FileText} title={t("No plan yet")} actions={start}>
        {t("Drop a PRD on this window, and Sereno turns it into a spec and a plan.")}
      </Empty>
    );
  }
  // Another plan starts with fresh selections.
  const key = plan.number;
  if (screen === "spec") return <Spec key={key} project={project} plan={plan} />;
  if (screen === "board") return <Board key={key} project={project} plan={plan} place={place} />;
  if (screen === "review") return <Review key={key} project={project} plan={plan} place={place} />;
  return <Runs key={key} project={project} />;
}
