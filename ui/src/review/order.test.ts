import { expect, test } from "vitest";
import { feature, landed } from "../../test/samples";
import { bringsUnproven, fullyProven, prerequisites, reviewQueue } from "./order";

test("the heaviest flags come first, then security-reviewed work, then the plan's order", () => {
  const queue = reviewQueue([
    landed("plain"),
    landed("secure", { security_reviewed: true }),
    landed("flaky", { flags: [{ kind: "flaky", text: "" }] }),
    landed("unproven", { proven: false }),
    landed("simulated", { proven: false, flags: [{ kind: "simulated", text: "" }] }),
    landed("also plain"),
    landed("example", { proven: false, flags: [{ kind: "example_failed", text: "" }] }),
  ]);
  expect(queue.map(({ brief }) => brief.id)).toEqual([
    "example",
    "simulated",
    "unproven",
    "flaky",
    "secure",
    "plain",
    "also plain",
  ]);
});

test("only unaccepted commits are up for review", () => {
  expect(reviewQueue([feature("1"), landed("2", { accepted: true }), landed("3", { commit: null })])).toEqual([]);
});

test("accepting names the unaccepted features beneath it, at any depth", () => {
  const features = [
    landed("1", { accepted: true }),
    landed("2", {}, ["1"]),
    landed("3", {}, ["2"]),
    landed("4"),
    landed("5", {}, ["3"]),
  ];
  expect(prerequisites(features, "5")).toEqual(["2", "3"]);
  expect(prerequisites([landed("1", { foundation: true }), landed("task-1")], "task-1")).toEqual(["1"]);
});

test("accepting asks first when it brings unproven work that is not the feature in view", () => {
  const [simulated, proven] = [landed("1", { proven: false }), landed("2", {}, ["1"])];
  expect(bringsUnproven([simulated, proven], "2")).toBe(true);
  expect(bringsUnproven([simulated, proven])).toBe(true);
  expect(bringsUnproven([simulated], "1")).toBe(false);
  expect(bringsUnproven([proven])).toBe(false);
});

test("only the proven leaves out a proven feature that would bring an unproven one", () => {
  const features = [
    landed("1", { proven: false }),
    landed("2", {}, ["1"]),
    landed("3", {}, ["2"]),
    landed("4", { proven: false, accepted: true }),
    landed("5", {}, ["4"]),
  ];
  expect(fullyProven(features, reviewQueue(features))).toEqual(["5"]);
});
