import { parsePatchFiles } from "@pierre/diffs";
import type { FileDiffMetadata } from "@pierre/diffs";

/** Without git's own header, the parser keeps `a/` and `b/` in the names and so takes an edit for a rename. */
function unprefixed({ prevName, ...file }: FileDiffMetadata): FileDiffMetadata {
  const oneSided = file.name.startsWith("a/") ? "deleted" : "new";
  return { ...file, name: file.name.replace(/^[ab]\//, ""), type: prevName ? "change" : oneSided };
}

export function filesIn(patch: string): FileDiffMetadata[] {
  const files = parsePatchFiles(patch).flatMap((part) => part.files);
  return patch.startsWith("--- ") ? files.map(unprefixed) : files;
}
