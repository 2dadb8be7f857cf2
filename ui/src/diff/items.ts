import type { CodeViewDiffItem, DiffLineAnnotation, FileDiffMetadata } from "@pierre/diffs";
import type { FileDiff, Finding } from "../protocol";
import { shows } from "./lines";
import type { Spot } from "./notes";
import { filesIn } from "./parse";

export type Remark = { type: "finding"; finding: Finding } | { type: "comment"; spot: Spot } | { type: "sides" };

const parsed = new WeakMap<FileDiff, FileDiffMetadata>();

function lineless({ path }: FileDiff): FileDiffMetadata {
  const counts = { splitLineCount: 0, unifiedLineCount: 0, deletionCharacterCount: 0, additionCharacterCount: 0 };
  return { name: path, type: "change", hunks: [], isPartial: false, deletionLines: [], additionLines: [], ...counts };
}

/** Parsed once, on first being unfolded. The view keeps the context that it has loaded in this very object. */
export function contentOf(file: FileDiff): FileDiffMetadata {
  let content = parsed.get(file);
  if (!content) {
    // A file that becomes a link, or the reverse, comes as a removal and an addition.
    const last = file.patch === null || file.binary ? undefined : filesIn(file.patch).at(-1);
    content = last?.hunks.length ? { ...last, name: file.path } : lineless(file);
    parsed.set(file, content);
  }
  return content;
}

function annotationsOf(file: FileDiff, findings: Finding[], spots: Spot[]): DiffLineAnnotation<Remark>[] {
  const content = contentOf(file);
  // A remark on a line that the diff leaves out stands at the head of the file.
  const at = (side: Spot["side"], line: number, metadata: Remark) =>
    (shows(content, side, line) || (!content.isPartial && content.hunks.length > 0)
      ? { side, lineNumber: line, metadata }
      : {
          side: file.change === "deleted" ? "deletions" : "additions",
          lineNumber: 0,
          metadata,
        }) as DiffLineAnnotation<Remark>;
  return [
    ...(content.hunks.length === 0 ? [at("additions", 0, { type: "sides" })] : []),
    ...findings
      .filter((finding) => finding.file === file.path)
      .map((finding) => at("additions", finding.line ?? 0, { type: "finding", finding })),
    ...spots
      .filter((spot) => spot.file === file.path)
      .map((spot) => at(spot.side, spot.line, { type: "comment", spot })),
  ];
}

let version = 0;

export function itemsOf(
  files: FileDiff[],
  folded: ReadonlySet<string>,
  findings: Finding[],
  spots: Spot[],
): CodeViewDiffItem<Remark>[] {
  // The view redraws an item only when its version changes.
  version += 1;
  return files.map((file) => {
    const collapsed = folded.has(file.path);
    return {
      type: "diff",
      id: file.path,
      version,
      collapsed,
      fileDiff: collapsed ? lineless(file) : contentOf(file),
      annotations: collapsed ? [] : annotationsOf(file, findings, spots),
    };
  });
}
