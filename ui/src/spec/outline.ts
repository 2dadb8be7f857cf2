import { fromMarkdown } from "mdast-util-from-markdown";
import { toString } from "mdast-util-to-string";
import { linesOf } from "../components/markdownParts";

export interface Heading {
  text: string;
  depth: number;
  line: number;
}

function withoutMarkup(title: string): string {
  return /[*_`[\\<&#]/.test(title) ? toString(fromMarkdown(`# ${title}`)) : title.trim();
}

/** It runs at each keystroke, so only the headings are parsed. */
export function outline(markdown: string): Heading[] {
  return linesOf(markdown).flatMap(({ text, isCode }, at, lines) => {
    if (isCode || text === "") return [];
    const [, marks, title = ""] = /^(#{1,3})\s(.*)/.exec(text) ?? [];
    if (marks) return { text: withoutMarkup(title), depth: marks.length, line: at + 1 };
    const [, underline] = /^([=-])\1*\s*$/.exec(lines[at + 1]?.text ?? "") ?? [];
    if (!underline || lines[at - 1]?.text || /^(?:[\s>#|]|[-*+] |\d+[.)] |[-=]+$)/.test(text)) return [];
    return { text: withoutMarkup(text), depth: underline === "=" ? 1 : 2, line: at + 1 };
  });
}
