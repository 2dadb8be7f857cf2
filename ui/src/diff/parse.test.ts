import { expect, test, vi } from "vitest";
import { linesOf } from "./lines";

// The library looks at the browser as it loads.
vi.stubGlobal("navigator", { userAgent: "", platform: "" });
const { filesIn } = await import("./parse");

const named = (patch: string): string[] => filesIn(patch).map(({ type, name }) => `${type} ${name}`);

test("an agent's edit names its files as they are, with what happens to each", () => {
  const patch = [
    "--- a/x.js\n+++ b/x.js\n@@ -1 +1 @@\n-a\n+b\n",
    "--- /dev/null\n+++ b/a/n.js\n@@ -0,0 +1 @@\n+b\n",
    "--- a/d.js\n+++ /dev/null\n@@ -1 +0,0 @@\n-b\n",
  ];
  expect(named(patch.join(""))).toEqual(["change x.js", "new a/n.js", "deleted d.js"]);
});

test("a folder called b keeps its name in a diff from git", () => {
  expect(named("diff --git a/b/x b/b/x\n--- a/b/x\n+++ b/b/x\n@@ -1 +1 @@\n-a\n+b\n")).toEqual(["change b/x"]);
});

test("the keyboard walks removed lines by their old numbers and the rest by their new", () => {
  const [file] = filesIn("--- a/x\n+++ b/x\n@@ -7,3 +9,4 @@\n a\n-b\n+B\n+C\n d\n@@ -20 +23 @@\n-y\n+z\n");
  expect(file && linesOf(file).map(({ side, line, text }) => `${side[0]}${line}${text.trim()}`)).toEqual(
    "a9a d8b a10B a11C a12d d20y a23z".split(" "),
  );
});
