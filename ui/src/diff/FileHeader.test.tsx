import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import type { FileDiff } from "../protocol";
import { FileHeader } from "./FileHeader";

test.each([
  ["100644", "100755", "now executable"],
  ["100755", "100644", "no longer executable"],
  ["100644", "120000", "now a link"],
])("the mode %s changed to %s reads “%s”", (before, after, words) => {
  const patch = `diff --git a/run b/run\nold mode ${before}\nnew mode ${after}\n`;
  const size = { files: 1, added: 0, removed: 0 };
  const file: FileDiff = { path: "run", renamed_from: null, change: "modified", size, patch, binary: false };
  const page = renderToStaticMarkup(<FileHeader file={file} folded={false} onFold={() => {}} />);
  expect(page).toContain(`>${words}<`);
  expect(page).not.toContain(after);
});
