import { expect, test } from "vitest";
import { withCitationsInWords } from "./citations";

test("a reference to the PRD's lines is spelled out, and other brackets stay", () => {
  expect(withCitationsInWords("It adds. (PRD 4-6, 9) It rounds. (PRD 12) (PRD only)")).toBe(
    "It adds. (from your PRD, lines 4-6, 9) It rounds. (from your PRD, line 12) (PRD only)",
  );
});
