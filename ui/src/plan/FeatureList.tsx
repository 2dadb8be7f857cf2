import { DndContext, PointerSensor, closestCenter, useSensor, useSensors } from "@dnd-kit/core";
import { SortableContext, verticalListSortingStrategy } from "@dnd-kit/sortable";
import { Button, VisuallyHidden } from "@mantine/core";
import { Plus } from "lucide-react";
import { useMemo, useState } from "react";
import type { ReactNode } from "react";
import { LongList } from "../components/LongList";
import { t } from "../i18n/catalogue";
import { featureTag } from "../i18n/format";
import type { Brief, FeatureId, PlanEdit, PlanView, ProjectView } from "../protocol";
import { blankFeature, moved, nextId, without } from "./edit";
import { FeatureRow } from "./FeatureRow";

interface FeatureListProps {
  project: ProjectView;
  plan: PlanView;
  features: Brief[];
  /** Those that were edited. */
  criteria: PlanEdit["criteria"];
  onChange(features: Brief[]): void;
  onCriteria(id: FeatureId, criteria: string[]): void;
  onSplit(id: FeatureId): void;
}

// The list announces each move itself, in the user's language.
const silence = (): undefined => undefined;
const QUIET = {
  announcements: { onDragStart: silence, onDragOver: silence, onDragEnd: silence, onDragCancel: silence },
};

export function FeatureList(props: FeatureListProps): ReactNode {
  const { project, plan, features, criteria, onChange, onCriteria, onSplit } = props;
  const [open, setOpen] = useState<FeatureId | null>(null);
  const [announcement, setAnnouncement] = useState("");
  const sensors = useSensors(useSensor(PointerSensor));
  const ids = features.map(({ id }) => id);
  const saved = useMemo(() => new Map(project.features.map((it) => [it.brief.id, it])), [project.features]);
  const add = (): void => {
    // A removed feature's id is not given again, or the new one would inherit its record.
    const listed = project.features.filter(({ errand }) => !errand).map(({ brief }) => brief.id);
    const id = nextId([...listed, ...ids, ...Object.keys(criteria ?? {})]);
    onChange([...features, blankFeature(id)]);
    setOpen(id);
  };
  const move = (id: FeatureId, to: number): void => {
    if (!features[to]) return;
    onChange(moved(features, ids.indexOf(id), to));
    setAnnouncement(t("ui-plan-moved-to", { id: featureTag(id), n: to + 1 }));
  };
  return (
    <>
      <DndContext
        sensors={sensors}
        collisionDetection={closestCenter}
        accessibility={QUIET}
        onDragEnd={({ active, over }) => over && move(String(active.id), ids.indexOf(String(over.id)))}
      >
        <SortableContext items={ids} strategy={verticalListSortingStrategy}>
          <LongList
            as="ol"
            className="stack"
            style={{ gap: 8 }}
            aria-label={t("ui-plan-feature-list")}
            items={features}
            estimate={() => 150}
            renderRow={(brief, at) => (
              <FeatureRow
                key={brief.id}
                brief={brief}
                all={features}
                criteria={criteria?.[brief.id] ?? saved.get(brief.id)?.criteria ?? []}
                onCriteria={(next) => onCriteria(brief.id, next)}
                saved={saved.get(brief.id)}
                built={saved.get(brief.id)?.status === "completed"}
                oversized={plan.oversized.includes(brief.id)}
                affected={plan.affected.includes(brief.id)}
                open={open === brief.id}
                onToggle={() => setOpen(open === brief.id ? null : brief.id)}
                onChange={(next) => onChange(features.with(at, next))}
                onMove={(by) => move(brief.id, at + by)}
                onSplit={() => onSplit(brief.id)}
                onRemove={() => onChange(without(features, brief.id))}
              />
            )}
          />
        </SortableContext>
      </DndContext>
      <div>
        <Button leftSection={<Plus size={15} />} onClick={add} data-testid="add-feature">
          {t("ui-plan-add-a-feature")}
        </Button>
        <VisuallyHidden aria-live="polite">{announcement}</VisuallyHidden>
      </div>
    </>
  );
}
