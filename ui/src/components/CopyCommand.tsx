import type { ReactNode } from "react";
import { t, translate } from "../i18n/catalogue";
import type { Message } from "../protocol";
import { Copy } from "./Copy";

/** What the message has in backticks. */
export function commandIn(message: Message): string | null {
  return /`([^`\n]+)`/.exec(translate(message))?.[1] ?? null;
}

/** For a command that Sereno cannot run for the user, as when it needs root. */
export function CopyCommand({ message }: { message: Message }): ReactNode {
  const command = commandIn(message);
  return command && <Copy text={command}>{t("ui-common-copy-command")}</Copy>;
}
