import { expect, test } from "vitest";
import { DEFAULT_RUN } from "../model/project";
import { USUAL_NIGHT, readNight } from "./night";

const at = (day: number, hour: number): number => new Date(2026, 2, day, hour).getTime();

test("a sheet that is left alone asks for the executor's defaults", () => {
  expect(readNight(USUAL_NIGHT, at(10, 20))).toEqual({ options: DEFAULT_RUN, mistakes: {} });
});

test("a night that is set up at dawn stops the morning after it starts", () => {
  const { options } = readNight({ ...USUAL_NIGHT, from: "23:00", until: "7" }, at(10, 6));
  expect([options.start_at, options.deadline]).toEqual([at(10, 23), at(11, 7)]);
});

test("what cannot be read is a mistake, and never falls back to the default", () => {
  const { mistakes } = readNight({ ...USUAL_NIGHT, from: "soon", until: "25", budget: ".", cap: 0 }, at(10, 6));
  expect(Object.keys(mistakes)).toEqual(["from", "until", "budget", "cap"]);
});
