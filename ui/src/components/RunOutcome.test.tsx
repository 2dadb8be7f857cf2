import { expect, test } from "vitest";
import { project, run } from "../../test/samples";
import { words } from "../../test/words";
import { noteKeySaved } from "../agent/savedKeys";
import { NavigateContext } from "../app/route";
import { setShared } from "../hooks/sharedState";
import { RunOutcome } from "./RunOutcome";

test("a run that a refused key has stopped no longer asks for one once a new one is saved", () => {
  const trouble = { code: "key", message: "refused", place: null, hint: "enter a valid key" } as const;
  const stopped = project(1, [], { run: run({ number: 2, state: "idle", trouble }) });
  const shown = (): string =>
    words(
      <NavigateContext value={() => {}}>
        <RunOutcome project={stopped} />
      </NavigateContext>,
    );
  setShared("refused key 1 in run 2", 0);
  expect(shown()).toContain("Enter a valid key");
  noteKeySaved();
  expect(shown()).toContain("The new key is saved");
});
