import type { ReactNode } from "react";
import { Loaded } from "../components/Placeholders";
import type { CommandFor } from "../executor/client";
import { useReply } from "../executor/query";
import { t } from "../i18n/catalogue";
import { language } from "../i18n/language";
import type { FileContent } from "../protocol";

const EXCERPT = 4000;

function formatNumber(n: number): string {
  return n.toLocaleString(language());
}

/** A file that has no lines to compare: an image, the start of a huge text, or the size of anything else. */
export function FilePreview({ command, name }: { command: CommandFor<FileContent>; name: string }): ReactNode {
  const content = useReply(command);
  return (
    <Loaded query={content}>
      {(file) => {
        if (file.type === "image")
          return <img className="image-preview" alt={name} src={`data:${file.mime};base64,${file.base64}`} />;
        if (file.type === "absent") return <p className="muted small">{t("ui-diff-not-stored")}</p>;
        if (file.type === "unshown")
          return <p className="muted small">{t("ui-diff-unshown-bytes", { n: formatNumber(file.bytes) })}</p>;
        return (
          <div data-testid="excerpt">
            {file.text.length > EXCERPT && (
              <p className="muted small">
                {t("ui-diff-excerpt", { n: formatNumber(EXCERPT), all: formatNumber(file.text.length) })}
              </p>
            )}
            <pre className="prose">{file.text.slice(0, EXCERPT)}</pre>
          </div>
        );
      }}
    </Loaded>
  );
}
