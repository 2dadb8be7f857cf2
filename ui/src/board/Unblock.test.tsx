import type { ReactNode } from "react";
import { expect, test, vi } from "vitest";
import { feature, landed, project, run } from "../../test/samples";
import { words } from "../../test/words";
import type { ConfirmDialogProps } from "../components/ConfirmDialog";
import { setShared } from "../hooks/sharedState";
import type { RunView } from "../protocol";
import { ReleaseDialog, RetryDialog } from "./Unblock";

const seen = vi.hoisted(() => ({ sent: [] as unknown[], projects: [] as unknown[], confirm: async (): Promise<unknown> => null }));

vi.mock("react", async (original) => ({
  ...(await original()),
  useSyncExternalStore: (_: unknown, read: () => unknown) => read(),
}));
vi.mock("../executor/client", () => ({
  sendAndSync: async (command: unknown) => seen.sent.push(command),
  store: { state: () => ({ snapshot: seen }) },
}));
vi.mock("../prices/startRun", () => ({ startRun: async (command: unknown) => seen.sent.push(command) }));
vi.mock("../hooks/useNow", () => ({ useNow: () => 0 }));
vi.mock("../tonight/NewRunDialog", () => ({ NewRunLimits: () => null, resumedLimitsText: () => "" }));
vi.mock("../components/ConfirmDialog", () => ({
  ConfirmDialog({ children, onConfirm }: ConfirmDialogProps): ReactNode {
    seen.confirm = onConfirm;
    return children;
  },
}));

async function confirmed(Dialog: typeof RetryDialog, last: RunView): Promise<unknown[]> {
  const features = [landed("4"), feature("5", { waits_for: ["4"] }), feature("6", { waits_for: ["4", "5"] })];
  Object.assign(seen, { sent: [], projects: [project(1, features, { run: last })] });
  words(<Dialog project={1} feature={landed("4")} onClose={() => {}} />);
  await seen.confirm();
  return seen.sent;
}

test("a message that was typed and not sent becomes the note of a retry, once", async () => {
  setShared("tell 1 4", "Use cents");
  expect(await confirmed(RetryDialog, run())).toMatchObject([{ type: "retry", note: "Use cents" }]);
  expect(await confirmed(RetryDialog, run())).toMatchObject([{ type: "retry", note: null }]);
});

test.each([
  [run(), []],
  [run({ state: "idle", retry_by: 9 }), [{ purpose: { type: "retry", feature: "5" } }]],
  [run({ state: "idle" }), [{ purpose: { type: "build", only: ["5"] } }]],
])("going on past a simulated feature starts what waited for it, unless a run is going (%#)", async (last, starts) => {
  expect(await confirmed(ReleaseDialog, last)).toMatchObject([{ type: "release", feature: "4" }, ...starts]);
});
