import { use, useEffect, useRef, useState } from "react";
import { setShared, useSharedState } from "../hooks/sharedState";
import type { Failure } from "../protocol";
import { toFailure } from "./failure";
import { OfflineContext } from "./machine";

export interface RequestState<Name extends string = string> {
  /** The name of the work under way. */
  busy: Name | null;
  failure: Failure | null;
  run(name: Name, work: () => Promise<unknown>): void;
  /** Props for a button that runs `work`. It is greyed out while the screen's machine is offline. */
  button(name: Name, work: () => Promise<unknown>): { loading: boolean; title?: string; onClick(): void };
  /** Repeats the last work with the values that it had, so it is not for work that reads a form. */
  retry(): void;
  clear(): void;
}

const UNHANDLED = "unhandled failure";

/** The failure of a request whose component was no longer mounted. */
export function useUnhandledFailure(): [Failure | null, (failure: Failure | null) => void] {
  return useSharedState<Failure | null>(UNHANDLED, null);
}

/** Work that a click starts, with its progress and its failure. */
export function useRequest<Name extends string = string>(): RequestState<Name> {
  const [busy, setBusy] = useState<Name | null>(null);
  const [failure, setFailure] = useState<Failure | null>(null);
  const offline = use(OfflineContext);
  const isMounted = useRef(false);
  const last = useRef<Parameters<typeof run> | null>(null);
  useEffect(() => {
    isMounted.current = true;
    return () => void (isMounted.current = false);
  }, []);
  function run(name: Name, work: () => Promise<unknown>): void {
    if (busy === name) return;
    last.current = [name, work];
    setBusy(name);
    setFailure(null);
    const show = (failed: Failure): void => (isMounted.current ? setFailure(failed) : setShared(UNHANDLED, failed));
    work()
      .catch((thrown: unknown) => show(toFailure(thrown)))
      .finally(() => setBusy((current) => (current === name ? null : current)));
  }
  return {
    busy,
    failure,
    run,
    button: (name, work) => ({
      loading: busy === name,
      onClick: () => run(name, work),
      ...(offline && { disabled: true, title: offline }),
    }),
    retry: () => void (last.current && run(...last.current)),
    clear: () => setFailure(null),
  };
}
