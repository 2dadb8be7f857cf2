import { getShared, useSharedState } from "./sharedState";

/** A document's content, and the hash of the saved version that it is, or that it was edited from. */
export interface Version<T> {
  value: T;
  hash: string;
}

function same<T>(a: T, b: T): boolean {
  return a === b || (typeof a !== "string" && JSON.stringify(a) === JSON.stringify(b));
}

/** The unsaved edits after one more. Null when they come to what is saved. */
export function afterEdit<T>(edits: Version<T> | null, saved: Version<T>, value: T): Version<T> | null {
  return same(value, saved.value) ? null : { value, hash: edits?.hash ?? saved.hash };
}

/** The unsaved edits once `sent` is saved as `hash`: only what was typed meanwhile remains. */
export function afterSave<T>(edits: Version<T> | null, sent: T, hash: string): Version<T> | null {
  return edits && !same(edits.value, sent) ? { value: edits.value, hash } : null;
}

export interface Draft<T> {
  value: T;
  dirty: boolean;
  /** The saved document changed under the edits. */
  conflicted: boolean;
  edit(value: T): void;
  discard(): void;
  /** Lets the edits replace the newer saved version. */
  overwrite(): void;
  /** Writes the edits, if there are any, and gives the hash of what the user sees. */
  save(write: (edits: Version<T>) => Promise<string>): Promise<string>;
}

/** Unsaved edits over a document that others can change too. */
export function useDraft<T>(key: string, saved: Version<T>): Draft<T> {
  const [edits, setEdits] = useSharedState<Version<T> | null>(key, null);
  return {
    value: (edits ?? saved).value,
    dirty: edits !== null,
    conflicted: edits !== null && edits.hash !== saved.hash,
    edit: (value) => setEdits(afterEdit(getShared(key, null), saved, value)),
    discard: () => setEdits(null),
    overwrite: () => setEdits(edits && { value: edits.value, hash: saved.hash }),
    async save(write) {
      if (!edits) return saved.hash;
      const hash = await write(edits);
      setEdits(afterSave(getShared(key, null), edits.value, hash));
      return hash;
    },
  };
}
