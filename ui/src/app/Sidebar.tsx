import { Menu } from "@mantine/core";
import { spotlight } from "@mantine/spotlight";
import { Check, ChevronsUpDown, Search, ShieldOff } from "lucide-react";
import { useState } from "react";
import type { ReactNode } from "react";
import { sendAndSync } from "../executor/client";
import { toFailure } from "../executor/failure";
import { useSettings } from "../executor/settings";
import { useUnhandledFailure } from "../executor/useRequest";
import { t } from "../i18n/catalogue";
import { MachineTag } from "../machines/MachineTag";
import { MoveDialog } from "../machines/MoveDialog";
import { activeRun, awaitsReview, projectStatus } from "../project/selectors";
import type { ProjectSummary, ProjectView } from "../protocol";
import { pickFolder } from "../tauri/shell";
import { ForgetDialog } from "./ForgetDialog";
import { Logo } from "./Logo";
import { routeFor, useNavigate } from "./route";
import type { Screen } from "./route";
import { SCREENS, screensOf, shortcutText } from "./screens";

interface SidebarProps {
  projects: ProjectView[];
  project: ProjectView | null;
  screen: Screen;
}

export function Sidebar({ projects, project, screen }: SidebarProps): ReactNode {
  const navigate = useNavigate();
  const [forgetting, setForgetting] = useState<ProjectSummary | null>(null);
  const [isMoving, setIsMoving] = useState(false);
  const sandbox = useSettings().value?.sandbox;
  const plan = project?.summary.plan;
  const run = project && activeRun(project);
  const unsandboxed = run ? !run.limits.sandboxed : sandbox?.waived && sandbox.unavailable;
  const working = <span className="pulse" title={t("ui-common-working")} />;
  const gateBadge = (gate: string): ReactNode =>
    plan?.gate === gate && (plan.drafting ? working : <CountBadge n={1} />);
  const offered = screensOf(project);

  const entry = (to: Screen, badge?: ReactNode): ReactNode => {
    const { name, icon: Icon } = SCREENS[to];
    return (
      offered.includes(to) && (
        <button
          type="button"
          className="nav-entry"
          aria-current={screen === to ? "page" : undefined}
          onClick={() => navigate({ screen: to })}
          data-testid={`nav-${to}`}
        >
          <Icon size={16} aria-hidden />
          <span className="label">{name}</span>
          {badge}
        </button>
      )
    );
  };

  return (
    <nav className="sidebar" aria-label={t("ui-app-screens")}>
      <div className="brand">
        <Logo size={24} />
        <span className="wide">Sereno</span>
      </div>
      {project && (
        <ProjectMenu
          projects={projects}
          project={project}
          onForget={() => setForgetting(project.summary)}
          onMove={() => setIsMoving(true)}
        />
      )}
      {project && isMoving && <MoveDialog project={project} onClose={() => setIsMoving(false)} />}
      {forgetting && <ForgetDialog summary={forgetting} onClose={() => setForgetting(null)} />}
      {entry("spec", gateBadge("spec"))}
      {entry("board", run?.state === "running" ? working : gateBadge("plan"))}
      {entry("review", <CountBadge n={project?.features.filter(awaitsReview).length ?? 0} />)}
      {entry("runs")}
      {entry("task")}
      {project && <hr />}
      {entry("start")}
      {entry("inbox", <CountBadge n={projects.reduce((sum, { summary }) => sum + (summary.needs_user ?? 0), 0)} />)}
      <span className="grow" />
      {unsandboxed && (
        <p className="nav-entry unsandboxed">
          <ShieldOff size={16} aria-hidden />
          <span className="label">{t("ui-common-not-sandboxed")}</span>
        </p>
      )}
      <button type="button" className="nav-entry" onClick={spotlight.open} data-testid="nav-search">
        <Search size={16} aria-hidden />
        <span className="label">{t("ui-common-search")}</span>
        <kbd className="wide">{shortcutText("K")}</kbd>
      </button>
      {entry("settings")}
    </nav>
  );
}

function CountBadge({ n }: { n: number }): ReactNode {
  return (
    n > 0 && (
      <span className="count-badge" title={t("ui-app-waiting-count", { n })}>
        {n}
      </span>
    )
  );
}

interface ProjectMenuProps {
  projects: ProjectView[];
  project: ProjectView;
  onForget(): void;
  onMove(): void;
}

function ProjectMenu({ projects, project, onForget, onMove }: ProjectMenuProps): ReactNode {
  const { summary } = project;
  const navigate = useNavigate();
  const [, setFailure] = useUnhandledFailure();
  const openFolder = async (): Promise<void> => {
    const path = await pickFolder();
    if (path) navigate(routeFor(await sendAndSync({ type: "open", path, create: false })));
  };
  return (
    <Menu position="bottom-start" width={260} shadow="md">
      <Menu.Target>
        <button type="button" className="project-menu" title={summary.root} data-testid="project-menu">
          <span className="grow">
            <strong className="truncate">{summary.name}</strong>
            <span className="wide truncate muted small">
              {summary.plan
                ? t("ui-app-branch-and-plan", { branch: summary.plan.base, n: summary.plan.number })
                : t("ui-common-no-plan-yet")}
            </span>
            <MachineTag project={project} among={projects} />
          </span>
          <ChevronsUpDown size={14} className="wide muted" aria-hidden />
        </button>
      </Menu.Target>
      <Menu.Dropdown mah="70vh" style={{ overflow: "auto" }}>
        {projects.toReversed().map((each) => (
          <Menu.Item
            key={each.summary.id}
            onClick={() => navigate(routeFor(each))}
            rightSection={each.summary.id === summary.id && <Check size={14} aria-label={t("ui-app-current")} />}
          >
            {each.summary.name}
            <div className="muted small">{projectStatus(each)}</div>
            <MachineTag project={each} among={projects} />
          </Menu.Item>
        ))}
        <Menu.Divider />
        <Menu.Item
          onClick={() => openFolder().catch((thrown: unknown) => setFailure(toFailure(thrown)))}
          data-testid="open-folder"
        >
          {t("ui-app-open-folder")}
        </Menu.Item>
        {!summary.demo && (
          <Menu.Item onClick={onMove} data-testid="choose-machine">
            {t("ui-machines-choose-machine")}
          </Menu.Item>
        )}
        <Menu.Item onClick={onForget} data-testid="forget">
          {t("ui-app-forget-this-project")}
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
