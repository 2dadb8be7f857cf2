import type { ReactNode } from "react";

/** A command or a path. A line would otherwise break after the dash of a flag. */
export function Code({ text, className }: { text: string; className?: string }): ReactNode {
  return (
    <code className={className}>
      {text.split(/(\s)(-\S+)/).map((part, at) =>
        at % 3 === 2 ? (
          <span key={at} className="nowrap">
            {part}
          </span>
        ) : (
          part
        ),
      )}
    </code>
  );
}
