import "./diff.css";

import { SegmentedControl } from "@mantine/core";
import { Suspense, lazy, useMemo, useState } from "react";
import type { ReactNode } from "react";
import { count } from "../model/words";
import { useKept } from "../parts/kept";
import { SizeMark } from "../parts/Marks";
import { Loading } from "../parts/Vacant";
import type { Change, FileDiff, Finding } from "../protocol";
import { foldReason, readingOrder } from "./fold";
import type { Layout } from "./Patches";

const Patches = lazy(() => import("./Patches"));

const NO_FINDINGS: Finding[] = [];
const LETTERS: Record<Change, [letter: string, colour: string]> = {
  added: ["A", "green"],
  modified: ["M", "blue"],
  deleted: ["D", "red"],
};

/** A list of files over their diffs, with reviewers' findings at their lines. */
export function Changes({ files, findings = NO_FINDINGS }: { files: FileDiff[]; findings?: Finding[] }): ReactNode {
  const [layout, setLayout] = useKept<Layout>("diff layout", "unified");
  const [chosen, setChosen] = useState<ReadonlyMap<string, boolean>>(new Map());
  const [target, setTarget] = useState<{ id: string } | null>(null);
  const ordered = useMemo(() => readingOrder(files), [files]);
  const patches = useMemo(
    () =>
      ordered.flatMap((file) =>
        file.patch === null || file.binary
          ? []
          : { id: file.path, text: file.patch, folded: chosen.get(file.path) ?? foldReason(file) !== null },
      ),
    [ordered, chosen],
  );
  if (files.length === 0) return <p className="vacant">No changes.</p>;

  const fold = (id: string, folded: boolean): void => setChosen(new Map(chosen).set(id, folded));
  const show = (id: string): void => {
    fold(id, false);
    setTarget({ id });
  };
  const total = (side: "added" | "removed"): number => files.reduce((sum, file) => sum + file.size[side], 0);
  return (
    <div className="changes" data-testid="diff">
      <div className="files">
        <div className="row">
          <span className="muted small">{count(files.length, "file")}</span>
          <SizeMark size={{ added: total("added"), removed: total("removed") }} />
          <SegmentedControl<Layout>
            ml="auto"
            size="xs"
            aria-label="Diff layout"
            value={layout}
            onChange={setLayout}
            data={[
              { value: "unified", label: "Unified" },
              { value: "split", label: "Split" },
            ]}
          />
        </div>
        <ul>
          {ordered.map((file) => (
            <li key={file.path}>
              <button
                type="button"
                className="row"
                title={file.path}
                disabled={file.patch === null || file.binary}
                onClick={() => show(file.path)}
                data-testid="diff-file"
              >
                <code className={LETTERS[file.change][1]} title={file.change}>
                  {LETTERS[file.change][0]}
                </code>
                <code className="clip">{file.path}</code>
                <span className="reason muted small">{foldReason(file)}</span>
                {!file.binary && <SizeMark size={file.size} />}
              </button>
            </li>
          ))}
        </ul>
      </div>
      <Suspense fallback={<Loading />}>
        <Patches
          patches={patches}
          layout={layout}
          findings={findings}
          target={target}
          onToggle={(id) => fold(id, !patches.find((patch) => patch.id === id)?.folded)}
        />
      </Suspense>
    </div>
  );
}

/** An edit that an agent asks to make. */
export function ProposedEdit({ diff }: { diff: string }): ReactNode {
  const [folded, setFolded] = useState(false);
  const patches = useMemo(() => [{ id: "the edit", text: diff, folded }], [diff, folded]);
  return (
    <div className="proposed-edit" data-testid="diff">
      <Suspense fallback={<Loading />}>
        <Patches
          patches={patches}
          layout="unified"
          findings={NO_FINDINGS}
          target={null}
          onToggle={() => setFolded(!folded)}
        />
      </Suspense>
    </div>
  );
}
