import { useDocumentVisibility } from "@mantine/hooks";
import { useCallback, useEffect, useEffectEvent, useState } from "react";
import type { ProjectView } from "../protocol";
import { endedSince, landing, placeIn } from "./place";
import type { Go, Place } from "./place";

const KEPT_AS = "place";

/** Where the user is. A reload keeps it, and coming back to a hidden window shows a run that ended meanwhile. */
export function usePlace(projects: ProjectView[]): [Place, Go] {
  const [place, setPlace] = useState(
    () => (JSON.parse(sessionStorage.getItem(KEPT_AS) ?? "null") as Place | null) ?? landing(projects),
  );
  const isForgotten = place.project !== null && projects.every(({ summary }) => summary.id !== place.project);
  if (isForgotten) setPlace(landing(projects));
  useEffect(() => sessionStorage.setItem(KEPT_AS, JSON.stringify(place)), [place]);

  const hidden = useDocumentVisibility() === "hidden";
  const catchUp = useEffectEvent((left: number) => {
    const ended = endedSince(projects, left);
    if (ended) setPlace(placeIn(ended));
  });
  useEffect(() => {
    const left = Date.now();
    return hidden ? () => catchUp(left) : undefined;
  }, [hidden]);

  return [place, useCallback((to) => setPlace((from) => ({ project: from.project, ...to })), [])];
}
