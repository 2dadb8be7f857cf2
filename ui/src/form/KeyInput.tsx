import { Button, Checkbox, PasswordInput } from "@mantine/core";
import { useEffect, useRef } from "react";
import type { ReactNode } from "react";
import { FailureNotice } from "../components/Notice";
import { t } from "../i18n/catalogue";
import type { Failure } from "../protocol";

export interface TypedKey {
  text: string;
  /** Keep it only until the executor exits. */
  inMemory: boolean;
}

export const NO_KEY: TypedKey = { text: "", inMemory: false };

interface KeyInputProps {
  label: string;
  description?: string | undefined;
  error?: ReactNode;
  takesFocus?: boolean;
  value: TypedKey;
  onChange(key: TypedKey): void;
}

export function KeyInput({ value, onChange, takesFocus = false, ...texts }: KeyInputProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  useEffect(() => {
    if (takesFocus) input.current?.focus();
  }, [takesFocus]);
  return (
    <div className="stack tight wide">
      <PasswordInput
        {...texts}
        ref={input}
        inputWrapperOrder={["label", "input", "error", "description"]}
        placeholder={value.inMemory ? t("ui-agent-is-stored-nowhere") : t("ui-common-stored-in-keychain")}
        autoComplete="off"
        visibilityToggleButtonProps={{ "aria-label": t("ui-agent-show-the-key") }}
        value={value.text}
        onChange={(event) => onChange({ ...value, text: event.currentTarget.value })}
        data-testid="agent-key"
      />
      <Checkbox
        label={t("ui-agent-memory-only-option")}
        checked={value.inMemory}
        onChange={() => onChange({ ...value, inMemory: !value.inMemory })}
        data-testid="key-for-session"
      />
    </div>
  );
}

/** A failure to store a key, with an offer to keep it in memory if the keychain is absent or locked. */
export function KeyFailure({
  failure,
  keepInMemory,
  onRetry,
}: {
  failure: Failure | null;
  keepInMemory(): void;
  onRetry?: () => void;
}): ReactNode {
  const offer = (failure?.code === "keychain_absent" || failure?.code === "keychain_locked") && (
    <Button size="xs" onClick={keepInMemory} data-testid="key-in-memory">
      {t("ui-agent-keep-key-in-memory")}
    </Button>
  );
  return <FailureNotice failure={failure} actions={offer} onRetry={onRetry} />;
}
