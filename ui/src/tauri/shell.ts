/** All that the page asks of the desktop shell. No other module knows Tauri. */
import { FailureError } from "../executor/failure";
import { said } from "../executor/said";
import { t } from "../language";
import { commands, events } from "./bindings";
import type { Command, Failure, Numbered, Reply } from "./bindings";

type RunOutcome<T> = { status: "ok"; data: T } | { status: "error"; error: Failure | string };

async function settled<T>(coming: Promise<RunOutcome<T>>): Promise<T> {
  const outcome = await coming;
  if (outcome.status === "ok") return outcome.data;
  // Tauri itself refuses a command that it cannot decode, and does so with a bare string.
  throw typeof outcome.error === "string" ? new Error(outcome.error) : new FailureError(outcome.error);
}

export const { pickFile, pickFolder } = commands;
export const send = (command: Command): Promise<Reply> => settled(commands.send(command));
/** Gives the path that the user chose, or null if they cancelled. */
export const saveText = (name: string, text: string): Promise<string | null> => settled(commands.saveText(name, text));
export const startsAtLogin = (): Promise<boolean> => settled(commands.startsAtLogin());
export const startAtLogin = (on: boolean): Promise<null> => settled(commands.startAtLogin(on));

/** Gives the tray and the native dialogs their texts, and words each notification as it comes. */
export async function translateShell(): Promise<void> {
  await events.wording.listen(({ payload }) => commands.worded(Object.fromEntries(payload.map((text) => [text, said(text)]))));
  return commands.translate({
    Idle: t("Idle"),
    Waiting: t("Waiting"),
    Working: t("Working"),
    "Needs you": t("Needs you"),
    "Open Sereno": t("Open Sereno"),
    Pause: t("Pause"),
    Resume: t("Resume"),
    Stop: t("Stop"),
    "Quit (a run goes on)": t("Quit (a run goes on)"),
    "That did not work": t("That did not work"),
    "The run could not go on": t("The run could not go on"),
    "Choose a PRD or a plan": t("Choose a PRD or a plan"),
    "Choose the project's folder": t("Choose the project's folder"),
  });
}

export interface ShellListeners {
  event(numbered: Numbered): void;
  /** Null means connected anew. */
  connection(failure: Failure | null): void;
}

/** Resolves once nothing that the shell emits can be missed. The listeners last as long as the page. */
export async function listen(listeners: ShellListeners): Promise<void> {
  await Promise.all([
    events.executorEvents.listen(({ payload }) => payload.forEach((numbered) => listeners.event(numbered))),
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
