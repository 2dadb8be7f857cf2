import type { Command, Replies } from "../protocol";
import { toFailure } from "./failure";
import { currentMachine } from "./machine";
import { SnapshotStore } from "./store";
import type { Transport } from "./transport";

export type ReplyTo<C extends Command> = Replies[C["type"]];

/** The commands whose reply is a `T`. */
export type CommandFor<T> = Extract<
  Command,
  { type: { [K in keyof Replies]: Replies[K] extends T ? K : never }[keyof Replies] }
>;

let transport: Transport;

/** Throws a `FailureError`. */
export async function send<C extends Command>(command: C, machine = currentMachine()): Promise<ReplyTo<C>> {
  const reply = await transport.send(command, machine);
  return ("value" in reply ? reply.value : null) as ReplyTo<C>;
}

export const store = new SnapshotStore(() => send({ type: "snapshot" }));

/** Also waits until the store shows the command's effect, since a reply can arrive before its events. */
export async function sendAndSync<C extends Command>(command: C): Promise<ReplyTo<C>> {
  const value = await send(command);
  await store.refresh();
  return value;
}

/** Fails while anything runs. Asking for a snapshot starts the next executor. */
export async function restartExecutor(): Promise<void> {
  await send({ type: "shutdown", if_idle: true });
  await store.refresh();
}

/** Call it before any command is sent. Resolves once the first snapshot has been requested. */
export function connect(through: Transport): Promise<void> {
  transport = through;
  return transport.listen(store).then(
    () => void store.refresh(),
    (thrown: unknown) => store.connection(toFailure(thrown)),
  );
}
