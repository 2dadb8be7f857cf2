import { useSettingsDraft } from "./useSettingsDraft";

/** A typed key or token. It survives leaving its screen, and is never written to the page's storage. */
export function useSecret<T>(key: string, initial: T): [T, (value: T) => void] {
  const [read, setRead] = useSettingsDraft<(() => T) | null>(key, null);
  return [read ? read() : initial, (value) => setRead(value === initial ? null : () => value)];
}
