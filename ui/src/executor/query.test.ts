import { QueryObserver } from "@tanstack/react-query";
import { expect, test } from "vitest";
import { connect, store } from "./client";
import { failureError } from "./failure";
import { queryClient, refetch, replyOptions } from "./query";

const requests: { resolve(text: string): void; reject(thrown: unknown): void }[] = [];
await connect({
  listen: async () => undefined,
  send: async ({ type }) =>
    type === "snapshot"
      ? { type, value: { seq: 0, executor_pid: 1, projects: [] } }
      : { type: "text", value: await new Promise<string>((resolve, reject) => requests.push({ resolve, reject })) },
});

const idle = (): Promise<void> => new Promise((resolve) => setTimeout(resolve));

/** Observes a reply as a mounted component does. */
function show(session: number) {
  requests.length = 0;
  const command = { type: "prompt", session } as const;
  const observer = new QueryObserver(queryClient, replyOptions(command));
  return { command, shown: () => observer.getCurrentResult().data, unmount: observer.subscribe(() => undefined) };
}

async function answer(request: number, text: string): Promise<void> {
  await idle();
  requests[request]?.resolve(text);
  await idle();
}

test("a late reply to an older revision is dropped, and the last reply stays during a refetch", async () => {
  const { command, shown } = show(1);
  void refetch(command);
  await answer(1, "second");
  await answer(0, "first");
  void refetch(command);
  await idle();
  expect(shown()).toBe("second");
  await answer(2, "third");
  expect(shown()).toBe("third");
});

test("a component does not get the reply that an unmounted one asked for", async () => {
  show(2).unmount();
  const { shown } = show(2);
  await answer(0, "fresh");
  expect(shown()).toBe("fresh");
});

test.each([
  [3, "unreachable", 2],
  [4, "agent", 1],
] as const)(
  "request %i, which failed as %s, has been sent %i times after a reconnection",
  async (session, code, times) => {
    const { unmount } = show(session);
    requests[0]?.reject(failureError(code, "", ""));
    await idle();
    await store.refresh();
    expect(requests).toHaveLength(times);
    unmount();
  },
);
