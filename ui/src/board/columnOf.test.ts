import { expect, test } from "vitest";
import { feature, landed, project } from "../../test/samples";
import type { Question } from "../protocol";
import { columns, drawerFeature } from "./columnOf";

function question(asker: string, parks: boolean): Question {
  return { id: 1, feature: asker, permissions: [], why: "", parks, asked: 0, expires: 1 };
}

test("whatever waits on the user stands under Needs you, and each card stands once", () => {
  const features = [
    feature("next"),
    feature("asking", { status: "in_progress" }),
    feature("parked", { status: "in_progress" }),
    feature("blocked", { status: "blocked" }),
    landed("holding", { holds_dependants: true }),
    landed("landed"),
    landed("accepted", { accepted: true }),
  ];
  const board = columns(project(1, features, { questions: [question("asking", false), question("parked", true)] }));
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
