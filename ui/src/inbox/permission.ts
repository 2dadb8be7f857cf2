import { t } from "../language";
import type { Permission } from "../protocol";

/** Characters that hide or reorder text on screen, so that a command could read as another. */
const INVISIBLE = /(?![\n\t])[\p{Cc}\p{Cf}]/gu;

function visible(text: string): string {
  return text.replace(INVISIBLE, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}

export function verbAndObject(permission: Permission): [verb: string, object: string] {
  if (permission.type === "host") return [t("Reach"), visible(permission.host)];
  const { action } = permission;
  if (action.type === "run") return [t("Run the command"), visible(action.command)];
  if (action.type === "tool") return [t("Call"), visible(`${action.server}: ${action.tool}\n${action.input}`)];
  return action.type === "read" ? [t("Read"), visible(action.path)] : [t("Edit"), visible(action.paths.join("\n"))];
}
