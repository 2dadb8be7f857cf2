import { expect, test } from "vitest";
import { feature, landed, project } from "../../test/samples";
import { columns, drawerFeature } from "./columnOf";

test("whatever waits on the user is under Needs you, and each card is in one column", () => {
  const features = [
    feature("next"),
    feature("asking", { status: "in_progress" }),
    feature("parked", { status: "in_progress", needs_user: "answer" }),
    feature("blocked", { status: "blocked", needs_user: "retry" }),
    landed("holding", { needs_user: "release" }),
    landed("landed"),
    landed("accepted", { accepted: true }),
  ];
  const board = columns(project(1, features));
  expect(Object.entries(board).map(([name, cards]) => [name, ...cards.map(({ brief }) => brief.id)])).toEqual([
    ["next", "next"],
    ["working", "asking"],
    ["needs-you", "parked", "blocked", "holding"],
    ["to-review", "landed"],
    ["accepted", "accepted"],
  ]);
});

test("the drawer follows the work until the user chooses, and rests on the last feature started", () => {
  const done = [landed("1", { started: 9 }), landed("2", { started: 3 })];
  const working = project(1, [...done, feature("3", { status: "in_progress", started: 4 })]);
  expect(drawerFeature(working, null)?.brief.id).toBe("3");
  expect(drawerFeature(working, "2")?.brief.id).toBe("2");
  expect(drawerFeature(project(1, done), null)?.brief.id).toBe("1");
});
