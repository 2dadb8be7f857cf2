import { expect, test } from "vitest";
import { ticks } from "./scale";

test("a night is marked at round hours of the local clock", () => {
  const { times } = ticks(new Date(2026, 0, 5, 23, 10).getTime(), new Date(2026, 0, 6, 7, 0).getTime());
  expect(times.map((time) => new Date(time).getHours())).toEqual([0, 2, 4, 6]);
});

test.each([0, 1000, 90_000, 4e7, 9e9])("%i ms get few enough marks to read", (length) => {
  expect(ticks(1e12, 1e12 + length).times.length).toBeLessThanOrEqual(8);
});
