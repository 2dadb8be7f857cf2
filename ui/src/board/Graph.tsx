import "@xyflow/react/dist/base.css";
import "./graph.css";

import { Controls, Handle, Panel, Position, ReactFlow, useReactFlow, useViewportStore } from "@xyflow/react";
import type { Edge, FitViewOptions, Node, NodeProps } from "@xyflow/react";
import { useEffect, useEffectEvent, useMemo } from "react";
import type { ReactNode } from "react";
import { FeatureName, Mark, Verdict } from "../components/Marks";
import { t } from "../i18n/catalogue";
import { STAGES } from "../project/labels";
import type { FeatureView } from "../protocol";
import { COLUMN_NAMES, columnOf } from "./columnOf";
import type { Column } from "./columnOf";
import type { LayoutProps } from "./Columns";
import { NODE, outline, positions } from "./layout";
import type { Outline } from "./layout";

type FeatureNode = Node<{ feature: FeatureView; column: Column; chosen: boolean }>;

function NodeStatus({ feature, column }: { feature: FeatureView; column: Column }): ReactNode {
  if (column === "to-review") return <Verdict feature={feature} />;
  const state = ({ next: "to come", working: "under way", "needs-you": "warning", accepted: "passed" } as const)[
    column
  ];
  return (
    <span className="verdict muted">
      <Mark state={state} />
      {column === "working" && feature.stage ? STAGES[feature.stage].doing : COLUMN_NAMES[column]}
    </span>
  );
}

function FeatureBox({ id, data: { feature, column, chosen } }: NodeProps<FeatureNode>): ReactNode {
  return (
    <div className="card" style={NODE} data-selected={chosen || undefined} data-testid={`node-${id}`}>
      <Handle type="target" position={Position.Left} isConnectable={false} />
      <button type="button" className="name truncate" aria-pressed={chosen} title={feature.brief.name}>
        <FeatureName brief={feature.brief} />
      </button>
      <p className="details-row">
        <NodeStatus feature={feature} column={column} />
      </p>
      <Handle type="source" position={Position.Right} isConnectable={false} />
    </div>
  );
}

const TYPES = { feature: FeatureBox };
const FIT = { maxZoom: 1, minZoom: 0.5 };
const READABLE = 25;
const HANDLES = [
  { type: "target" as const, position: Position.Left, x: 0, y: NODE.height / 2 },
  { type: "source" as const, position: Position.Right, x: NODE.width, y: NODE.height / 2 },
];
const LABELS = {
  "controls.ariaLabel": t("ui-board-zoom"),
  "controls.zoomIn.ariaLabel": t("ui-board-zoom-in"),
  "controls.zoomOut.ariaLabel": t("ui-board-zoom-out"),
  "controls.fitView.ariaLabel": t("ui-common-show-all"),
};

/** Laying out is slow, so it is done again only when the outline's JSON changes. */
function usePositions(shape: string): ReturnType<typeof positions> {
  return useMemo(() => positions(JSON.parse(shape) as Outline), [shape]);
}

function FitOnResize({ options }: { options: FitViewOptions }): null {
  const { fitView } = useReactFlow();
  const width = useViewportStore((flow) => flow.width);
  const height = useViewportStore((flow) => flow.height);
  const fit = useEffectEvent(() => void fitView(options));
  useEffect(() => {
    if (width > 0 && height > 0) fit();
  }, [width, height]);
  return null;
}

export default function Graph({ project, selected, onSelect }: LayoutProps): ReactNode {
  const drawn = outline(project.features, selected);
  const nodePositions = usePositions(JSON.stringify(drawn));
  const nodes = project.features.flatMap((feature): FeatureNode[] => {
    const { id } = feature.brief;
    const position = nodePositions.get(id);
    if (!position) return [];
    const data = { feature, column: columnOf(feature), chosen: id === selected };
    return [{ id, type: "feature", position, data, handles: HANDLES, measured: NODE, ...NODE }];
  });
  const edges = drawn.flatMap(([target, needs]) =>
    needs.map((source): Edge => {
      const className = source === selected || target === selected ? "highlighted" : undefined;
      return { id: `${source} ${target}`, source, target, className };
    }),
  );
  const partial = nodes.length < project.features.length;
  // A picture that is too big to read whole opens on the chosen feature.
  const focus = nodes.length > READABLE ? [{ id: selected ?? nodes[0]?.id ?? "" }] : undefined;
  const fit = { ...FIT, nodes: focus };
  return (
    <div className="graph" data-testid="graph">
      <ReactFlow
        key={partial ? selected : undefined}
        nodes={nodes}
        edges={edges}
        nodeTypes={TYPES}
        onNodeClick={(_, { id }) => onSelect(id)}
        fitView
        fitViewOptions={fit}
        minZoom={0.15}
        nodesDraggable={false}
        nodesFocusable={false}
        edgesFocusable={false}
        elementsSelectable={false}
        ariaLabelConfig={LABELS}
        proOptions={{ hideAttribution: true }}
      >
        <FitOnResize options={fit} />
        <Controls showInteractive={false} position="bottom-right" />
        {partial && (
          <Panel position="top-left" className="chip muted">
            {t("ui-board-partial-graph", { n: nodes.length })}
          </Panel>
        )}
      </ReactFlow>
    </div>
  );
}
