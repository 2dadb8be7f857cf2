import { graphlib, layout } from "@dagrejs/dagre";
import type { Brief, FeatureId, FeatureView } from "../protocol";

export const NODE = { width: 200, height: 54 };
/** More cannot be read, and takes seconds to lay out. */
export const MOST_NODES = 120;

export type Outline = [id: FeatureId, needs: FeatureId[]][];

/** The features that are the fewest dependencies away from `centre`. */
function nearest(briefs: Brief[], centre: FeatureId): Set<FeatureId> {
  const neighbours = new Map(briefs.map(({ id }): [FeatureId, FeatureId[]] => [id, []]));
  for (const { id, dependencies } of briefs) {
    neighbours.get(id)?.push(...dependencies);
    for (const need of dependencies) neighbours.get(need)?.push(id);
  }
  const found = new Set([centre]);
  for (const at of found) {
    for (const next of neighbours.get(at) ?? []) {
      if (found.size === MOST_NODES) return found;
      found.add(next);
    }
  }
  return found;
}

/** All the features, or of a huge plan those around `centre`, with the dependencies among them. */
export function outline(features: FeatureView[], centre: FeatureId | undefined): Outline {
  const all = features.map(({ brief }) => brief);
  const ids = all.length > MOST_NODES ? nearest(all, centre ?? all[0]?.id ?? "") : new Set(all.map(({ id }) => id));
  const briefs = all.filter(({ id }) => ids.has(id));
  return briefs.map(({ id, dependencies }) => [id, dependencies.filter((need) => ids.has(need))]);
}

/** The top left corner of each feature, with what it needs to its left. */
export function positions(nodes: Outline): Map<FeatureId, { x: number; y: number }> {
  const graph = new graphlib.Graph().setGraph({ rankdir: "LR", nodesep: 14, ranksep: 48 });
  for (const [id] of nodes) graph.setNode(id, { ...NODE });
  for (const [id, needs] of nodes) for (const need of needs) graph.setEdge(need, id, {});
  layout(graph);
  return new Map(
    nodes.map(([id]) => [id, { x: graph.node(id).x - NODE.width / 2, y: graph.node(id).y - NODE.height / 2 }]),
  );
}
