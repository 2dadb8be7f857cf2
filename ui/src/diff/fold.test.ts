import { expect, test } from "vitest";
import type { FileDiff } from "../protocol";
import { foldReason, readingOrder } from "./fold";

function file(path: string, rest: Partial<FileDiff> = {}): FileDiff {
  return {
    path,
    renamed_from: null,
    change: "modified",
    size: { added: 1, removed: 0 },
    patch: "+a",
    binary: false,
    ...rest,
  };
}

test.each(["Cargo.lock", "web/package-lock.json", "pnpm-lock.yaml", "go.sum"])("%s starts folded", (path) => {
  expect(foldReason(file(path))).toBe("lock file");
});

test.each(["src/lock.rs", "src/clock.json", "file-lock.ts"])("%s is there to be read", (path) => {
  expect(foldReason(file(path))).toBeNull();
});

test("huge, minified and binary files come after those to read", () => {
  const files = [
    file("huge", { size: { added: 9000, removed: 0 } }),
    file("minified", { patch: "x".repeat(300_000) }),
    file("logo", { binary: true }),
    file("code"),
  ];
  expect(readingOrder(files).map(({ path }) => path)).toEqual(["code", "huge", "minified", "logo"]);
});
