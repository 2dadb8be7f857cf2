import { t } from "../i18n/catalogue";
import type { KeyState } from "../protocol";

export const KEY_STATES: Record<KeyState, [label: string, colour: string]> = {
  not_needed: [t("ui-agent-no-key-needed"), "muted"],
  missing: [t("ui-agent-key-missing"), "red"],
  in_keychain: [t("ui-agent-key-in-the-keychain"), "green"],
  encrypted: [t("ui-machines-key-encrypted"), "green"],
  in_environment: [t("ui-agent-key-from-the-environment"), "green"],
  from_command: [t("ui-agent-key-from-a-command"), "green"],
  in_memory: [t("ui-agent-key-in-memory-only"), "amber"],
};

export function isStored(key: KeyState): boolean {
  return key === "in_keychain" || key === "encrypted" || key === "in_memory";
}
