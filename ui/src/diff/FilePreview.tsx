import type { ReactNode } from "react";
import { useReply } from "../executor/hooks";
import { language, t } from "../language";
import { Loaded } from "../components/Placeholders";
import type { Command } from "../protocol";

const EXCERPT = 4000;

function formatNumber(n: number): string {
  return n.toLocaleString(language());
}

/** A file that has no lines to compare: an image, the start of a huge text, or the size of anything else. */
export function FilePreview({ command, name }: { command: Command; name: string }): ReactNode {
  const content = useReply(command, "file");
  return (
    <Loaded query={content}>
      {(file) => {
        if (file.type === "image")
          return <img className="image-preview" alt={name} src={`data:${file.mime};base64,${file.base64}`} />;
        if (file.type === "absent") return <p className="muted small">{t("It is not stored on this machine.")}</p>;
        if (file.type === "unshown")
          return <p className="muted small">{t("{{n}} bytes, which cannot be shown", { n: formatNumber(file.bytes) })}</p>;
        return (
          <div data-testid="excerpt">
            {file.text.length > EXCERPT && (
              <p className="muted small">
                {t("The first {{n}} of {{all}} characters", { n: formatNumber(EXCERPT), all: formatNumber(file.text.length) })}
              </p>
            )}
            <pre className="prose">{file.text.slice(0, EXCERPT)}</pre>
          </div>
        );
      }}
    </Loaded>
  );
}
