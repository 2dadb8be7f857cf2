import type { FileDiff } from "../protocol";

const LOCK_FILE = /(^|\/)([^/]+\.lock|[^/]+\.lockfile|[^/]+[-.]lock\.(json|ya?ml)|npm-shrinkwrap\.json|go\.sum)$/;
const HUGE_LINES = 1500;
const HUGE_CHARACTERS = 200_000;

/** Why a file starts folded or cannot be shown. Null for one to read. */
export function foldReason({ path, binary, patch, size }: FileDiff): string | null {
  if (binary) return "binary";
  if (patch === null) return "too large to show";
  if (LOCK_FILE.test(path)) return "lock file";
  return size.added + size.removed > HUGE_LINES || patch.length > HUGE_CHARACTERS ? "large" : null;
}

/** The files to read come first; otherwise the order stays. */
export function readingOrder(files: FileDiff[]): FileDiff[] {
  return files.toSorted((a, b) => Number(foldReason(a) !== null) - Number(foldReason(b) !== null));
}
