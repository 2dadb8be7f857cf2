import type { Command, Reply } from "../protocol";
import { toFailure } from "./failure";
import { SnapshotStore } from "./store";
import type { Transport } from "./transport";

export type ReplyType = Reply["type"];
export type ValueOf<T extends ReplyType> = Extract<Reply, { type: T }> extends { value: infer V } ? V : undefined;

let transport: Transport;

/** Throws a `FailureError`. */
export async function send<T extends ReplyType>(command: Command, _expected: T): Promise<ValueOf<T>> {
  const reply = await transport.send(command);
  return ("value" in reply ? reply.value : undefined) as ValueOf<T>;
}

export const store = new SnapshotStore(() => send({ type: "snapshot" }, "snapshot"));

/** Also waits until the store shows the command's effect, since a reply can arrive before its events. */
export async function sendAndSync<T extends ReplyType>(command: Command, expected: T): Promise<ValueOf<T>> {
  const value = await send(command, expected);
  await store.refresh();
  return value;
}

/** Call it before any command is sent. Resolves once the first snapshot has been requested. */
export function connect(through: Transport): Promise<void> {
  transport = through;
  return transport.listen(store).then(
    () => void store.refresh(),
    (thrown: unknown) => store.connection(toFailure(thrown)),
  );
}
