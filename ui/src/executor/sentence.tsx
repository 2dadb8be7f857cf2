import type { ReactNode } from "react";
import { Code } from "../components/Code";
import { said } from "./said";

/** The executor writes English in lower case, with commands in backticks. A first word like a path is left as it is. */
export function sentence(text: string): ReactNode {
  const parts = said(text)
    .replace(/^\p{Ll}(?=\p{Ll}*,? )/u, (first) => first.toUpperCase())
    .split(/`([^`\n]+)`/);
  return parts.map((part, at) => (at % 2 === 1 ? <Code key={at} text={part} /> : part));
}
