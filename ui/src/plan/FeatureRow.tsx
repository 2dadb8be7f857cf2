import { ActionIcon, MultiSelect, NativeSelect, TagsInput, TextInput, Textarea } from "@mantine/core";
import { ArrowDown, ArrowUp, ChevronDown, ChevronRight, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { startsRed } from "../model/project";
import { dotted, tag, tags } from "../model/words";
import type { Brief, Kind } from "../protocol";

const KINDS: Kind[] = ["feature", "fix", "chore", "docs", "refactor"];

interface FieldsProps {
  brief: Brief;
  all: Brief[];
  onChange(brief: Brief): void;
}

function Fields({ brief, all, onChange }: FieldsProps): ReactNode {
  const set = (part: Partial<Brief>): void => onChange({ ...brief, ...part });
  const others = new Map(brief.dependencies.map((id) => [id, tag(id)]));
  for (const { id, name } of all) if (id !== brief.id) others.set(id, `${tag(id)} ${name}`);
  return (
    <div className="stack fields">
      <div className="pair">
        <TextInput
          label="Name"
          value={brief.name}
          onChange={(event) => set({ name: event.currentTarget.value })}
          data-testid="feature-name"
        />
        <NativeSelect
          label="Kind"
          value={brief.kind}
          data={KINDS.map((kind) => ({
            value: kind,
            label: `${kind} (${startsRed(kind) ? "tests first" : "skips tests-first"})`,
          }))}
          onChange={(event) => set({ kind: event.currentTarget.value as Kind })}
          data-testid="feature-kind"
        />
      </div>
      <Textarea
        label="Description"
        autosize
        minRows={2}
        value={brief.description}
        onChange={(event) => set({ description: event.currentTarget.value })}
        data-testid="feature-description"
      />
      <Textarea
        label="Check: the command that must pass"
        className="mono"
        autosize
        spellCheck={false}
        value={brief.verification}
        onChange={(event) => set({ verification: event.currentTarget.value })}
        data-testid="feature-check"
      />
      <div className="pair">
        <MultiSelect
          label="Depends on"
          searchable
          data={[...others].map(([value, label]) => ({ value, label }))}
          value={brief.dependencies}
          onChange={(dependencies) => set({ dependencies })}
          data-testid="feature-dependencies"
        />
        <TagsInput
          label="Covers requirements"
          value={brief.requirements}
          onChange={(requirements) => set({ requirements })}
        />
      </div>
    </div>
  );
}

interface FeatureRowProps extends FieldsProps {
  /** It has landed, so its words can no longer change what is built. */
  built: boolean;
  open: boolean;
  onToggle(): void;
  onMove(by: -1 | 1): void;
  onRemove(): void;
}

export function FeatureRow({
  brief,
  all,
  built,
  open,
  onChange,
  onToggle,
  onMove,
  onRemove,
}: FeatureRowProps): ReactNode {
  const name = tag(brief.id);
  const Chevron = open ? ChevronDown : ChevronRight;
  return (
    <li className="panel feature-row" data-testid={`plan-feature-${brief.id}`}>
      <div className="row">
        <button
          type="button"
          className="row grow"
          aria-expanded={open}
          disabled={built}
          onClick={onToggle}
          data-testid="edit-feature"
        >
          <Chevron size={15} className="muted" opacity={built ? 0 : 1} aria-hidden />
          <strong className="clip">
            <span className="id">{name}</span> {brief.name || "Unnamed"}
          </strong>
          {built && <span className="chip green">Built</span>}
          {!startsRed(brief.kind) && <span className="chip muted">{brief.kind} · skips tests-first</span>}
        </button>
        <ActionIcon.Group>
          <ActionIcon aria-label={`Move ${name} up`} disabled={all[0] === brief} onClick={() => onMove(-1)}>
            <ArrowUp size={14} />
          </ActionIcon>
          <ActionIcon aria-label={`Move ${name} down`} disabled={all.at(-1) === brief} onClick={() => onMove(1)}>
            <ArrowDown size={14} />
          </ActionIcon>
          <ActionIcon aria-label={`Remove ${name}`} disabled={built} onClick={onRemove} data-testid="remove-feature">
            <Trash2 size={14} />
          </ActionIcon>
        </ActionIcon.Group>
      </div>
      {open && !built ? (
        <Fields brief={brief} all={all} onChange={onChange} />
      ) : (
        <div className="stack tight gist">
          {brief.description && <p className="muted prose">{brief.description}</p>}
          <div className="row wrap">
            {brief.verification ? (
              <code className="command">{brief.verification}</code>
            ) : (
              !built && <span className="chip red">No check</span>
            )}
            <span className="muted small">
              {dotted(
                brief.dependencies.length > 0 && `after ${tags(brief.dependencies)}`,
                brief.requirements.join(", "),
              )}
            </span>
          </div>
        </div>
      )}
    </li>
  );
}
