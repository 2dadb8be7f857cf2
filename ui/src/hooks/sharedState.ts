import { useSyncExternalStore } from "react";

const STORAGE_KEY = "kept";
const values = new Map<string, unknown>(JSON.parse(globalThis.sessionStorage?.getItem(STORAGE_KEY) ?? "[]"));
globalThis.sessionStorage?.removeItem(STORAGE_KEY);
const watchers = new Set<() => void>();

function watch(watcher: () => void): () => void {
  watchers.add(watcher);
  return () => watchers.delete(watcher);
}

export function getShared<T>(key: string, initial: T): T {
  return values.has(key) ? (values.get(key) as T) : initial;
}

/** `undefined` forgets it. */
export function setShared(key: string, value: unknown): void {
  if (value === undefined) values.delete(key);
  else values.set(key, value);
  for (const watcher of watchers) watcher();
}

/** State that outlives its screen, so that looking elsewhere loses nothing typed. `initial` must keep its identity. */
export function useSharedState<T>(key: string, initial: T): [T, (value: T) => void] {
  return [useSyncExternalStore(watch, () => getShared(key, initial)), (value) => setShared(key, value)];
}

/** Loads the page again, with all that is kept. */
export function reload(): void {
  sessionStorage.setItem(STORAGE_KEY, JSON.stringify([...values]));
  location.reload();
}
