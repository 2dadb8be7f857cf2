import { createContext, use, useState } from "react";
import type { Dispatch, SetStateAction } from "react";
import { activeRun, awaitsReview, blocked, isUnfinished } from "../project/selectors";
import type { FeatureId, ProjectId, ProjectView } from "../protocol";

export type Screen = "start" | "spec" | "board" | "inbox" | "review" | "runs" | "task" | "settings";

export type SettingsSection =
  | "agents"
  | "limits"
  | "prices"
  | "effort"
  | "journeys"
  | "sandbox"
  | "mcp"
  | "browser"
  | "notifications"
  | "phone"
  | "file"
  | "machines"
  | "app";

export interface Route {
  screen: Screen;
  project: ProjectId | null;
  feature?: FeatureId;
  /** Review shows the journeys, even if the user has read them. */
  journeys?: true;
  /** Settings scrolls to it. */
  section?: SettingsSection;
  /** Whose settings are shown, if not those of the project's machine. Null is this machine. */
  machine?: string | null;
}

/** Goes to a screen, in the same project unless another is named. */
export type Navigate = (to: Pick<Route, "screen"> & Partial<Route>) => void;

/** Moving within Settings keeps its machine. */
export function nextRoute({ project, screen, machine }: Route, to: Parameters<Navigate>[0]): Route {
  return { project, ...(screen === to.screen && machine !== undefined && { machine }), ...to };
}

export const NavigateContext = createContext<Navigate | null>(null);

export function useNavigate(): Navigate {
  const navigate = use(NavigateContext);
  if (!navigate) throw new Error("a screen is shown outside the app");
  return navigate;
}

/** A screen's chosen feature. Going to the screen again, with a feature, chooses that one. */
export function useSelectedFeature(route: Route): [FeatureId | null, Dispatch<SetStateAction<FeatureId | null>>] {
  const [chosen, setChosen] = useState(route.feature ?? null);
  const [lastRoute, setLastRoute] = useState(route);
  if (route !== lastRoute) {
    setLastRoute(route);
    setChosen(route.feature ?? chosen);
  }
  return [chosen, setChosen];
}

/** The screen that matters most in a project now. */
export function routeFor(view: ProjectView): Route {
  const { id: project, plan } = view.summary;
  if (!plan) return { screen: "start", project };
  if (plan.gate === "spec" && !activeRun(view)) return { screen: "spec", project };
  return { screen: !activeRun(view) && view.features.some(awaitsReview) ? "review" : "board", project };
}

/** Where the app opens: a run, else work to review, else an unfinished plan. Among equals, the latest. */
export function initialRoute(projects: ProjectView[]): Route {
  const latestLast = projects.toSorted((a, b) => (a.summary.run?.started ?? 0) - (b.summary.run?.started ?? 0));
  const mostUrgent =
    latestLast.findLast((project) => activeRun(project)) ??
    latestLast.findLast((project) => project.features.some(awaitsReview)) ??
    projects.findLast((project) => isUnfinished(project) || blocked(project).length > 0);
  return mostUrgent ? routeFor(mostUrgent) : { screen: "start", project: projects.at(-1)?.summary.id ?? null };
}

function ended({ summary }: ProjectView): number {
  return summary.run?.ended ?? 0;
}

/** The project whose run ended last, if it ended after `time`. */
export function endedSince(projects: ProjectView[], time: number): ProjectView | undefined {
  return projects.toSorted((a, b) => ended(a) - ended(b)).findLast((project) => ended(project) > time);
}
