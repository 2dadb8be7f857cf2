import { parseDiffFromFile } from "@pierre/diffs";

interface Edit {
  from: number;
  to: number;
  text: string;
}

function edits(base: string, changed: string): Edit[] {
  const { hunks, additionLines } = parseDiffFromFile({ name: "a", contents: base }, { name: "a", contents: changed });
  return hunks
    .flatMap(({ hunkContent }) => hunkContent.filter((part) => part.type === "change"))
    .map(({ deletionLineIndex: from, deletions, additionLineIndex: at, additions }) => ({
      from,
      to: from + deletions,
      text: additionLines.slice(at, at + additions).join(""),
    }));
}

/** Both sides' changes to `base`. Null if they touch the same lines, or lines that meet. */
export function merged(base: string, mine: string, theirs: string): string | null {
  const own = edits(base, mine);
  const other = edits(base, theirs);
  const fresh = other.filter((a) => !own.some((b) => a.from === b.from && a.to === b.to && a.text === b.text));
  if (fresh.some((a) => own.some((b) => a.from <= b.to && b.from <= a.to))) return null;
  const lines = base.split(/(?<=\n)/);
  const lastFirst = [...own, ...fresh].toSorted((a, b) => a.from - b.from || a.to - b.to).toReversed();
  for (const { from, to, text } of lastFirst) lines.splice(from, to - from, text);
  return lines.join("");
}
