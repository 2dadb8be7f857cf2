import { expect, test } from "vitest";
import { dayAndTime, withLocalTimes } from "./localTime";

function report(time: string): string {
  return `Done. Started ${time}, 3 min.\n- ${time}: Retried #4\n| 2 | ${time} |\n- #4, missing: 2026-03-28T01:00:00Z`;
}

test("a report's own times are shown by the local clock, and an agent's are kept", () => {
  const stamp = "2026-03-28T05:00:00Z";
  expect(withLocalTimes(report(stamp))).toBe(report(dayAndTime(Date.parse(stamp))));
});
