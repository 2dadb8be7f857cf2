import { useSortable } from "@dnd-kit/sortable";
import { Checkbox, MultiSelect, NativeSelect, TagsInput, TextInput, Textarea } from "@mantine/core";
import { ArrowDown, ArrowUp, ChevronDown, ChevronRight, GripVertical, Split, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { ActionButton, ExplainedIcon } from "../components/ExplainedButton";
import { MOST_DRAWN_WHOLE } from "../components/LongList";
import { t } from "../i18n/catalogue";
import { featureTag, featureTags, featureTitle, joinDots, requirementsText } from "../i18n/format";
import { startsRed } from "../project/selectors";
import type { Brief, FeatureView, Kind } from "../protocol";
import { CriteriaFields } from "./CriteriaFields";

const KINDS: Record<Kind, string> = {
  feature: t("ui-plan-feature"),
  fix: t("ui-plan-fix"),
  chore: t("ui-plan-chore"),
  docs: t("ui-plan-docs"),
  refactor: t("ui-plan-refactor"),
};

function kindText(kind: Kind): string {
  return joinDots(KINDS[kind], startsRed(kind) ? t("ui-plan-tests-first") : t("ui-plan-skips-tests-first"));
}

interface FieldsProps {
  brief: Brief;
  all: Brief[];
  criteria: string[];
  onChange(brief: Brief): void;
  onCriteria(criteria: string[]): void;
}

function Fields({ brief, all, criteria, onChange, onCriteria }: FieldsProps): ReactNode {
  const set = (part: Partial<Brief>): void => onChange({ ...brief, ...part });
  const others = new Map(brief.dependencies.map((id) => [id, featureTag(id)]));
  for (const { id, name } of all) if (id !== brief.id) others.set(id, featureTitle({ id, name }));
  return (
    <div className="stack fields">
      <div className="two-fields">
        <TextInput
          label={t("ui-common-name")}
          autoFocus={brief.name === ""}
          value={brief.name}
          onChange={(event) => set({ name: event.currentTarget.value })}
          data-testid="feature-name"
        />
        <NativeSelect
          label={t("ui-plan-kind")}
          value={brief.kind}
          data={(Object.keys(KINDS) as Kind[]).map((value) => ({ value, label: kindText(value) }))}
          onChange={(event) => set({ kind: event.currentTarget.value as Kind })}
          data-testid="feature-kind"
        />
      </div>
      <Textarea
        label={t("ui-plan-description")}
        autosize
        minRows={2}
        value={brief.description}
        onChange={(event) => set({ description: event.currentTarget.value })}
        data-testid="feature-description"
      />
      <CriteriaFields criteria={criteria} onChange={onCriteria} />
      <Textarea
        label={t("ui-plan-check-label")}
        className="mono"
        autosize
        spellCheck={false}
        value={brief.verification}
        onChange={(event) => set({ verification: event.currentTarget.value })}
        data-testid="feature-check"
      />
      <div className="two-fields">
        <MultiSelect
          label={t("ui-plan-depends-on")}
          searchable
          limit={MOST_DRAWN_WHOLE}
          data={[...others].map(([value, label]) => ({ value, label }))}
          value={brief.dependencies}
          onChange={(dependencies) => set({ dependencies })}
          data-testid="feature-dependencies"
        />
        <TagsInput
          label={t("ui-plan-covers-requirements")}
          value={brief.requirements}
          onChange={(requirements) => set({ requirements })}
        />
      </div>
      <Checkbox
        label={t("ui-common-milestone")}
        description={t("ui-common-milestone-help")}
        checked={brief.milestone ?? false}
        onChange={(event) => set({ milestone: event.currentTarget.checked })}
        data-testid="feature-milestone"
      />
    </div>
  );
}

/** What else a feature's agents are told, and so is approved with it. */
function Terms({ criteria, saved }: { criteria: string[]; saved: FeatureView | undefined }): ReactNode {
  const may_simulate = saved?.may_simulate;
  if (criteria.length === 0 && !may_simulate) return null;
  return (
    <div className="stack tight brief-text" data-testid="feature-terms">
      {may_simulate && <p className="amber small prose">{t("ui-plan-it-may-simulate", { text: may_simulate })}</p>}
      {criteria.length > 0 && (
        <details open={saved?.status !== "completed"}>
          <summary className="link small">{t("ui-plan-criteria-count", { n: criteria.length })}</summary>
          <p className="muted small prose">{criteria.map((criterion) => `• ${criterion}`).join("\n")}</p>
        </details>
      )}
    </div>
  );
}

interface FeatureRowProps extends FieldsProps {
  /** The feature as it was last saved, if it was. */
  saved: FeatureView | undefined;
  /** It has landed, so its words can no longer change what is built. */
  built: boolean;
  oversized: boolean;
  /** An edit since the last approval affects it. */
  affected: boolean;
  open: boolean;
  onToggle(): void;
  onMove(by: -1 | 1): void;
  onSplit(): void;
  onRemove(): void;
}

export function FeatureRow({
  brief,
  all,
  criteria,
  saved,
  built,
  oversized,
  affected,
  open,
  onChange,
  onCriteria,
  onToggle,
  onMove,
  onSplit,
  onRemove,
}: FeatureRowProps): ReactNode {
  const name = featureTag(brief.id);
  const Chevron = open ? ChevronDown : ChevronRight;
  const { setNodeRef, listeners, transform, transition, isDragging } = useSortable({ id: brief.id });
  return (
    <li
      ref={setNodeRef}
      className="panel feature-row"
      style={{ transform: transform ? `translateY(${transform.y}px)` : undefined, transition }}
      data-dragged={isDragging}
      data-testid={`plan-feature-${brief.id}`}
    >
      <div className="row">
        <span className="grip" {...listeners} aria-hidden data-testid="grip">
          <GripVertical size={14} />
        </span>
        <button
          type="button"
          className="row grow"
          aria-expanded={open}
          disabled={built}
          title={built ? t("ui-plan-is-built") : undefined}
          onClick={onToggle}
          data-testid="edit-feature"
        >
          <Chevron size={15} className="muted" opacity={built ? 0 : 1} aria-hidden />
          <strong className="truncate">
            <span className="id">{name}</span> {brief.name || t("ui-plan-unnamed")}
          </strong>
          {built && <span className="chip green">{t("ui-plan-built")}</span>}
          {!startsRed(brief.kind) && <span className="chip muted">{kindText(brief.kind)}</span>}
          {brief.milestone && (
            <span className="chip blue" title={t("ui-common-milestone-help")}>
              {t("ui-common-milestone")}
            </span>
          )}
          {affected && <span className="chip amber">{t("ui-plan-affected")}</span>}
        </button>
        <div className="icon-group">
          <ExplainedIcon
            aria-label={t("ui-plan-move-up", { name })}
            data-testid="move-up"
            disabledReason={all[0] === brief && t("ui-plan-is-first")}
            onClick={() => onMove(-1)}
          >
            <ArrowUp size={14} />
          </ExplainedIcon>
          <ExplainedIcon
            aria-label={t("ui-plan-move-down", { name })}
            data-testid="move-down"
            disabledReason={all.at(-1) === brief && t("ui-plan-is-last")}
            onClick={() => onMove(1)}
          >
            <ArrowDown size={14} />
          </ExplainedIcon>
          <ExplainedIcon
            aria-label={t("ui-plan-split-feature", { name })}
            title={t("ui-plan-ask-to-split")}
            disabledReason={built && t("ui-plan-is-built")}
            onClick={onSplit}
          >
            <Split size={14} />
          </ExplainedIcon>
          <ExplainedIcon
            aria-label={t("ui-plan-remove-feature", { name })}
            disabledReason={built && t("ui-plan-is-built")}
            onClick={onRemove}
            data-testid="remove-feature"
          >
            <Trash2 size={14} />
          </ExplainedIcon>
        </div>
      </div>
      {open && !built ? (
        <Fields {...{ brief, all, criteria, onChange, onCriteria }} />
      ) : (
        <div className="stack tight brief-text">
          {brief.description && <p className="muted prose">{brief.description}</p>}
          <div className="row wrap">
            {brief.verification ? (
              <code className="command">{brief.verification}</code>
            ) : (
              !built && <span className="chip red">{t("ui-plan-no-check")}</span>
            )}
            <span className="muted small">
              {joinDots(
                brief.dependencies.length > 0 &&
                  t("ui-plan-after-dependencies", { ids: featureTags(brief.dependencies) }),
                requirementsText(brief.requirements),
              )}
            </span>
          </div>
          {oversized && !built && (
            <div className="row">
              <span className="amber small">{t("ui-plan-oversized")}</span>
              <ActionButton size="xs" onClick={onSplit} data-testid="split-feature">
                {t("ui-plan-ask-to-split")}
              </ActionButton>
            </div>
          )}
        </div>
      )}
      <Terms criteria={open && !built ? [] : criteria} saved={saved} />
    </li>
  );
}
