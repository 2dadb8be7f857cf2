/** A valid patch of the first `lines` lines of a file's patch. A hunk that is cut short gets its counts anew. */
export function firstLines(patch: string, lines: number): string {
  const kept = patch.split("\n", lines + 1).slice(0, -1);
  // Without its first line, a hunk has nothing to count.
  if (kept.at(-1)?.startsWith("@@ ")) kept.pop();
  const at = kept.findLastIndex((line) => line.startsWith("@@ "));
  const count = (signs: RegExp): number => kept.slice(at + 1).filter((line) => signs.test(line)).length;
  const recounted = (header: string): string =>
    header.replace(/^@@ -(\d+)\S* \+(\d+)\S*/, `@@ -$1,${count(/^[ -]/)} +$2,${count(/^[ +]/)}`);
  return kept.map((line, n) => `${n === at ? recounted(line) : line}\n`).join("");
}

/** The highest line number in a file's patch, found without parsing it. */
export function lastLine(patch: string): number {
  const at = patch.lastIndexOf("\n@@ ") + 1;
  const sides = /^@@ -(\S+) \+(\S+)/.exec(patch.slice(at, patch.indexOf("\n", at)))?.slice(1) ?? [];
  const ends = sides.map((side) => side.split(",").map(Number)).map(([start = 0, count = 1]) => start + count - 1);
  return Math.max(0, ...ends);
}
