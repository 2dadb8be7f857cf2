import { argumentOf } from "../i18n/catalogue";
import type { Message } from "../protocol";

/** A hint on getting a sandbox, without its advice on `allow_unconfined`: the app has a checkbox for that. */
export function remedy(hint: Message): Message {
  return argumentOf(hint, "hint") ?? hint;
}
