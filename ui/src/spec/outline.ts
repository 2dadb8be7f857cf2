import { fromMarkdown } from "mdast-util-from-markdown";
import { toString } from "mdast-util-to-string";

export interface Heading {
  text: string;
  depth: number;
  line: number;
}

export function outline(markdown: string): Heading[] {
  return fromMarkdown(markdown).children.flatMap((node) =>
    node.type === "heading" && node.depth <= 3
      ? { text: toString(node), depth: node.depth, line: node.position?.start.line ?? 1 }
      : [],
  );
}
