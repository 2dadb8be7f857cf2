import "./machines.css";

import { Laptop, Server, ServerOff } from "lucide-react";
import type { ReactNode } from "react";
import { t } from "../i18n/catalogue";
import type { ProjectView } from "../protocol";

export function machineText({ summary: { machine } }: ProjectView): string {
  if (!machine) return t("ui-machines-this-machine");
  return machine.online ? machine.name : t("ui-machines-name-offline", { name: machine.name });
}

export function usesRemotes(projects: ProjectView[]): boolean {
  return projects.some(({ summary }) => summary.machine);
}

/** Which machine a project is on. Nothing while all of them are on this one. */
export function MachineTag({ project, among }: { project: ProjectView; among: ProjectView[] }): ReactNode {
  if (!usesRemotes(among)) return null;
  const { machine } = project.summary;
  const isOffline = machine?.online === false;
  const remoteIcon = isOffline ? ServerOff : Server;
  const Icon = machine ? remoteIcon : Laptop;
  return (
    <span className={`machine-tag small ${isOffline ? "amber" : "muted"}`} data-testid="machine-tag">
      <Icon size={12} aria-hidden />
      <span className="truncate">{machineText(project)}</span>
    </span>
  );
}
