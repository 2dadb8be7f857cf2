import { useEffect } from "react";
import { getShared, setShared, useSharedState } from "../hooks/sharedState";
import { t, translate } from "../i18n/catalogue";
import type { Failure } from "../protocol";

const COUNT = "keys saved";

export function noteKeySaved(): void {
  setShared(COUNT, getShared(COUNT, 0) + 1);
}

/**
 * `failure`, which stops asking for a key once one has been saved since it first showed under `name`. Also gives a way
 * to say that the new key has been tried.
 */
export function useKeyFailure(name: string, failure: Failure | null): [shown: Failure | null, onTried: () => void] {
  const isRefused = failure?.code === "key";
  const [count] = useSharedState(COUNT, 0);
  const [countThen] = useSharedState<number | null>(name, null);
  useEffect(() => {
    if (!isRefused) setShared(name, undefined);
    else if (countThen === null) setShared(name, count);
  }, [name, isRefused, count, countThen]);
  // A hint in plain text brings no button, so the dialog belongs to `FixAgent` and stays open when the hint changes.
  const hint = countThen !== null && count > countThen ? t("ui-gate-key-replaced") : translate(failure?.hint ?? "");
  return [isRefused ? { ...failure, hint } : failure, () => setShared(name, count)];
}
