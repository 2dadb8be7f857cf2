import type { FileDiffMetadata } from "@pierre/diffs";
import type { LineRef } from "./reviewNotes";

export interface Line extends Omit<LineRef, "file"> {
  text: string;
}

/** The lines that a file's diff shows, from top to bottom. An unchanged one counts on the new side. */
export function linesOf({ hunks, additionLines, deletionLines }: FileDiffMetadata): Line[] {
  const lines: Line[] = [];
  for (const hunk of hunks) {
    let before = 0;
    let after = 0;
    for (const part of hunk.hunkContent) {
      const [removed, present] = part.type === "change" ? [part.deletions, part.additions] : [0, part.lines];
      for (let n = 0; n < removed; n += 1, before += 1) {
        const text = deletionLines[hunk.deletionLineIndex + before] ?? "";
        lines.push({ side: "deletions", line: hunk.deletionStart + before, text });
      }
      for (let n = 0; n < present; n += 1, after += 1) {
        const text = additionLines[hunk.additionLineIndex + after] ?? "";
        lines.push({ side: "additions", line: hunk.additionStart + after, text });
      }
      if (part.type === "context") before += present;
    }
  }
  return lines;
}

export function shows({ hunks }: FileDiffMetadata, side: LineRef["side"], line: number): boolean {
  return hunks.some((hunk) => {
    const [start, count] =
      side === "additions" ? [hunk.additionStart, hunk.additionCount] : [hunk.deletionStart, hunk.deletionCount];
    return line >= start && line < start + count;
  });
}
