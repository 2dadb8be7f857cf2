import { Suspense, lazy, useDeferredValue, useMemo, useRef, useState } from "react";
import type { ReactNode } from "react";
import { Markdown } from "../components/Markdown";
import { Loading } from "../components/Placeholders";
import { t, translate } from "../i18n/catalogue";
import type { Mark } from "../protocol";
import { outline } from "./outline";

const Editor = lazy(() => import("./Editor"));

export type View = "read" | "both" | "edit";

interface DocumentProps {
  text: string;
  marks: Mark[];
  view: View;
  onChange?(text: string): void;
}

export function Document({ text, marks, view, onChange }: DocumentProps): ReactNode {
  const settled = useDeferredValue(text);
  const headings = useMemo(() => outline(settled), [settled]);
  const [target, setTarget] = useState<{ line: number } | null>(null);
  const preview = useRef<HTMLElement>(null);
  const jump = (line: number): void => {
    setTarget({ line });
    const heading = headings.findLast((one) => one.line <= line);
    preview.current?.querySelector(`[data-line="${heading?.line}"]`)?.scrollIntoView();
  };
  return (
    <div className="document">
      {(headings.length > 1 || marks.length > 0) && (
        <nav className="outline" aria-label={t("ui-spec-outline")}>
          {marks.length > 0 && (
            <div className="marks">
              <h2 className="section-label">{t("ui-spec-to-look-at")}</h2>
              {marks.map(({ first_line: line, text: reason }, at) => (
                <button
                  key={at}
                  type="button"
                  className="amber"
                  title={translate(reason)}
                  onClick={() => jump(line)}
                  data-testid="mark"
                >
                  <span className="muted small">{t("ui-spec-line", { n: line })}</span>
                  <span className="reason">{translate(reason)}</span>
                </button>
              ))}
            </div>
          )}
          {headings.map(({ text: title, depth, line }) => (
            <button
              key={line}
              type="button"
              className="truncate"
              data-depth={depth}
              title={title}
              onClick={() => jump(line)}
            >
              {title}
            </button>
          ))}
        </nav>
      )}
      {view !== "read" && (
        <Suspense fallback={<Loading />}>
          <Editor text={text} marks={marks} target={target} onChange={onChange} />
        </Suspense>
      )}
      {view !== "edit" && (
        <section ref={preview} className="preview" aria-label={t("ui-spec-preview")} tabIndex={0} data-testid="preview">
          {/\bRN?F-\d|\(PRD \d/.test(settled) && (
            <p className="muted small legend" data-testid="spec-legend">
              {t("ui-spec-legend")}
            </p>
          )}
          <Markdown text={settled} />
        </section>
      )}
    </div>
  );
}
