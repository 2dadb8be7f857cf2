import type { Message } from "../protocol";

/** A hint on getting a sandbox, without its advice on `allow_unconfined`: the app has a checkbox for that. */
export function remedy(hint: Message): Message {
  const inner = typeof hint === "string" ? undefined : hint.args.hint;
  return typeof inner === "string" || (typeof inner === "object" && "code" in inner) ? inner : hint;
}
