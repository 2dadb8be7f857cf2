import { expect, test } from "vitest";
import { feature, project } from "../../test/samples";
import type { Failure, Numbered, Snapshot } from "../protocol";
import { FailureError } from "./failure";
import { SnapshotStore } from "./store";

const GONE: Failure = { code: "unreachable", message: "the executor has gone", place: null, hint: null };

const settled = (): Promise<void> => new Promise((resolve) => setTimeout(resolve));

function attempt(seq: number, n: number): Numbered {
  return { seq, event: { type: "changed", project: 1, summary: null, features: [feature("a", { attempt: n })] } };
}

/** A store whose requests for a snapshot wait for the test to answer them. */
function setUp() {
  const requests: { resolve(snapshot: Snapshot): void; reject(thrown: unknown): void }[] = [];
  const store = new SnapshotStore(() => new Promise((resolve, reject) => requests.push({ resolve, reject })));
  return {
    store,
    requests,
    attempts: () => store.state().snapshot?.projects[0]?.features.map((card) => card.attempt),
    answer(request: number, seq: number, n: number): Promise<void> {
      requests[request]?.resolve({
        seq,
        executor_pid: 1,
        projects: [project(1, [feature("a", { attempt: n }), feature("b")])],
      });
      return settled();
    },
  };
}

async function connected(seq: number) {
  const parts = setUp();
  void parts.store.refresh();
  await parts.answer(0, seq, 1);
  return parts;
}

test("events that arrive before the snapshot apply after it, unless it holds them already", async () => {
  const { store, answer, attempts, requests } = setUp();
  void store.refresh();
  store.event(attempt(6, 2));
  store.event(attempt(4, 9));
  await answer(0, 5, 1);
  expect(attempts()).toEqual([2, 0]);
  expect(requests).toHaveLength(1);
});

test("a gap brings one new snapshot, and nothing past the gap shows before it", async () => {
  const { store, answer, attempts, requests } = await connected(5);
  store.event(attempt(7, 3));
  store.event(attempt(8, 4));
  expect(attempts()).toEqual([1, 0]);
  expect(requests).toHaveLength(2);
  await answer(1, 7, 3);
  expect(attempts()).toEqual([4, 0]);
});

test("progress takes its number and wakes only its own session's readers", async () => {
  const { store, attempts, requests } = await connected(5);
  const woken: number[] = [];
  store.follow("session 1", () => woken.push(1));
  store.follow("session 2", () => woken.push(2));
  store.event({ seq: 6, event: { type: "progress", session: 2 } });
  store.event(attempt(7, 2));
  expect(woken).toEqual([2]);
  expect(attempts()).toEqual([2, 0]);
  expect(requests).toHaveLength(1);
});

test("a new snapshot wakes every reader, since progress events may have been missed", async () => {
  const { store, answer } = await connected(5);
  let woken = 0;
  store.follow("session 1", () => (woken += 1));
  void store.refresh();
  await answer(1, 9, 1);
  expect(woken).toBe(1);
});

test("a project's view is replaced or takes its place by id", async () => {
  const { store } = await connected(0);
  for (const [at, id] of [3, 2, 1].entries())
    store.event({ seq: at + 1, event: { type: "project", project: project(id) } });
  expect(store.state().snapshot?.projects).toEqual([project(1), project(2), project(3)]);
});

test("nothing from an executor that has gone is applied over the next one's state", async () => {
  const { store, answer, attempts } = await connected(50);
  void store.refresh();
  store.event(attempt(2, 8));
  store.connection(null);
  await answer(2, 1, 5);
  await answer(1, 51, 9);
  expect(attempts()).toEqual([5, 0]);
  store.event(attempt(2, 6));
  expect(attempts()).toEqual([6, 0]);
});

test("a lost connection keeps the last state and releases whoever waits for a snapshot", async () => {
  const { store, answer, attempts } = await connected(5);
  const waiting = store.refresh();
  store.connection(GONE);
  await answer(1, 6, 2);
  await waiting;
  expect(store.state().failure).toEqual(GONE);
  expect(attempts()).toEqual([1, 0]);
});

test("a failed snapshot shows its failure until an event proves the executor is back", async () => {
  const { store, answer, requests } = setUp();
  void store.refresh();
  requests[0]?.reject(new FailureError(GONE));
  await settled();
  expect(store.state()).toEqual({ snapshot: null, failure: GONE });
  store.event(attempt(1, 1));
  await answer(1, 1, 1);
  expect(store.state().failure).toBeNull();
});
