import { useComputedColorScheme } from "@mantine/core";
import { parseDiffFromFile } from "@pierre/diffs";
import type { CodeViewItem } from "@pierre/diffs";
import { CodeView } from "@pierre/diffs/react";
import { useMemo } from "react";
import type { ReactNode } from "react";
import { t } from "../i18n/catalogue";
import { DIFF_OPTIONS } from "./options";
import { filesIn } from "./parse";

/** A unified diff, or the two texts of a document. */
export type PlainDiffProps = { diff: string } | { before: string; after: string };

let version = 0;

function itemsOf(first: string, second: string | null): CodeViewItem<undefined>[] {
  const files =
    second === null
      ? filesIn(first)
      : [parseDiffFromFile({ name: "text", contents: first }, { name: "text", contents: second })];
  // The view redraws an item only when its version changes.
  version += 1;
  return files.map((fileDiff, at) => ({ type: "diff", id: String(at), fileDiff, version }));
}

function changeChip(item: CodeViewItem<undefined>): ReactNode {
  const change = item.type === "diff" && item.fileDiff.type;
  if (change === "new") return <span className="chip green">{t("ui-diff-added")}</span>;
  return change === "deleted" && <span className="chip red">{t("ui-diff-deleted")}</span>;
}

export function makeFocusable(region: HTMLElement | null): void {
  region?.setAttribute("tabindex", "0");
  region?.setAttribute("role", "group");
  region?.setAttribute("aria-label", t("ui-diff-changed-lines"));
}

export default function PlainDiff(props: PlainDiffProps): ReactNode {
  const [first, second] = "diff" in props ? [props.diff, null] : [props.before, props.after];
  const items = useMemo(() => itemsOf(first, second), [first, second]);
  const disableFileHeader = second !== null;
  const themeType = useComputedColorScheme();
  const options = useMemo(
    () => ({ ...DIFF_OPTIONS, diffStyle: "unified" as const, themeType, disableFileHeader }),
    [themeType, disableFileHeader],
  );
  return (
    <CodeView
      className="patches"
      containerRef={makeFocusable}
      items={items}
      options={options}
      disableWorkerPool
      renderHeaderFilenameSuffix={changeChip}
    />
  );
}
