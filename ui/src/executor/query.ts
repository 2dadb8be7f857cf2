/** Replies to commands that change nothing, fetched through TanStack Query. The key is the command and its machine. */
import { QueryClient, notifyManager, queryOptions, skipToken, useQuery } from "@tanstack/react-query";
import { useEffect, useRef } from "react";
import type { Command, Failure } from "../protocol";
import { send, store } from "./client";
import type { ReplyTo } from "./client";
import { FailureError, toFailure } from "./failure";
import { currentMachine, useMachine } from "./machine";

// A command such as `doctor` costs money, so none is repeated unasked. The executor is local, so being offline is no
// reason to wait. A reply that no component shows would go stale unnoticed, so it is dropped.
export const queryClient = new QueryClient({
  defaultOptions: { queries: { retry: false, networkMode: "always", gcTime: 0 } },
});

// With the default timer, a component would draw its own new state beside the old reply for one frame.
notifyManager.setScheduler(queueMicrotask);

let offline = new Set<string>();

// Each command for a machine that is offline starts ssh, so those are asked again only once a machine is back.
store.subscribe(() => {
  const { failure, snapshot } = store.state();
  if (failure) return;
  const before = offline;
  const machines = snapshot?.projects.flatMap(({ summary }) => summary.machine ?? []) ?? [];
  offline = new Set(machines.filter(({ online }) => !online).map(({ name }) => name));
  const isBack = [...before].some((name) => !offline.has(name));
  void queryClient.refetchQueries({
    predicate: ({ queryKey: [, machine], state: { error } }) =>
      error instanceof FailureError &&
      error.failure.code === "unreachable" &&
      (isBack || (!machine && offline.size === 0)),
  });
});

export interface Query<T> {
  value: T | null;
  failure: Failure | null;
  /** Drops the reply and asks again. */
  retry(): void;
}

/** Asks again. The old reply stays meanwhile, and one that is on its way is ignored. */
export async function refetch(command: Command): Promise<void> {
  await queryClient.cancelQueries({ queryKey: [command] });
  await queryClient.refetchQueries({ queryKey: [command] });
}

/** Stores a reply that another command gave, in place of any that is on its way. */
export async function setReply<C extends Command>(
  command: C,
  value: ReplyTo<C>,
  machine = currentMachine(),
): Promise<void> {
  await queryClient.cancelQueries({ queryKey: [command, machine] });
  queryClient.setQueryData<unknown>([command, machine], value);
}

export function replyOptions<C extends Command>(command: C | null, machine = currentMachine()) {
  return queryOptions({
    queryKey: [command, machine],
    // Reading `signal` makes the library abandon the request once no component waits for it.
    queryFn: command ? ({ signal }) => send(command, machine).finally(() => signal.throwIfAborted()) : skipToken,
  });
}

/** A new `revision` refetches the reply. Its unchanged parts keep their identity. */
export function useReply<C extends Command>(
  command: C | null,
  revision: string | number | null = null,
): Query<ReplyTo<C>> {
  const { data, error } = useQuery(replyOptions(command, useMachine()), queryClient);
  const key = JSON.stringify(command);
  const previous = useRef({ key, revision });
  useEffect(() => {
    const isRevised = previous.current.key === key && previous.current.revision !== revision;
    previous.current = { key, revision };
    if (command && isRevised) void refetch(command);
  });
  return {
    value: error ? null : (data ?? null),
    failure: error && toFailure(error),
    retry: () => void queryClient.resetQueries({ queryKey: [command] }),
  };
}
