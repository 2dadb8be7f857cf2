import { ActionIcon } from "@mantine/core";
import type { CodeViewItem } from "@pierre/diffs";
import { CodeView } from "@pierre/diffs/react";
import type { CodeViewAnnotationArgs, CodeViewHandle, CodeViewReactOptions } from "@pierre/diffs/react";
import { ChevronDown, ChevronRight } from "lucide-react";
import { useEffect, useMemo, useRef } from "react";
import type { ReactNode } from "react";
import type { Finding } from "../protocol";
import { filesIn } from "./parse";

export interface Patch {
  id: string;
  /** A unified diff, of one file or more. */
  text: string;
  folded: boolean;
}

export type Layout = "unified" | "split";

export interface PatchesProps {
  patches: Patch[];
  layout: Layout;
  findings: Finding[];
  /** The patch to scroll to; a new object scrolls again. */
  target: { id: string } | null;
  onToggle(id: string): void;
}

const OPTIONS: CodeViewReactOptions<string, undefined> = {
  theme: { dark: "github-dark-default", light: "github-light-default" },
  themeType: "system",
  preferredHighlighter: "highlights",
  // Colouring a longer file takes memory out of all proportion.
  tokenizeMaxLength: 5000,
  pointerEventsOnScroll: true,
  stickyHeaders: true,
  overflow: "wrap",
  diffIndicators: "classic",
  hunkSeparators: "line-info-basic",
  layout: { paddingTop: 0, paddingBottom: 16, gap: 0 },
  unsafeCSS: `
    :host { --diffs-bg: var(--ground); background: var(--ground); }
    [data-change-icon] { display: none; }
    [data-additions-count] { order: -1; color: var(--green); }
    [data-deletions-count] { color: var(--red); }
    [data-diffs-header] { background: var(--panel); box-shadow: 0 -1px var(--line), inset 0 -1px var(--line); }`,
};

let version = 0;

function itemsOf(patches: Patch[], findings: Finding[]): CodeViewItem<string>[] {
  // The view redraws an item only when its version changes.
  version += 1;
  return patches.flatMap(({ id, text, folded }) =>
    filesIn(text).map((fileDiff, at): CodeViewItem<string> => ({
      type: "diff",
      id: `${at}:${id}`,
      fileDiff,
      version,
      collapsed: folded,
      annotations: findings
        .filter((finding) => finding.file === id)
        .map((finding) => ({ side: "additions", lineNumber: finding.line ?? 0, metadata: finding.text })),
    })),
  );
}

export default function Patches({ patches, layout, findings, target, onToggle }: PatchesProps): ReactNode {
  const view = useRef<CodeViewHandle<string, undefined>>(null);
  const items = useMemo(() => itemsOf(patches, findings), [patches, findings]);
  const options = useMemo(() => ({ ...OPTIONS, diffStyle: layout }), [layout]);
  useEffect(() => {
    if (target) view.current?.scrollTo({ type: "item", id: `0:${target.id}`, align: "start" });
  }, [target]);

  const foldButton = (item: CodeViewItem<string>): ReactNode => {
    const id = item.id.slice(item.id.indexOf(":") + 1);
    return (
      <ActionIcon
        size="sm"
        display="flex"
        aria-label={`${item.collapsed ? "Unfold" : "Fold"} ${id}`}
        onClick={() => onToggle(id)}
      >
        {item.collapsed ? <ChevronRight size={15} /> : <ChevronDown size={15} />}
      </ActionIcon>
    );
  };
  return (
    <CodeView
      ref={view}
      className="patches"
      items={items}
      options={options}
      disableWorkerPool
      renderHeaderPrefix={foldButton}
      renderHeaderFilenameSuffix={fateChip}
      renderAnnotation={findingNote}
    />
  );
}

function findingNote(...[{ metadata }]: CodeViewAnnotationArgs<string>): ReactNode {
  return (
    <div className="finding">
      <span className="amber small">Reviewer</span>
      <p className="prose">{metadata}</p>
    </div>
  );
}

function fateChip(item: CodeViewItem<string>): ReactNode {
  const fate = item.type === "diff" && item.fileDiff.type;
  if (fate === "new") return <span className="chip green">new</span>;
  return fate === "deleted" && <span className="chip red">deleted</span>;
}
