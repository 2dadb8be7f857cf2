import { expect, test, vi } from "vitest";
import { project, run } from "../../test/samples";
import { sendAndSync } from "../executor/client";
import type { RunLimits } from "../protocol";
import { rerun } from "./rerun";
import type { Purpose } from "./rerun";

vi.mock("../executor/client", () => ({ sendAndSync: vi.fn<() => void>() }));

async function sent(purpose: Purpose, rest: Partial<RunLimits> = {}): Promise<unknown> {
  const limits: RunLimits = { ...run().limits, mode: "supervised", budget: 7, jobs: 3, ...rest };
  await rerun(project(1, [], { run: run({ state: "idle", limits }) }), purpose);
  const command = vi.mocked(sendAndSync).mock.lastCall?.[0];
  return command?.type === "run" && command.options;
}

test.each<Purpose>([{ type: "build", only: ["2"] }, { type: "mend" }, { type: "carry on" }])(
  "a run to $type keeps the last run's supervision, budget and jobs",
  async (purpose) => {
    expect(await sent(purpose)).toMatchObject({ supervised: true, budget: 7, jobs: 3, mend: purpose.type === "mend" });
  },
);

test("rework builds all that it names, whatever the last run's cap", async () => {
  const options = await sent({ type: "build", only: ["1", "2"] }, { max_features: 1, guided: true });
  expect(options).toMatchObject({ only: ["1", "2"], max_features: null, unattended: true });
});

test("carrying on resumes a run of some features, and keeps to them once its stop time has passed", async () => {
  const scope: RunLimits["scope"] = { type: "only", features: ["4"] };
  const deadline = Number.MAX_SAFE_INTEGER;
  expect(await sent({ type: "carry on" }, { scope, deadline })).toMatchObject({ only: [], deadline });
  expect(await sent({ type: "carry on" }, { scope, deadline: 2 })).toMatchObject({ only: ["4"], deadline: null });
});
