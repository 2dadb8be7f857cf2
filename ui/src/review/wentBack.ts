/** What the user took off the work branch. It outlasts the window, since a review can take more than one sitting. */
import { useLocalStorage } from "@mantine/hooks";
import { runnable } from "../project/selectors";
import type { FeatureId, ProjectView } from "../protocol";

/** A feature that was sent back or taken over, with all that left the branch then, itself included. */
export type Departure = [chosen: FeatureId, left: FeatureId[]];

/** What a run could build again now. That which left with a feature in the user's hands waits for it. */
export function toRework(project: ProjectView, departures: Departure[]): FeatureId[] {
  const inHand = new Set(project.features.filter(({ in_hand }) => in_hand !== null).map(({ brief }) => brief.id));
  const held = new Set(departures.flatMap(([chosen, left]) => (inHand.has(chosen) ? left : [])));
  const gone = new Set(departures.flatMap(([, left]) => left));
  return runnable(project)
    .map(({ brief }) => brief.id)
    .filter((id) => gone.has(id) && !held.has(id) && !inHand.has(id));
}

export function withFollowers(feature: FeatureId, departures: Departure[]): FeatureId[] {
  return departures.find(([chosen]) => chosen === feature)?.[1] ?? [feature];
}

const NONE: Departure[] = [];

export function useDepartures({ summary }: ProjectView): [Departure[], (departure: Departure) => void] {
  const [departures, store] = useLocalStorage<Departure[]>({
    key: `departures ${summary.root} ${summary.plan?.branch}`,
    defaultValue: NONE,
    getInitialValueInEffect: false,
  });
  return [departures, (departure) => store([...departures.filter(([chosen]) => chosen !== departure[0]), departure])];
}
