import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { project, run } from "../../test/samples";
import type { RunView } from "../protocol";
import { UndoTerms } from "./UndoTerms";

function terms(last: RunView): string {
  return renderToStaticMarkup(<UndoTerms project={project(1, [], { run: last })} />);
}

test("undo is promised only between runs, and only until an accept", () => {
  expect(terms(run({ state: "idle", ended: 2 }))).toContain("You can undo this until you accept");
  expect(terms(run({ state: "running" }))).toContain("do not count on undoing");
  expect(terms(run({ state: "paused" }))).toContain("do not count on undoing");
});
