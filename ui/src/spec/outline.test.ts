import { expect, test } from "vitest";
import { outline } from "./outline";

test("the outline holds real headings with their lines, and no comment from a code block", () => {
  expect(outline("Title\r\n=====\r\n\r\n```sh\r\n# install\r\n```\r\n\r\n## The `run` *command*\r\n")).toEqual([
    { text: "Title", depth: 1, line: 1 },
    { text: "The run command", depth: 2, line: 8 },
  ]);
});
