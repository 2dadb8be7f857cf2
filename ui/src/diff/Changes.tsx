import "./diff.css";

import { ActionIcon, SegmentedControl } from "@mantine/core";
import { ListTree, UnfoldVertical } from "lucide-react";
import { useCallback, useImperativeHandle, useMemo, useState } from "react";
import type { ReactNode, Ref } from "react";
import { plural, t } from "../language";
import { joinDots } from "../model/format";
import { useSharedState } from "../hooks/sharedState";
import { DiffStat } from "../components/Marks";
import { lazyComponent } from "../components/lazyComponent";
import type { FileDiff, Finding } from "../protocol";
import { FileTree } from "./FileTree";
import { foldReason, readingOrder } from "./fold";
import { fileStart } from "./reviewNotes";
import type { ReviewNotes, LineRef } from "./reviewNotes";
import type { Layout } from "./Patches";
import type { PlainDiffProps } from "./PlainDiff";
import type { Source } from "./Annotations";

const Patches = lazyComponent(async () => (await import("./Patches")).default);
const PlainDiff = lazyComponent(async () => (await import("./PlainDiff")).default);

const NO_FINDINGS: Finding[] = [];
const NOT_VIEWED = new Set<string>();

export interface ChangesHandle {
  show(path: string, line?: number | null): void;
}

interface ChangesProps {
  files: FileDiff[];
  findings?: Finding[];
  /** With it, context can be expanded and images are shown. */
  source?: Source;
  /** With them, lines can be commented on and files marked as viewed. */
  notes?: ReviewNotes;
  ref?: Ref<ChangesHandle>;
}

function toggle(label: string, on: boolean, set: (on: boolean) => void, icon: ReactNode, id: string): ReactNode {
  return (
    <ActionIcon aria-label={label} title={label} aria-pressed={on} onClick={() => set(!on)} data-testid={id}>
      {icon}
    </ActionIcon>
  );
}

/** A tree of files with their diffs, and reviewers' findings at their lines. */
export function Changes({ files, findings = NO_FINDINGS, source, notes, ref }: ChangesProps): ReactNode {
  const [layout, setLayout] = useSharedState<Layout>("diff layout", "unified");
  const [tree, setTree] = useSharedState("diff tree", true);
  const [whole, setWhole] = useState(false);
  const [chosen, setChosen] = useState<ReadonlyMap<string, boolean>>(new Map());
  const [cursor, setCursor] = useState<LineRef | null>(null);
  const viewed = notes?.viewed ?? NOT_VIEWED;
  const ordered = useMemo(() => readingOrder(files), [files]);
  const folded = useMemo(() => {
    const isFolded = (file: FileDiff): boolean =>
      chosen.get(file.path) ?? (viewed.has(file.path) || foldReason(file) !== null);
    return new Set(files.filter(isFolded).map(({ path }) => path));
  }, [files, chosen, viewed]);
  const fold = useCallback((path: string, now: boolean) => setChosen((all) => new Map(all).set(path, now)), []);
  const show = useCallback(
    (path: string, line: number | null = null) => {
      fold(path, false);
      setCursor({ ...fileStart(path), line: line ?? 0 });
    },
    [fold],
  );
  useImperativeHandle(ref, () => ({ show }), [show]);
  if (files.length === 0) return <p className="placeholder">{t("No changes.")}</p>;

  const total = (side: "added" | "removed"): number => files.reduce((sum, file) => sum + file.size[side], 0);
  return (
    <div className="changes" data-testid="diff">
      <div className="row tools">
        {toggle(t("File tree"), tree, setTree, <ListTree size={15} />, "toggle-tree")}
        <span className="muted small truncate">
          {joinDots(
            plural(files.length, "{{n}} file", "{{n}} files"),
            viewed.size > 0 && plural(viewed.size, "one viewed", "{{n}} viewed"),
          )}
        </span>
        <DiffStat size={{ added: total("added"), removed: total("removed") }} />
        <span className="grow" />
        {source && toggle(t("Whole files"), whole, setWhole, <UnfoldVertical size={15} />, "whole-files")}
        <SegmentedControl<Layout>
          size="xs"
          aria-label={t("Diff layout")}
          value={layout}
          onChange={setLayout}
          data={[
            { value: "unified", label: t("Unified") },
            { value: "split", label: t("Split") },
          ]}
        />
      </div>
      <div className="panes">
        {tree && <FileTree files={ordered} viewed={viewed} onShow={show} />}
        <Patches
          files={ordered}
          {...{ folded, layout, whole, findings, source, notes, cursor }}
          onCursor={setCursor}
          onFold={fold}
        />
      </div>
    </div>
  );
}

/** A change to look at and no more. */
export function ProposedEdit(props: PlainDiffProps): ReactNode {
  return (
    <div className="proposed-edit" data-testid="diff">
      <PlainDiff {...props} />
    </div>
  );
}
