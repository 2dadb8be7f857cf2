import { Button, Textarea } from "@mantine/core";
import type { ReactNode } from "react";
import { useRequest } from "../executor/useRequest";
import { setShared, useSharedState } from "../hooks/sharedState";
import { t } from "../i18n/catalogue";
import { trimmedOrNull } from "../i18n/format";
import { Dialog } from "./Dialog";
import { FailureNotice } from "./Notice";

interface NoteDialogProps {
  /** Names the note, which stays until it is sent. */
  noteKey: string;
  /** Fills the field until the user types in it. */
  initial?: string;
  title: string;
  label: string;
  action: string;
  children: ReactNode;
  send(note: string | null): Promise<unknown>;
  onClose(): void;
}

/** Confirms an action that can carry a note to the next agent. */
export function NoteDialog(props: NoteDialogProps): ReactNode {
  const { noteKey, initial = "", title, label, action, children, send, onClose } = props;
  const [note, setNote] = useSharedState(noteKey, initial);
  const request = useRequest();
  const submit = (): void =>
    request.run("send", async () => {
      await send(trimmedOrNull(note));
      setShared(noteKey, undefined);
      onClose();
    });
  return (
    <Dialog onClose={onClose} title={title} size={540}>
      <div className="stack">
        {children}
        <Textarea
          label={label}
          autosize
          minRows={4}
          maxRows={12}
          value={note}
          onChange={(event) => setNote(event.currentTarget.value)}
          data-autofocus
          data-testid="note"
        />
        <FailureNotice failure={request.failure} />
        <div className="row end">
          <Button onClick={onClose}>{t("ui-common-cancel")}</Button>
          <Button variant="amber" loading={request.busy !== null} onClick={submit} data-testid="note-send">
            {action}
          </Button>
        </div>
      </div>
    </Dialog>
  );
}
