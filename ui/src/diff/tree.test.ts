import { expect, test } from "vitest";
import type { FileDiff } from "../protocol";
import { treeOf } from "./tree";
import type { Folder } from "./tree";

const drawn = ({ name, folders, files }: Folder): unknown[] => [
  name,
  ...folders.map(drawn),
  ...files.map(({ path }) => path),
];

test("files gather under their folders, and a chain of lone folders is one row", () => {
  const files = ["a/b/c/1", "top", "a/b/c/2", "a/b/3"].map((path) => ({ path }) as FileDiff);
  expect(drawn(treeOf(files))).toEqual(["", ["a/b", ["c", "a/b/c/1", "a/b/c/2"], "a/b/3"], "top"]);
});
