import { expect, test } from "vitest";
import { feature, landed, plan, project, run } from "../../test/samples";
import { initialRoute } from "./route";

const running = project(1, [landed("1"), feature("2")], { run: run() });
const unreviewed = project(2, [landed("1")], { run: run({ state: "idle", started: 5 }) });
const atSpec = project(3, [], { plan: plan({ gate: "spec" }) });
const finished = project(4, [landed("1", { accepted: true })]);

test("the app opens on a run, else on work to review, else on a gate, else on Start", () => {
  expect(initialRoute([running, unreviewed, atSpec, finished])).toEqual({ screen: "board", project: 1 });
  expect(initialRoute([unreviewed, atSpec, finished])).toEqual({ screen: "review", project: 2 });
  expect(initialRoute([atSpec, finished])).toEqual({ screen: "spec", project: 3 });
  expect(initialRoute([finished])).toEqual({ screen: "start", project: 4 });
  expect(initialRoute([])).toEqual({ screen: "start", project: null });
});

test("last night's work comes before a newer project's older work", () => {
  const older = project(9, [landed("1")], { run: run({ state: "idle", started: 2 }) });
  expect(initialRoute([unreviewed, older]).project).toBe(2);
});
