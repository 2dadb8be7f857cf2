import type { Command, Failure, Numbered, Reply } from "../protocol";

export interface Listeners {
  event(numbered: Numbered): void;
  /** Null means that a new connection is up. */
  connection(failure: Failure | null): void;
}

/** The UI's only way to the executor. */
export interface Transport {
  /** A command about settings goes to `machine`. Throws a `FailureError`. */
  send(command: Command, machine: string | null): Promise<Reply>;
  /** Resolves once no event can be missed. The listeners last as long as the page. */
  listen(listeners: Listeners): Promise<void>;
}
