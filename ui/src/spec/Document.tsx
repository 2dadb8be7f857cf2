import { Suspense, lazy, useDeferredValue, useMemo, useRef, useState } from "react";
import type { ReactNode } from "react";
import { Markdown } from "../parts/Markdown";
import { Loading } from "../parts/Vacant";
import { outline } from "./outline";

const Editor = lazy(() => import("./Editor"));

export type View = "read" | "both" | "edit";

interface DocumentProps {
  text: string;
  view: View;
  onChange?(text: string): void;
}

export function Document({ text, view, onChange }: DocumentProps): ReactNode {
  const settled = useDeferredValue(text);
  const headings = useMemo(() => outline(settled), [settled]);
  const [target, setTarget] = useState<{ line: number } | null>(null);
  const preview = useRef<HTMLElement>(null);
  const jump = (line: number): void => {
    setTarget({ line });
    preview.current?.querySelector(`[data-line="${line}"]`)?.scrollIntoView();
  };
  return (
    <div className="document">
      {headings.length > 1 && (
        <nav className="outline" aria-label="Outline">
          {headings.map(({ text: title, depth, line }) => (
            <button
              key={line}
              type="button"
              className="clip"
              data-depth={depth}
              title={title}
              onClick={() => jump(line)}
            >
              {title}
            </button>
          ))}
        </nav>
      )}
      {view !== "read" && onChange && (
        <Suspense fallback={<Loading />}>
          <Editor text={text} target={target} onChange={onChange} />
        </Suspense>
      )}
      {view !== "edit" && (
        <section ref={preview} className="preview" aria-label="Preview" tabIndex={0} data-testid="preview">
          <Markdown text={settled} />
        </section>
      )}
    </div>
  );
}
