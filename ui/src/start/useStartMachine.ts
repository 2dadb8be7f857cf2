import type { MachineName } from "../executor/machine";
import { useSharedState } from "../hooks/sharedState";
import type { ProjectView } from "../protocol";

/** The machine of the innermost known project that holds `path`. */
export function machineAt(path: string, projects: ProjectView[]): MachineName {
  const holds = (root: string): boolean => path.startsWith(root) && /^$|^[\\/]/.test(path.slice(root.length));
  const around = projects.map(({ summary }) => summary).filter(({ root }) => holds(root));
  return around.toSorted((a, b) => a.root.length - b.root.length).at(-1)?.machine?.name ?? null;
}

export interface StartMachine {
  name: MachineName;
  /** Until the user chooses, a repository stays on the machine that it uses. */
  isChosen: boolean;
  choose(name: MachineName | undefined): void;
}

export function useStartMachine(projects: ProjectView[]): StartMachine {
  const [path] = useSharedState("repository", "");
  const [chosen, choose] = useSharedState<MachineName | undefined>("start machine", undefined);
  return {
    name: chosen === undefined ? machineAt(path.trim(), projects) : chosen,
    isChosen: chosen !== undefined,
    choose,
  };
}
