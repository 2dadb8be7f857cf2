import { Check, ChevronRight } from "lucide-react";
import { memo, useMemo } from "react";
import type { ReactNode } from "react";
import { DiffStat } from "../components/Marks";
import { t } from "../i18n/catalogue";
import type { Change, FileDiff } from "../protocol";
import { foldReason } from "./fold";
import { treeOf } from "./tree";
import type { Folder } from "./tree";

const CHANGES: Record<Change | "renamed", [letter: string, colour: string, word: string]> = {
  added: ["A", "green", t("ui-diff-added")],
  modified: ["M", "blue", t("ui-diff-modified")],
  deleted: ["D", "red", t("ui-diff-deleted")],
  renamed: ["R", "blue", t("ui-diff-renamed")],
};

export function ChangeLetter({ file }: { file: FileDiff }): ReactNode {
  const [letter, colour, word] = CHANGES[file.renamed_from === null ? file.change : "renamed"];
  return (
    <abbr className={`change-letter ${colour}`} title={word}>
      {letter}
    </abbr>
  );
}

interface FileTreeProps {
  files: FileDiff[];
  viewed: ReadonlySet<string>;
  onShow(path: string): void;
}

function Level({ folder, ...rest }: Omit<FileTreeProps, "files"> & { folder: Folder }): ReactNode {
  return (
    <ul>
      {folder.files.map((file) => (
        <li key={file.path}>
          <button
            type="button"
            className="row"
            title={file.path}
            onClick={() => rest.onShow(file.path)}
            data-testid="diff-file"
            data-path={file.path}
          >
            <ChangeLetter file={file} />
            <span className="truncate">{file.path.slice(file.path.lastIndexOf("/") + 1)}</span>
            <span className="reason muted small">{foldReason(file)}</span>
            {rest.viewed.has(file.path) && <Check size={13} className="green" aria-label={t("ui-diff-viewed")} />}
            {file.size.added + file.size.removed > 0 && <DiffStat size={file.size} />}
          </button>
        </li>
      ))}
      {folder.folders.map((inner) => (
        <li key={`${inner.name}/`}>
          <details open>
            <summary className="row muted">
              <ChevronRight size={12} aria-hidden />
              <span className="truncate">{inner.name}</span>
            </summary>
            <Level folder={inner} {...rest} />
          </details>
        </li>
      ))}
    </ul>
  );
}

export const FileTree = memo(function FileTree({ files, ...rest }: FileTreeProps): ReactNode {
  const root = useMemo(() => treeOf(files), [files]);
  return (
    <nav className="file-tree" aria-label={t("ui-diff-changed-files")}>
      <Level folder={root} {...rest} />
    </nav>
  );
});
