import { expect, test, vi } from "vitest";

// The library looks at the browser as it loads.
vi.stubGlobal("navigator", { userAgent: "", platform: "" });
const { merged } = await import("./merge");

const text = (letters: string): string => letters.replace(/./g, "$&\n");
const BASE = text("abcdefghijklmnopqrst");

test.each([
  ["AbcdefghijklmnopqrsTU", "abcdefghi123jklnopqrst", "Abcdefghi123jklnopqrsTU"],
  ["cdefghijklmnopqrst", "abcdefghijklmnopq", "cdefghijklmnopq"],
  ["aBcdefghijklmnopqrst", "aBcdefghijklmnopqrsT", "aBcdefghijklmnopqrsT"],
])("%s and %s keep every edit of both", (mine, theirs, both) => {
  expect(merged(BASE, text(mine), text(theirs))).toBe(text(both));
  expect(merged(BASE, text(theirs), text(mine))).toBe(text(both));
});

test("edits of the same line are left to the user", () => {
  expect(merged(BASE, BASE.replace("c", "1"), BASE.replace("c", "2"))).toBeNull();
});
