import { memo, useEffect, useEffectEvent, useMemo, useRef } from "react";
import type { ReactNode } from "react";
import ReactMarkdown from "react-markdown";
import type { Components, ExtraProps } from "react-markdown";
import remarkGfm from "remark-gfm";
import { t } from "../i18n/catalogue";
import { LongList } from "./LongList";
import { partsOf } from "./markdownParts";

function heading(Tag: "h1" | "h2" | "h3") {
  return function Heading({ node, children }: ExtraProps & { children?: ReactNode }): ReactNode {
    return <Tag data-line={node?.position?.start.line}>{children}</Tag>;
  };
}

const COMPONENTS: Components = {
  a: ({ href, children }) => (
    <span className="address" title={href}>
      {children}
    </span>
  ),
  img: ({ alt }) => (
    <span className="muted">[{alt ? t("ui-common-image-with-alt", { alt }) : t("ui-common-image")}]</span>
  ),
  h1: heading("h1"),
  h2: heading("h2"),
  h3: heading("h3"),
};

const PLUGINS = [remarkGfm];
/** In characters. A longer text is parsed in parts, so that an edit costs only its own part. */
const MOST_PARSED_WHOLE = 15_000;

const Parsed = memo(function Parsed({ text }: { text: string }): ReactNode {
  return (
    <ReactMarkdown components={COMPONENTS} remarkPlugins={PLUGINS}>
      {text}
    </ReactMarkdown>
  );
});

interface MarkdownProps {
  text: string;
  /** The line of the heading to scroll to; a new object scrolls again. */
  target?: { line: number } | null;
}

/** Markdown from anyone: its HTML stays text, its images are not loaded and its links lead nowhere. */
export const Markdown = memo(function Markdown({ text, target }: MarkdownProps): ReactNode {
  const parts = useMemo(() => (text.length > MOST_PARSED_WHOLE ? partsOf(text) : null), [text]);
  const at = parts?.findLastIndex(({ line }) => line <= (target?.line ?? 0)) ?? -1;
  const root = useRef<HTMLDivElement>(null);
  const scroll = useEffectEvent((line: number) => {
    root.current?.querySelector(parts ? `[data-part="${at}"]` : `[data-line="${line}"]`)?.scrollIntoView();
  });
  useEffect(() => {
    if (target) scroll(target.line);
  }, [target]);
  return (
    <div ref={root} className="markdown">
      {parts ? (
        <LongList
          as="div"
          items={parts}
          estimate={(part) => 40 + part.text.length / 2}
          target={{ key: target, at, align: "start" }}
          renderRow={(part, index) => (
            <div key={index} data-part={index} style={{ display: "flow-root" }}>
              <Parsed text={part.text} />
            </div>
          )}
        />
      ) : (
        <Parsed text={text} />
      )}
    </div>
  );
});
