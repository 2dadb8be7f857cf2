import { expect, test } from "vitest";
import { firstLines, lastLine } from "./firstLines";

const HEAD = "--- a/fee.py\n+++ b/fee.py\n";
const FIRST = "@@ -1,2 +1,2 @@\n keep\n-old\n+new\n";
const PATCH = `${HEAD}${FIRST}@@ -10,3 +10,4 @@ def total\n stay\n-gone\n+@@ here\n+more\n end\n`;

test("a hunk that is cut short counts the lines that it has left", () => {
  expect(firstLines(PATCH, 9)).toBe(`${HEAD}${FIRST}@@ -10,2 +10,1 @@ def total\n stay\n-gone\n`);
  expect(firstLines(PATCH, 10)).toContain("@@ -10,2 +10,2 @@");
});

test("no hunk is left empty", () => {
  expect(firstLines(PATCH, 7)).toBe(HEAD + FIRST);
});

test("a short patch stays whole", () => {
  expect(firstLines(PATCH, 100)).toBe(PATCH);
});

test("the last line is that of the longer side, in the last hunk", () => {
  expect(lastLine(PATCH)).toBe(13);
  expect(lastLine(`${HEAD}@@ -120 +119,0 @@\n-gone\n`)).toBe(120);
  expect(lastLine("Binary files a/dot.png and b/dot.png differ\n")).toBe(0);
});
