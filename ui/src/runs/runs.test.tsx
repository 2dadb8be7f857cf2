import { expect, test, vi } from "vitest";
import { feature, landed, project, run } from "../../test/samples";
import { words } from "../../test/words";
import { runSummary } from "../project/selectors";
import type { RunRecord } from "../protocol";
import { RunStats } from "./Runs";
import { Timeline } from "./Timeline";

vi.mock("../app/route", () => ({ useNavigate: () => () => {} }));
vi.mock("../hooks/useNow", () => ({ useNow: () => 0 }));

const ended = run({ state: "idle", started: 0, ended: 61_000, landed: ["1", "2"] });
const record: RunRecord = { run: ended, proven: 2, blocked: [], shifts: [], lulls: [] };
const features = [landed("1"), feature("2")];

function figures(last = ended): string {
  return words(<RunStats project={project(1, features, { run: last })} run={ended} record={record} />);
}

test("the last run's figures leave out what was taken back, as its report does, and an earlier run's stay", () => {
  expect(figures()).toContain("|Features built|1|With proof|1|Taken back since|1|");
  expect(figures(run({ number: 2 }))).toContain("|Features built|2|With proof|2|Blocked");
});

test("a run's summary says which run it counts", () => {
  expect(runSummary(run({ number: 2, landed: ["1"] }), project(1, features))).toMatch(/^Run 2: 1 built, 1 proven/);
});

test("each bar shows how it ended, a wait keeps its address, and no time is at the very edge", () => {
  const shifts = (["blocked", null, "completed"] as const).map((outcome, at) => ({
    feature: "1",
    lane: 0,
    from: at * 1000,
    to: at * 1000 + 900,
    outcome,
  }));
  const lulls = [{ reason: "http://a cannot answer", from: 3000, to: 4000 }];
  const shown = words(<Timeline project={project(1, features)} record={{ ...record, shifts, lulls }} />);
  expect(shown).toContain("|✕ |#1 Feature 1|– |#1 Feature 1|✓ |#1 Feature 1|");
  expect(shown).toContain("|http://a cannot answer");
  expect(shown).toMatch(/:45\|$/);
});
