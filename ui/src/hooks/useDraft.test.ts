import { expect, test } from "vitest";
import { afterEdit, afterSave } from "./useDraft";

test("edits keep the version that they began from when the document changes under them", () => {
  const edits = afterEdit(null, { value: "a", hash: "1" }, "ab");
  expect(afterEdit(edits, { value: "theirs", hash: "2" }, "abc")).toEqual({ value: "abc", hash: "1" });
});

test("edits that come back to the saved text are none", () => {
  expect(afterEdit({ value: "ab", hash: "1" }, { value: "a", hash: "1" }, "a")).toBeNull();
});

test("saving clears the edits, except what was typed while it was on its way", () => {
  expect(afterSave({ value: "ab", hash: "1" }, "ab", "2")).toBeNull();
  expect(afterSave({ value: "abc", hash: "1" }, "ab", "2")).toEqual({ value: "abc", hash: "2" });
});
