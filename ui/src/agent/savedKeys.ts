import { useEffect } from "react";
import { getShared, setShared, useSharedState } from "../hooks/sharedState";

const COUNT = "keys saved";

export function noteKeySaved(): void {
  setShared(COUNT, getShared(COUNT, 0) + 1);
}

/** Whether a key was saved since the refusal called `name` first showed, and a way to say that it has been tried. */
export function useKeyReplaced(name: string, isRefused: boolean): [isReplaced: boolean, onTried: () => void] {
  const [count] = useSharedState(COUNT, 0);
  const [countThen] = useSharedState<number | null>(name, null);
  useEffect(() => {
    if (!isRefused) setShared(name, undefined);
    else if (countThen === null) setShared(name, count);
  }, [name, isRefused, count, countThen]);
  return [isRefused && countThen !== null && count > countThen, () => setShared(name, count)];
}
