import { memo } from "react";
import type { ReactNode } from "react";
import ReactMarkdown from "react-markdown";
import type { Components, ExtraProps } from "react-markdown";
import remarkGfm from "remark-gfm";
import { t } from "../i18n/catalogue";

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

/** Markdown from anyone: its HTML stays text, its images are not loaded and its links lead nowhere. */
export const Markdown = memo(function Markdown({ text }: { text: string }): ReactNode {
  return (
    <div className="markdown">
      <ReactMarkdown components={COMPONENTS} remarkPlugins={PLUGINS}>
        {text}
      </ReactMarkdown>
    </div>
  );
});
