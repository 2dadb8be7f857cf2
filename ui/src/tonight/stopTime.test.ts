import { expect, test } from "vitest";
import { nextTime } from "./stopTime";

const at = (day: number, hour: number, minute: number): number => new Date(2026, 2, day, hour, minute).getTime();
const EVENING = at(28, 22, 15);

test.each([
  ["07:00", at(29, 7, 0)],
  [" 7 ", at(29, 7, 0)],
  ["7.30", at(29, 7, 30)],
  ["730", at(29, 7, 30)],
  ["11:30 PM", at(28, 23, 30)],
  ["12am", at(29, 0, 0)],
  ["22:15", at(29, 22, 15)],
])("%s means the next time that the clock reads so", (typed, expected) => {
  expect(nextTime(typed, EVENING)).toBe(expected);
});

test.each(["", "24:00", "7:60", "7:3", "13pm", "soon"])("%j is no time", (typed) => {
  expect(nextTime(typed, EVENING)).toBeNull();
});
