import { useMachine } from "../executor/machine";
import { useSharedState } from "./sharedState";

/** Shared state of a form of the settings. Each machine has its own, as it has its own settings. */
export function useSettingsDraft<T>(key: string, initial: T): [T, (value: T) => void] {
  return useSharedState(`${key} on ${useMachine() ?? ""}`, initial);
}
