import { expect, test } from "vitest";
import { plan } from "../../test/samples";
import { words } from "../../test/words";
import { noteKeySaved } from "../agent/savedKeys";
import { setShared } from "../hooks/sharedState";
import { FolderContext } from "../project/folder";
import { PlannerFailure } from "./Planner";

test("a refused key is no longer asked for once a new one is saved", () => {
  const trouble = { code: "key", message: "refused", place: null, hint: "enter a valid key" } as const;
  const shown = (): string => words(<PlannerFailure project={1} plan={plan({ trouble })} missing />);
  // Rendering to text runs no effect, which would note how many keys had been saved.
  setShared("refused key 1", 0);
  expect(shown()).toContain("Enter a valid key");
  noteKeySaved();
  expect(shown()).toContain("The new key is saved");
  expect(shown()).not.toContain("Enter a valid key");
});

test.each(["/drafts/001/feature_list.json:3", "C:\\drafts\\001\\feature_list.json"])(
  "an unreadable draft at %s is offered for correction, and the planner is not asked again",
  (place) => {
    const hint = { code: "planning-fix-draft-file", args: {}, text: "" };
    const trouble = { code: "bad_input", message: "it is cut short", place, hint } as const;
    const shown = words(
      <FolderContext value="/shop">
        <PlannerFailure project={3} plan={plan({ trouble })} missing={false} />
      </FolderContext>,
    );
    expect(shown).toContain("|Correct feature_list.json|");
    expect(shown).not.toContain("Try again");
  },
);

test("a planner that gave its document is not said to have stopped", () => {
  expect(words(<PlannerFailure project={2} plan={plan({})} missing />)).toContain("The planner stopped");
  expect(words(<PlannerFailure project={2} plan={plan({})} missing={false} />)).not.toContain("The planner stopped");
});
