import { useEffect, useEffectEvent, useRef, useState } from "react";
import { setShared, useSharedState } from "../hooks/sharedState";
import type { Command, Failure, SessionId } from "../protocol";
import { toFailure } from "./failure";
import { send, store } from "./client";
import type { ReplyType, ValueOf } from "./client";
import { pager } from "./pager";

export interface RequestState<Name extends string = string> {
  /** The name of the work under way. */
  busy: Name | null;
  failure: Failure | null;
  run(name: Name, work: () => Promise<unknown>): void;
  clear(): void;
}

const UNHANDLED = "stray failure";

/** The failure of a task whose view had gone by then. */
export function useUnhandledFailure(): [Failure | null, (failure: Failure | null) => void] {
  return useSharedState<Failure | null>(UNHANDLED, null);
}

/** Work that a click starts, with its progress and its failure. */
export function useRequest<Name extends string = string>(): RequestState<Name> {
  const [busy, setBusy] = useState<Name | null>(null);
  const [failure, setFailure] = useState<Failure | null>(null);
  const isShown = useRef(false);
  useEffect(() => {
    isShown.current = true;
    return () => void (isShown.current = false);
  }, []);
  return {
    busy,
    failure,
    clear: () => setFailure(null),
    run(name, work) {
      if (busy === name) return;
      setBusy(name);
      setFailure(null);
      work()
        .catch((thrown: unknown) => (isShown.current ? setFailure(toFailure(thrown)) : setShared(UNHANDLED, toFailure(thrown))))
        .finally(() => setBusy((current) => (current === name ? null : current)));
    },
  };
}

export interface Query<T> {
  value: T | null;
  failure: Failure | null;
  retry(): void;
}

interface Answered<T> {
  question: string;
  value: T | null;
  failure: Failure | null;
}

/** The reply to a command that changes nothing. A new `revision` asks again; the old reply stands meanwhile. */
export function useReply<T extends ReplyType>(
  command: Command | null,
  expected: T,
  revision: string | number | null = null,
): Query<ValueOf<T>> & { put(value: ValueOf<T>): void } {
  const question = JSON.stringify(command);
  const [answered, setAnswered] = useState<Answered<ValueOf<T>> | null>(null);
  const [tries, setTries] = useState(0);
  const request = `${tries} ${revision} ${question}`;

  const settle = (next: Answered<ValueOf<T>>): void =>
    setAnswered((last) => (last?.question === question && JSON.stringify(last) === JSON.stringify(next) ? last : next));

  const fetchReply = useEffectEvent((_request: string, wanted: () => boolean) => {
    if (!command) return;
    send(command, expected).then(
      (value) => wanted() && settle({ question, value, failure: null }),
      (thrown: unknown) => wanted() && settle({ question, value: null, failure: toFailure(thrown) }),
    );
  });
  useEffect(() => {
    let wanted = true;
    fetchReply(request, () => wanted);
    return () => void (wanted = false);
  }, [request]);

  const current = answered?.question === question ? answered : null;
  const unreached = current?.failure?.code === "unreachable";
  useEffect(() => {
    if (!unreached) return undefined;
    return store.watch(() => store.state().failure === null && setTries((last) => last + 1));
  }, [unreached]);

  return {
    value: current?.value ?? null,
    failure: current?.failure ?? null,
    retry() {
      setAnswered(null);
      setTries(tries + 1);
    },
    put: (value) => settle({ question, value, failure: null }),
  };
}

/** Hands each page of a session's record to `take` as it grows. Mount it anew for another session. */
export function usePages<T extends "items" | "output">(
  type: T,
  session: SessionId,
  take: (page: ValueOf<T>) => void,
): Failure | null {
  const [failure, setFailure] = useState<Failure | null>(null);
  const onPage = useEffectEvent((page: ValueOf<T>) => {
    setFailure(null);
    take(page);
  });
  useEffect(() => {
    const { wake, stop } = pager(
      (from) => send({ type, session, from }, type) as Promise<ValueOf<T> & { next: number }>,
      (page) => onPage(page),
      (thrown) => setFailure(toFailure(thrown)),
    );
    const leave = store.follow(`session ${session}`, wake);
    wake();
    return () => {
      leave();
      stop();
    };
  }, [type, session]);
  return failure;
}

const PULSE_MS = 3000;

/** A number that grows while the session is active, at most once in a few seconds. */
export function useActivityCount(session: SessionId | null): number {
  const [pulse, setPulse] = useState(0);
  useEffect(() => {
    if (session === null) return undefined;
    let active = false;
    const leave = store.follow(`session ${session}`, () => (active = true));
    const timer = setInterval(() => {
      if (active) setPulse((last) => last + 1);
      active = false;
    }, PULSE_MS);
    return () => {
      leave();
      clearInterval(timer);
    };
  }, [session]);
  return pulse;
}
