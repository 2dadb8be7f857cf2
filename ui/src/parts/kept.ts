import { useSyncExternalStore } from "react";

const values = new Map<string, unknown>();
const watchers = new Set<() => void>();

function watch(watcher: () => void): () => void {
  watchers.add(watcher);
  return () => watchers.delete(watcher);
}

export function kept<T>(key: string, initial: T): T {
  return values.has(key) ? (values.get(key) as T) : initial;
}

export function keep(key: string, value: unknown): void {
  values.set(key, value);
  for (const watcher of watchers) watcher();
}

/** State that outlives its screen, so that looking elsewhere loses nothing typed. `initial` must keep its identity. */
export function useKept<T>(key: string, initial: T): [T, (value: T) => void] {
  return [useSyncExternalStore(watch, () => kept(key, initial)), (value) => keep(key, value)];
}
