/** All that the page asks of the desktop shell. No other module knows Tauri. */
import { commands, events } from "./bindings";
import type { Failure, Numbered } from "./bindings";

export const { send, pickFile, pickFolder } = commands;

export interface ShellListeners {
  event(numbered: Numbered): void;
  /** Null means connected anew. */
  connection(failure: Failure | null): void;
}

/** Resolves once nothing that the shell emits can be missed. The listeners last as long as the page. */
export async function listen(listeners: ShellListeners): Promise<void> {
  await Promise.all([
    events.executorEvent.listen(({ payload }) => listeners.event(payload)),
    events.connection.listen(({ payload }) => listeners.connection(payload.failure)),
  ]);
}

export interface DragListeners {
  hovering(over: boolean): void;
  dropped(paths: string[]): void;
}

export function onFileDrag(listeners: DragListeners): () => void {
  const listening = events.fileDrag.listen(({ payload }) => {
    listeners.hovering(payload.type === "over");
    if (payload.type === "dropped") listeners.dropped(payload.paths);
  });
  return () => void listening.then((stop) => stop());
}
