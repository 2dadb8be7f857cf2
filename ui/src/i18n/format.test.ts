import { expect, test } from "vitest";
import { costText, durationText, elapsedText } from "./format";

test("a cost that is not known never reads as zero or as exact", () => {
  expect(costText({ usd: 0, partly_unknown: true, unpriced_tokens: 9, subscription_tokens: 0 })).toBe("cost unknown");
  expect(costText({ usd: 1.5, partly_unknown: true, unpriced_tokens: 9, subscription_tokens: 0 })).toBe(
    "at least $1.50",
  );
  expect(costText({ usd: 0, partly_unknown: false, unpriced_tokens: 0, subscription_tokens: 0 })).toBe("$0.00");
});

test("a span rounds into the next unit and is never negative", () => {
  expect([-5000, 59_700, 3_590_000, 15_120_000].map(durationText)).toEqual(["0 s", "1 min", "1 h", "4 h 12 min"]);
});

test("a subscription shows its usage, and no dollars owed", () => {
  const cost = { usd: 0, partly_unknown: false, unpriced_tokens: 0, subscription_tokens: 12_000 };
  expect(costText(cost)).toBe("12K tokens on a subscription");
});

test("the time that a run took is rounded down, as its report does", () => {
  expect([7600, 100_000].map(elapsedText)).toEqual(["7 s", "1 min"]);
});
