import { Menu } from "@mantine/core";
import {
  Check,
  ChevronsUpDown,
  Columns3,
  FileText,
  GitCompareArrows,
  History,
  Inbox,
  Plus,
  Settings,
  ShieldOff,
} from "lucide-react";
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { useSettings } from "../executor/settings";
import { activeRun, awaitsReview, inboxSize, standing } from "../model/project";
import type { ProjectView } from "../protocol";
import { Lantern } from "./Lantern";
import { placeIn, useGo } from "./place";
import type { Screen } from "./place";

interface SidebarProps {
  projects: ProjectView[];
  project: ProjectView | null;
  screen: Screen;
}

export function Sidebar({ projects, project, screen }: SidebarProps): ReactNode {
  const go = useGo();
  const sandbox = useSettings().value?.sandbox;
  const plan = project?.summary.plan;
  const run = project && activeRun(project);
  const unconfined = run ? !run.limits.sandboxed : sandbox?.waived && sandbox.unavailable;
  const working = <span className="pulse" title="Working" />;
  const gateBadge = (gate: string): ReactNode => plan?.gate === gate && (plan.drafting ? working : <Due n={1} />);

  const entry = (to: Screen, Icon: LucideIcon, label: string, badge?: ReactNode): ReactNode => (
    <button
      type="button"
      className="nav-entry"
      aria-current={screen === to ? "page" : undefined}
      onClick={() => go({ screen: to })}
      data-testid={`nav-${to}`}
    >
      <Icon size={16} aria-hidden />
      <span className="label">{label}</span>
      {badge}
    </button>
  );

  return (
    <nav className="sidebar" aria-label="Screens">
      <div className="brand">
        <Lantern size={24} />
        <span className="wide">Sereno</span>
      </div>
      {project && <ProjectMenu projects={projects} project={project} />}
      {project && entry("spec", FileText, "Spec", gateBadge("spec"))}
      {project && entry("board", Columns3, "Board", run?.state === "running" ? working : gateBadge("plan"))}
      {project && entry("review", GitCompareArrows, "Review", <Due n={project.features.filter(awaitsReview).length} />)}
      {project && entry("runs", History, "Runs")}
      {project && <hr />}
      {entry("start", Plus, "New plan")}
      {entry("inbox", Inbox, "Inbox", <Due n={projects.reduce((sum, each) => sum + inboxSize(each), 0)} />)}
      <span className="grow" />
      {unconfined && (
        <p className="nav-entry unconfined">
          <ShieldOff size={16} aria-hidden />
          <span className="label">NOT sandboxed</span>
        </p>
      )}
      {entry("settings", Settings, "Settings")}
    </nav>
  );
}

function Due({ n }: { n: number }): ReactNode {
  return (
    n > 0 && (
      <span className="due" title={`${n} waiting for you`}>
        {n}
      </span>
    )
  );
}

function ProjectMenu({ projects, project: { summary } }: { projects: ProjectView[]; project: ProjectView }): ReactNode {
  const go = useGo();
  return (
    <Menu position="bottom-start" width={260} shadow="md">
      <Menu.Target>
        <button
          type="button"
          className="project-menu"

          title={summary.root}
          data-testid="project-menu"
        >
          <span className="grow">
            <strong className="clip">{summary.name}</strong>
            <span className="wide clip muted small">
              {summary.plan ? `${summary.plan.base} · plan ${summary.plan.number}` : "No plan yet"}
            </span>
          </span>
          <ChevronsUpDown size={14} className="wide muted" aria-hidden />
        </button>
      </Menu.Target>
      <Menu.Dropdown mah="70vh" style={{ overflow: "auto" }}>
        {projects.toReversed().map((each) => (
          <Menu.Item
            key={each.summary.id}
            onClick={() => go(placeIn(each))}
            rightSection={each.summary.id === summary.id && <Check size={14} aria-label="current" />}
          >
            {each.summary.name}
            <div className="muted small">{standing(each)}</div>
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
