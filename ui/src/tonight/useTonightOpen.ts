import { useSharedState } from "../hooks/sharedState";
import type { ProjectId } from "../protocol";

/** Whether the project's board shows the sheet. */
export function useTonightOpen(project: ProjectId | undefined): [boolean, (open: boolean) => void] {
  return useSharedState(`tonight ${project}`, false);
}
