import { t } from "../language";
import type { Command, Reply } from "../protocol";
import { listen, send } from "../tauri/shell";
import { toFailure, failureError } from "./failure";
import { SnapshotStore } from "./store";

export type ReplyType = Reply["type"];
export type ValueOf<T extends ReplyType> = Extract<Reply, { type: T }> extends { value: infer V } ? V : undefined;

/** Sends a command and gives its reply's value. Throws a `Refusal`. */
export async function send<T extends ReplyType>(command: Command, expected: T): Promise<ValueOf<T>> {
  const reply = await send(command);
  if (reply.type !== expected) {
    const message = t("the executor gave the wrong kind of answer to {{command}}", { command: command.type });
    throw failureError("version", message, t("quit Sereno and open it again"));
  }
  return ("value" in reply ? reply.value : undefined) as ValueOf<T>;
}

export const store = new SnapshotStore(() => send({ type: "snapshot" }, "snapshot"));

/** As `ask`, and waits until the mirror shows the outcome, since a reply can overtake its events. */
export async function sendAndSync<T extends ReplyType>(command: Command, expected: T): Promise<ValueOf<T>> {
  const value = await send(command, expected);
  await store.refresh();
  return value;
}

/** Resolves once the first snapshot has been asked for. */
export function connect(): Promise<void> {
  return listen(store).then(
    () => void store.refresh(),
    (thrown: unknown) => store.connection(toFailure(thrown)),
  );
}
