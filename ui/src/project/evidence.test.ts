import { expect, test } from "vitest";
import type { Coded, Evidence, EvidenceKind } from "../protocol";
import { claim, isRoutine, markOf } from "./evidence";

function held(kind: EvidenceKind, args: Coded["args"], rest: Partial<Evidence> = {}): Evidence {
  const summary = { code: "any", args, text: "Just before #3, a: b" };
  return { kind, held: true, summary, findings: [], session: null, ...rest } as Evidence;
}

test("evidence about another feature names it", () => {
  expect(claim(held("earlier", { feature: "2" }))).toBe("#2 still passes");
  expect(claim(held("red", { feature: "gap-1" }))).toBe("The new tests failed just before #gap-1 was built");
  expect(claim(held("red", {}))).toBe("The new tests failed before the code was written");
});

test("a check of the locked tests is routine unless it had to restore some", () => {
  expect([held("locks", {}), held("locks", { files: "a.py" })].map(isRoutine)).toEqual([true, false]);
});

test("strength and criteria get a tick only if they were measured and left no gap", () => {
  const findings = [{ file: "a.py", line: 2, text: "a gap" }];
  const strength = [{ session: 4 }, { session: 4, findings }, {}, { held: false, findings }];
  expect(strength.map((rest) => markOf(held("strength", {}, rest)))).toEqual(["passed", "warning", "none", "failed"]);
  expect(markOf(held("criteria", { covered: 2, n: 2 }))).toBe("passed");
  expect(markOf(held("criteria", { covered: 1, n: 2 }, { findings }))).toBe("warning");
  expect(markOf(held("criteria", {}))).toBe("none");
  expect(markOf(held("review", {}, { findings }))).toBe("warning");
});

test("a command that failed never gets a tick", () => {
  const command = { command: "pytest", exit: 1, millis: 5, counts: null };
  const marks = (["red", "tripwire", "verify"] as const).map((kind) => markOf(held(kind, {}, { command })));
  expect(marks).toEqual(["failed as it should", "failed as it should", "warning"]);
});

function noticed(n: number): Coded {
  return { code: "checks-strength-noticed", args: { caught: n, n }, text: "" };
}

test("strength gets no tick if no mutant could run, or if some file could not be mutated", () => {
  const unmeasured = { code: "checks-strength-unmeasured", args: { files: "a.sql" }, text: "" };
  const marks = [[noticed(3)], [noticed(0)], [noticed(3), unmeasured]].map((items) =>
    markOf(held("strength", { sentences: { items, separator: " " } }, { session: 4 })),
  );
  expect(marks).toEqual(["passed", "none", "none"]);
});

test("a note for which the tester wrote no test is no second opinion, and gets no tick", () => {
  const summary = { code: "pipeline-tester-no-complaint-test", args: {}, text: "" };
  const untested = held("ruling", {}, { summary });
  expect([claim(untested), markOf(untested)]).toEqual(["No test for your note", "none"]);
  const unpaid = held("ruling", {}, { summary: { ...summary, code: "pipeline-tester-no-money-for-more-tests" } });
  expect([claim(unpaid), markOf(unpaid)]).toEqual(["No tests were added for the gaps", "none"]);
  expect([claim(held("ruling", {})), markOf(held("ruling", {}))]).toEqual(["Second opinion", "passed"]);
});
