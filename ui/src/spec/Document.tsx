import { Suspense, lazy, useDeferredValue, useMemo, useState } from "react";
import type { ReactNode } from "react";
import { LongList } from "../components/LongList";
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
  const [heading, setHeading] = useState<{ line: number } | null>(null);
  const jump = (line: number): void => {
    setTarget({ line });
    setHeading({ line: headings.findLast((one) => one.line <= line)?.line ?? 0 });
  };
  return (
    <div className="document">
      {(headings.length > 1 || marks.length > 0) && (
        <nav className="outline" aria-label={t("ui-spec-outline")}>
          {marks.length > 0 && (
            <div className="marks">
              <h2 className="section-label">{t("ui-spec-to-look-at")}</h2>
              <LongList
                as="div"
                items={marks}
                estimate={() => 66}
                renderRow={({ first_line: line, text: reason }, at) => (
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
                )}
              />
            </div>
          )}
          <LongList
            as="div"
            items={headings}
            estimate={() => 27}
            renderRow={({ text: title, depth, line }) => (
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
            )}
          />
        </nav>
      )}
      {view !== "read" && (
        <Suspense fallback={<Loading />}>
          <Editor text={text} marks={marks} target={target} onChange={onChange} />
        </Suspense>
      )}
      {view !== "edit" && (
        <section className="preview" aria-label={t("ui-spec-preview")} tabIndex={0} data-testid="preview">
          {/\bRN?F-\d|\(PRD \d/.test(settled) && (
            <p className="muted small legend" data-testid="spec-legend">
              {t("ui-spec-legend")}
            </p>
          )}
          <Markdown text={settled} target={heading} />
        </section>
      )}
    </div>
  );
}
