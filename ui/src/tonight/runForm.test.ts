import { expect, test } from "vitest";
import { DEFAULT_RUN } from "../project/selectors";
import { EMPTY_RUN_FORM, readRunForm } from "./runForm";

const at = (day: number, hour: number): number => new Date(2026, 2, day, hour).getTime();

test("a sheet that is left alone asks for the executor's defaults", () => {
  expect(readRunForm(EMPTY_RUN_FORM, at(10, 20))).toEqual({ options: DEFAULT_RUN, errors: {} });
});

test("a night that is set up at dawn stops the morning after it starts", () => {
  const { options } = readRunForm({ ...EMPTY_RUN_FORM, from: "23:00", until: "7" }, at(10, 6));
  expect([options.start_at, options.deadline]).toEqual([at(10, 23), at(11, 7)]);
});

test("what cannot be read is a mistake, and never falls back to the default", () => {
  const { errors } = readRunForm({ ...EMPTY_RUN_FORM, from: "soon", until: "25", budget: ".", cap: 0 }, at(10, 6));
  expect(Object.keys(errors)).toEqual(["from", "until", "budget", "cap"]);
});
