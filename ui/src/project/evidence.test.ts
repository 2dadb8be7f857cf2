import { expect, test } from "vitest";
import type { Coded, Evidence, EvidenceKind } from "../protocol";
import { claim, isRoutine } from "./evidence";

function held(kind: EvidenceKind, args: Coded["args"]): Evidence {
  return { kind, held: true, summary: { code: "any", args, text: "Just before #3, a: b" } } as Evidence;
}

test("evidence about another feature names it", () => {
  expect(claim(held("earlier", { feature: "2" }))).toBe("#2 still passes");
  expect(claim(held("red", { feature: "gap-1" }))).toBe("Failed just before #gap-1");
  expect(claim(held("red", {}))).toBe("Failed before the code");
});

test("a check of the locked tests is routine unless it had to restore some", () => {
  expect([held("locks", {}), held("locks", { files: "a.py" })].map(isRoutine)).toEqual([true, false]);
});
