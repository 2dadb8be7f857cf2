import { Textarea } from "@mantine/core";
import type { ReactNode } from "react";
import { setShared, useSharedState } from "../hooks/sharedState";
import { trimmedOrNull } from "../i18n/format";
import { ConfirmDialog } from "./ConfirmDialog";
import type { ConfirmDialogProps } from "./ConfirmDialog";

interface NoteDialogProps extends Omit<ConfirmDialogProps, "testId" | "onConfirm"> {
  /** Names the note, which stays until it is sent. */
  noteKey: string;
  /** Fills the field until the user types in it. */
  initial?: string;
  label: string;
  send(note: string | null): Promise<unknown>;
}

/** Confirms an action that can carry a note to the next agent. */
export function NoteDialog({ noteKey, initial = "", label, children, send, ...dialog }: NoteDialogProps): ReactNode {
  const [note, setNote] = useSharedState(noteKey, initial);
  const submit = (): Promise<void> => send(trimmedOrNull(note)).then(() => setShared(noteKey, undefined));
  return (
    <ConfirmDialog {...dialog} testId="note" onConfirm={submit}>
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
    </ConfirmDialog>
  );
}
