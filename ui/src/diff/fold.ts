import { t } from "../i18n/catalogue";
import type { FileDiff } from "../protocol";
import { treeOf } from "./tree";
import type { Folder } from "./tree";

const LOCK_FILE = /(^|\/)([^/]+\.lock|[^/]+\.lockfile|[^/]+[-.]lock\.(json|ya?ml)|npm-shrinkwrap\.json|go\.sum)$/;
const GENERATED = /(^|\/)(dist|vendor|node_modules|__generated__)\/|\.(min\.(js|css)|(js|css)\.map|pb\.go)$|_pb2\.py$/;
const PICTURE = /\.(png|jpe?g|gif|webp)$/i;
const HUGE_LINES = 1500;
const HUGE_CHARACTERS = 200_000;

/** Why a file starts folded. Null for one to read. */
export function foldReason({ path, binary, patch, size }: FileDiff): string | null {
  if (binary) return PICTURE.test(path) ? null : t("ui-diff-binary");
  if (patch === null) return t("ui-diff-too-large-to-compare");
  if (LOCK_FILE.test(path)) return t("ui-diff-lock-file");
  if (GENERATED.test(path)) return t("ui-diff-generated");
  return size.added + size.removed > HUGE_LINES || patch.length > HUGE_CHARACTERS ? t("ui-diff-large") : null;
}

function flattened({ files, folders }: Folder): FileDiff[] {
  return [...files, ...folders.flatMap(flattened)];
}

/** The files to read come first; otherwise the order is the tree's. */
export function readingOrder(files: FileDiff[]): FileDiff[] {
  return flattened(treeOf(files)).toSorted((a, b) => Number(foldReason(a) !== null) - Number(foldReason(b) !== null));
}
