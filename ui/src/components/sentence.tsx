import type { ReactNode } from "react";
import { translate } from "../i18n/catalogue";
import type { Message } from "../protocol";
import { Code } from "./Code";

/** Capitalises a message, unless it starts with something like a path, and draws what is in backticks as code. */
export function sentence(message: Message): ReactNode {
  const parts = translate(message)
    .replace(/^\p{Ll}(?=\p{Ll}*,? )/u, (first) => first.toUpperCase())
    .split(/`([^`\n]+)`/);
  return parts.map((part, at) => (at % 2 === 1 ? <Code key={at} text={part} /> : part));
}
