import type { FileDiff } from "../protocol";

export interface Folder {
  /** Several levels long where each holds nothing but the next. */
  name: string;
  folders: Folder[];
  files: FileDiff[];
}

export function treeOf(files: FileDiff[], depth = 0, name = ""): Folder {
  const own: FileDiff[] = [];
  const below = new Map<string, FileDiff[]>();
  for (const file of files) {
    const folder = file.path.split("/").slice(0, -1)[depth];
    if (folder === undefined) own.push(file);
    else if (below.has(folder)) below.get(folder)?.push(file);
    else below.set(folder, [file]);
  }
  const folders = [...below].map(([folder, inside]) => treeOf(inside, depth + 1, folder));
  const [only] = folders;
  if (only && name && folders.length === 1 && own.length === 0) return { ...only, name: `${name}/${only.name}` };
  return { name, folders, files: own };
}
