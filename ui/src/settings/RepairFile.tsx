import { Button, Textarea } from "@mantine/core";
import { useRef, useState } from "react";
import type { ReactNode } from "react";
import { ConfirmDialog } from "../components/ConfirmDialog";
import { ExplainedButton } from "../components/ExplainedButton";
import { Notice } from "../components/Notice";
import { Loaded } from "../components/Placeholders";
import { sentence } from "../components/sentence";
import { queryClient, useReply } from "../executor/query";
import { updateSettings } from "../executor/settings";
import { useRequest } from "../executor/useRequest";
import { useSecret } from "../hooks/useSecret";
import { t } from "../i18n/catalogue";
import type { BrokenSettings, Failure } from "../protocol";

function selectLine(area: HTMLTextAreaElement, line: number): void {
  const lines = area.value.split("\n");
  const end = lines.slice(0, line).join("\n").length;
  area.focus();
  area.setSelectionRange(end - (lines[line - 1]?.length ?? 0), end);
  area.scrollTop = (area.scrollHeight * (line - 1)) / lines.length - area.clientHeight / 2;
}

/** Not a `FailureNotice`, whose button would lead to this screen. */
function Fault({ fault, onLine }: { fault: Failure; onLine(line: number): void }): ReactNode {
  const line = Number(/:(\d+)$/.exec(fault.place ?? "")?.[1] ?? 0);
  const goToLine = line > 0 && (
    <Button size="xs" onClick={() => onLine(line)} data-testid="repair-line">
      {t("ui-settings-repair-go-to-line", { line })}
    </Button>
  );
  return (
    <Notice tone="red" title={sentence(fault.message)} actions={goToLine} testId="repair-fault">
      {fault.hint && sentence(fault.hint)}
    </Notice>
  );
}

interface RepairEditorProps {
  broken: BrokenSettings;
  /** What is typed is kept under this name until it is saved. */
  draftKey: string;
  help: string;
  /** What saving an empty text does, if that is on offer. */
  reset: { label: string; help: string } | false;
  onSave(text: string): Promise<unknown>;
}

export function RepairEditor({ broken, draftKey, help, reset, onSave }: RepairEditorProps): ReactNode {
  const { text: old, fault } = broken;
  const request = useRequest();
  // The mistake may be a key that was pasted into the file.
  const [typed, setTyped] = useSecret<string | null>(draftKey, null);
  const [isResetting, setIsResetting] = useState(false);
  const area = useRef<HTMLTextAreaElement>(null);
  const save = async (text: string): Promise<void> => {
    await onSave(text);
    setTyped(null);
    await queryClient.refetchQueries({ type: "active", predicate: ({ state }) => state.error !== null });
  };
  return (
    <div className="stack">
      <Fault fault={request.failure ?? fault} onLine={(line) => area.current && selectLine(area.current, line)} />
      <Textarea
        ref={area}
        label={t("ui-settings-repair-text")}
        description={help}
        rows={16}
        spellCheck={false}
        styles={{ input: { fontFamily: "var(--mantine-font-family-monospace)", whiteSpace: "pre" } }}
        value={typed ?? old}
        onChange={(event) => setTyped(event.currentTarget.value)}
        data-testid="repair-text"
      />
      <div className="row end">
        {reset && (
          <Button variant="subtle" onClick={() => setIsResetting(true)} data-testid="repair-reset">
            {reset.label}
          </Button>
        )}
        <ExplainedButton
          variant="amber"
          disabledReason={typed === null && t("ui-settings-unchanged")}
          {...request.button("save", () => save(typed ?? old))}
          data-testid="repair-save"
        >
          {t("ui-common-save")}
        </ExplainedButton>
      </div>
      {isResetting && reset && (
        <ConfirmDialog
          title={reset.label}
          action={reset.label}
          testId="repair-reset"
          onConfirm={() => save("")}
          onClose={() => setIsResetting(false)}
        >
          <p>{reset.help}</p>
        </ConfirmDialog>
      )}
    </div>
  );
}

/** Stands in for the forms while the settings file has a mistake. */
export function RepairFile({ onReadAgain }: { onReadAgain(): void }): ReactNode {
  const query = useReply({ type: "broken_settings" });
  return (
    <>
      <Loaded query={query}>
        {(broken) => (
          <RepairEditor
            key={broken.text}
            broken={broken}
            draftKey="repair"
            help={t("ui-settings-repair-help", { backup: broken.backup })}
            reset={{
              label: t("ui-settings-repair-reset"),
              help: t("ui-settings-repair-reset-help", { backup: broken.backup }),
            }}
            onSave={(text) => updateSettings({ type: "repair_settings", old: broken.text, text })}
          />
        )}
      </Loaded>
      <div className="row">
        <Button onClick={onReadAgain}>{t("ui-settings-read-it-again")}</Button>
      </div>
    </>
  );
}
