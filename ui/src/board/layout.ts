import { graphlib, layout } from "@dagrejs/dagre";
import type { FeatureId, FeatureView } from "../protocol";

export const NODE = { width: 200, height: 54 };
/** More cannot be read, and takes seconds to lay out. */
export const MOST_NODES = 120;

export type Outline = [id: FeatureId, needs: FeatureId[]][];

/** All the features, or of a huge plan the stretch around `centre`, with the dependencies among them. */
export function outline(features: FeatureView[], centre: FeatureId | undefined): Outline {
  const at = features.findIndex(({ brief }) => brief.id === centre);
  const third = MOST_NODES / 3;
  // It moves in steps, so that choosing a neighbour does not rearrange the picture.
  const from = Math.max(0, Math.min((Math.floor(at / third) - 1) * third, features.length - MOST_NODES));
  const briefs = features.slice(from, from + MOST_NODES).map(({ brief }) => brief);
  const ids = new Set(briefs.map(({ id }) => id));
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
