import type { ReactNode } from "react";
import { translate } from "../i18n/catalogue";
import type { Message } from "../protocol";
import { Code } from "./Code";

/** A message with what is in backticks drawn as code. */
export function withCode(message: Message): ReactNode {
  const parts = translate(message).split(/`([^`\n]+)`/);
  return parts.map((part, at) => (at % 2 === 1 ? <Code key={at} text={part} /> : part));
}

/** Also capitalises the message, unless it starts with something like a path. */
export function sentence(message: Message): ReactNode {
  return withCode(translate(message).replace(/^\p{Ll}(?=\p{Ll}*,? )/u, (first) => first.toUpperCase()));
}
