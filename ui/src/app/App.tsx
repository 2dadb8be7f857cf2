import "./app.css";

import { Button } from "@mantine/core";
import { CirclePlay, FileDown, FileText } from "lucide-react";
import { useEffect, useLayoutEffect, useRef, useState, useSyncExternalStore } from "react";
import type { ReactNode } from "react";
import { SignInDialog } from "../agent/SignIn";
import { Board } from "../board/Board";
import { lazyComponent } from "../components/lazyComponent";
import { FailureNotice } from "../components/Notice";
import { Empty, Loading } from "../components/Placeholders";
import { store } from "../executor/client";
import { MachineContext, setCurrentMachine } from "../executor/machine";
import { useRequest } from "../executor/useRequest";
import { t } from "../i18n/catalogue";
import { NeedsMachine, OfflineBar, SettingsMachineBar } from "../machines/MachineBars";
import { SshPromptDialog } from "../machines/SshPromptDialog";
import { usePriceQuestion } from "../prices/startRun";
import { FolderContext } from "../project/folder";
import type { Failure, ProjectView } from "../protocol";
import { setDroppedFiles } from "../start/planSource";
import { useStartMachine } from "../start/useStartMachine";
import { onFileDrag } from "../tauri/shell";
import { ErrorBoundary } from "./ErrorBoundary";
import { Palette } from "./Palette";
import { NavigateContext, useNavigate } from "./route";
import type { Route } from "./route";
import { screensOf } from "./screens";
import { Sidebar } from "./Sidebar";
import { UnhandledFailure } from "./UnhandledFailure";
import { useRoute } from "./useRoute";

const TaskForm = lazyComponent(async () => (await import("../task/TaskForm")).TaskForm);
const Inbox = lazyComponent(async () => (await import("../inbox/Inbox")).Inbox);
const PhoneAcceptance = lazyComponent(async () => (await import("../machines/PhoneAcceptance")).PhoneAcceptance);
const PriceDialog = lazyComponent(async () => (await import("../prices/PriceDialog")).PriceDialog);
const Review = lazyComponent(async () => (await import("../review/Review")).Review);
const Runs = lazyComponent(async () => (await import("../runs/Runs")).Runs);
const Settings = lazyComponent(async () => (await import("../settings/Settings")).Settings);
const Spec = lazyComponent(async () => (await import("../spec/Spec")).Spec);
const Start = lazyComponent(async () => (await import("../start/Start")).Start);

export function App(): ReactNode {
  const { snapshot, failure } = useSyncExternalStore(store.subscribe, store.state);
  if (snapshot) {
    return (
      <>
        <Window projects={snapshot.projects} failure={failure} />
        {snapshot.ssh_prompts && <SshPromptDialog prompts={snapshot.ssh_prompts} />}
      </>
    );
  }
  return (
    <main className="starting">
      {failure ? <Disconnected failure={failure} /> : <Loading>{t("ui-app-starting-sereno")}</Loading>}
    </main>
  );
}

function Disconnected({ failure }: { failure: Failure }): ReactNode {
  const request = useRequest();
  const retry = (
    <Button size="xs" {...request.button("connect", () => store.refresh())}>
      {t("ui-common-try-again")}
    </Button>
  );
  return (
    <div className="notices" data-testid="disconnected">
      <FailureNotice failure={failure} actions={retry} />
    </div>
  );
}

function Window({ projects, failure }: { projects: ProjectView[]; failure: Failure | null }): ReactNode {
  const [route, navigate] = useRoute(projects);
  const [hovering, setHovering] = useState(false);
  useEffect(
    () =>
      onFileDrag({
        hovering: setHovering,
        dropped: (paths) => setDroppedFiles(paths) && navigate({ screen: "start" }),
      }),
    [navigate],
  );
  const onPriceAnswer = usePriceQuestion();
  const main = useRef<HTMLElement>(null);
  const page = `${route.screen} ${route.project}`;
  useEffect(() => {
    // The keyboard carries on in the new screen, not in the sidebar.
    if (page && !main.current?.contains(document.activeElement)) main.current?.focus();
  }, [page]);

  const project = projects.find(({ summary }) => summary.id === route.project) ?? null;
  const remote = project?.summary.machine;
  const startMachine = useStartMachine(projects).name;
  const routeMachine = route.machine === undefined ? (remote?.name ?? null) : route.machine;
  const machine = route.screen === "start" ? startMachine : routeMachine;
  useLayoutEffect(() => setCurrentMachine(machine), [machine]);
  const isOfProject = !screensOf(null).includes(route.screen);
  const shown = route.screen === "inbox" ? projects : projects.filter((each) => isOfProject && each === project);
  const offline = new Map(
    shown
      .flatMap(({ summary }) => summary.machine ?? [])
      .filter(({ online }) => !online)
      .map((each) => [each.name, each]),
  );
  return (
    <NavigateContext value={navigate}>
      <MachineContext value={machine}>
        <div className="window">
          <Sidebar projects={projects} project={project} screen={route.screen} />
          <main ref={main} tabIndex={-1} className="fill" data-testid={`screen-${route.screen}`}>
            {project?.summary.demo && route.screen !== "start" && (
              <p className="demo-banner" data-testid="demo-banner">
                <CirclePlay size={14} className="blue" aria-hidden />
                <span>
                  <strong>{t("ui-app-demo")}</strong> {t("ui-app-demo-help")}
                </span>
              </p>
            )}
            {failure && <Disconnected failure={failure} />}
            {projects
              .filter(({ features }) => features.some((feature) => feature.awaits_confirmation))
              .map((each) => (
                <PhoneAcceptance key={each.summary.id} project={each} />
              ))}
            {[...offline].map(([name, each]) => (
              <OfflineBar key={name} machine={each} />
            ))}
            {route.screen === "settings" && <SettingsMachineBar />}
            {/* A project that has moved, to another folder or machine, is fetched again. */}
            <ErrorBoundary key={`${page} ${project?.summary.root} ${routeMachine}`}>
              <NeedsMachine machine={isOfProject ? remote : null}>
                <FolderContext value={(isOfProject && project?.summary.root) || null}>
                  <CurrentScreen route={route} projects={projects} project={project} />
                </FolderContext>
              </NeedsMachine>
            </ErrorBoundary>
          </main>
          <Palette projects={projects} project={project} />
          <SignInDialog />
          {onPriceAnswer && <PriceDialog onAnswer={onPriceAnswer} />}
          <UnhandledFailure />
          {hovering && (
            <div className="drop-overlay" data-testid="drop-overlay">
              <FileDown size={30} aria-hidden />
              {t("ui-app-drop-to-start")}
            </div>
          )}
        </div>
      </MachineContext>
    </NavigateContext>
  );
}

interface CurrentScreenProps {
  route: Route;
  projects: ProjectView[];
  project: ProjectView | null;
}

function CurrentScreen({ route, projects, project }: CurrentScreenProps): ReactNode {
  const { screen } = route;
  const navigate = useNavigate();
  if (screen === "start") return <Start projects={projects} />;
  if (screen === "inbox") return <Inbox projects={projects} />;
  if (screen === "settings") {
    const isOnThatMachine = route.machine === undefined || route.machine === (project?.summary.machine?.name ?? null);
    return <Settings project={isOnThatMachine ? project : null} route={route} />;
  }
  if (screen === "task" && project) {
    return (
      <>
        <header className="bar">
          <h1>{t("ui-app-task")}</h1>
          <p className="truncate muted">{project.summary.root}</p>
        </header>
        <div className="scroll">
          <div className="page">
            <TaskForm project={project} />
          </div>
        </div>
      </>
    );
  }
  const plan = project?.summary.plan;
  if (!project || !plan) {
    const start = (
      <Button variant="amber" onClick={() => navigate({ screen: "start" })}>
        {t("ui-app-start-a-plan")}
      </Button>
    );
    return (
      <Empty icon={FileText} title={t("ui-common-no-plan-yet")} actions={start}>
        {t("ui-app-no-plan-help")}
      </Empty>
    );
  }
  // Another plan starts with fresh selections.
  const key = plan.number;
  if (screen === "spec") return <Spec key={key} project={project} plan={plan} />;
  if (screen === "board") return <Board key={key} project={project} plan={plan} route={route} />;
  if (screen === "review") return <Review key={key} project={project} plan={plan} route={route} />;
  return <Runs key={key} project={project} />;
}
