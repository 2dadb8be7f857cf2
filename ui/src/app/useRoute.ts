import { useDocumentVisibility } from "@mantine/hooks";
import { useCallback, useEffect, useEffectEvent, useState } from "react";
import type { ProjectView } from "../protocol";
import { endedSince, initialRoute, nextRoute, routeFor } from "./route";
import type { Navigate, Route } from "./route";

const STORAGE_KEY = "place";

/** Where the user is. A reload keeps it, and coming back to a hidden window shows a run that ended meanwhile. */
export function useRoute(projects: ProjectView[]): [Route, Navigate] {
  const [route, setRoute] = useState(
    () => (JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? "null") as Route | null) ?? initialRoute(projects),
  );
  const isForgotten = route.project !== null && projects.every(({ summary }) => summary.id !== route.project);
  if (isForgotten) setRoute(initialRoute(projects));
  useEffect(() => sessionStorage.setItem(STORAGE_KEY, JSON.stringify(route)), [route]);

  const hidden = useDocumentVisibility() === "hidden";
  const showEndedRun = useEffectEvent((hiddenAt: number) => {
    const ended = endedSince(projects, hiddenAt);
    if (ended) setRoute(routeFor(ended));
  });
  useEffect(() => {
    const hiddenAt = Date.now();
    return hidden ? () => showEndedRun(hiddenAt) : undefined;
  }, [hidden]);

  return [route, useCallback((to) => setRoute((from) => nextRoute(from, to)), [])];
}
