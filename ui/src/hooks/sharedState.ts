import { useSyncExternalStore } from "react";

const STORAGE_KEY = "shared state";
const values = new Map<string, unknown>(JSON.parse(globalThis.sessionStorage?.getItem(STORAGE_KEY) ?? "[]"));
globalThis.sessionStorage?.removeItem(STORAGE_KEY);
const subscribers = new Set<() => void>();

function subscribe(subscriber: () => void): () => void {
  subscribers.add(subscriber);
  return () => subscribers.delete(subscriber);
}

export function getShared<T>(key: string, initial: T): T {
  return values.has(key) ? (values.get(key) as T) : initial;
}

/** `undefined` forgets it. */
export function setShared(key: string, value: unknown): void {
  if (value === undefined) values.delete(key);
  else values.set(key, value);
  for (const subscriber of subscribers) subscriber();
}

/** State that outlives its screen, so that typed text survives navigation. `initial` must keep its identity. */
export function useSharedState<T>(key: string, initial: T): [T, (value: T) => void] {
  return [useSyncExternalStore(subscribe, () => getShared(key, initial)), (value) => setShared(key, value)];
}

/** Reloads the page and keeps the shared state. */
export function reload(): void {
  sessionStorage.setItem(STORAGE_KEY, JSON.stringify([...values]));
  location.reload();
}
