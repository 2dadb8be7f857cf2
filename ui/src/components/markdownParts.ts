/** Cuts Markdown into parts that can be parsed one by one. Parsing 200 pages at once takes seconds. */

const PART_LINES = 40;

export interface Line {
  text: string;
  /** It is in a fenced block of code, or is one of its fences. */
  isCode: boolean;
}

export interface Part {
  text: string;
  /** The number of its first line, from 1. */
  line: number;
}

export function linesOf(markdown: string): Line[] {
  let open: string | undefined;
  return markdown.split(/\r\n?|\n/).map((text) => {
    const [, fence, rest] = /^\s*(?:[-*+] +|\d+[.)] +)?(`{3,}(?!.*`)|~{3,})(.*)/.exec(text) ?? [];
    const isCode = open !== undefined || fence !== undefined;
    if (open === undefined) open = fence;
    else if (fence?.startsWith(open) && rest?.trim() === "") open = undefined;
    return { text, isCode };
  });
}

/** Each heading begins a part. A long part ends before a paragraph, an item of a list, or a row of a table. */
export function partsOf(markdown: string): Part[] {
  const parts = [{ lines: [] as string[], line: 1 }];
  let [before, header] = [{ text: "", isCode: false }, [] as string[]];
  linesOf(markdown).forEach((line, at) => {
    const { text, isCode } = line;
    const part = parts.at(-1);
    const isRow = text.startsWith("|");
    const beginsBlock = isRow
      ? header.length > 0
      : /^(?:[-*+]|\d+[.)]) /.test(text) || (!before.text && /^\S/.test(text));
    const ends = /^#{1,6} /.test(text) || (beginsBlock && (part?.lines.length ?? 0) >= PART_LINES);
    if (ends && !isCode && at > 0) parts.push({ lines: isRow ? [...header, text] : [text], line: at + 1 });
    else part?.lines.push(text);
    if (!isRow) header = [];
    else if (header.length === 0 && /^\|[-:| ]+$/.test(text)) header = [before.text, text];
    before = line;
  });
  return parts.map(({ lines, line }) => ({ text: lines.join("\n"), line }));
}
