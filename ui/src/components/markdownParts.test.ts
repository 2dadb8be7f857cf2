import { expect, test } from "vitest";
import { partsOf } from "./markdownParts";

function repeated(line: (n: number) => string): string {
  return Array.from({ length: 100 }, (_, n) => line(n)).join("\n");
}

test("a heading begins a part, and a comment in a block of code does not", () => {
  const code = `\`\`\`\`sh\n\`\`\`\n${repeated((n) => `# step ${n}`)}\n\`\`\`\``;
  expect(partsOf(`# One\n${code}\n## Two`)).toEqual([
    { text: `# One\n${code}`, line: 1 },
    { text: "## Two", line: 105 },
  ]);
});

test("a long list is cut between its items, and nothing is lost", () => {
  const list = repeated((n) => `- Item ${n}\n  - Its detail\n\n  More of it`);
  const parts = partsOf(list).map(({ text }) => text);
  expect(parts).toHaveLength(10);
  expect(parts.every((part) => part.startsWith("- Item"))).toBe(true);
  expect(parts.join("\n")).toBe(list);
});

test("each part of a long table has its header", () => {
  const header = "| Feature | Cost |\n|---|---:|\n";
  const rows = repeated((n) => `| ${n} | $1 |`);
  const parts = partsOf(header + rows).map(({ text }) => text);
  expect(parts.map((part) => part.startsWith(header))).toEqual([true, true, true]);
  expect(parts.map((part) => part.slice(header.length)).join("\n")).toBe(rows);
});
