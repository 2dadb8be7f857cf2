/** The machine that the current screen is about. Commands on settings, keys and agents go to it. */
import { createContext, use } from "react";

/** A remote's name, or null for this machine. */
export type MachineName = string | null;

export const MachineContext = createContext<MachineName>(null);

/** Why nothing can be done on this screen now. Null while its machine is online. */
export const OfflineContext = createContext<string | null>(null);

let current: MachineName = null;

/** For code outside a render, which cannot read the context. */
export function currentMachine(): MachineName {
  return current;
}

export function setCurrentMachine(name: MachineName): void {
  current = name;
}

export function useMachine(): MachineName {
  return use(MachineContext);
}
