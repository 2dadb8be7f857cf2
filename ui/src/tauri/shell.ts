/** All that the page asks of the desktop shell. No other module knows Tauri. */
import { commands, events } from "./bindings";
import { FailureError } from "../executor/failure";
import type { Transport } from "../executor/transport";
import type { Failure } from "../protocol";

type Result<T> = { status: "ok"; data: T } | { status: "error"; error: Failure | string };

async function unwrap<T>(pending: Promise<Result<T>>): Promise<T> {
  const result = await pending;
  if (result.status === "ok") return result.data;
  // Tauri itself refuses a command that it cannot decode, and does so with a bare string.
  throw typeof result.error === "string" ? new Error(result.error) : new FailureError(result.error);
}

export const tauriTransport: Transport = {
  send: (command, machine) => unwrap(commands.send(command, machine)),
  async listen(listeners) {
    await Promise.all([
      events.executorEvents.listen(({ payload }) => payload.forEach((numbered) => listeners.event(numbered))),
      events.connection.listen(({ payload }) => listeners.connection(payload.failure)),
    ]);
  },
};

export const { pickFile, pickFolder, setLanguage } = commands;
/** Gives the path that the user chose, or null if they cancelled. */
export const saveText = (name: string, text: string): Promise<string | null> => unwrap(commands.saveText(name, text));
export const openInBrowser = (address: string): Promise<null> => unwrap(commands.openInBrowser(address));
export const startsAtLogin = (): Promise<boolean> => unwrap(commands.startsAtLogin());
export const startAtLogin = (on: boolean): Promise<null> => unwrap(commands.startAtLogin(on));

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
