import type { SettingsView } from "../protocol";
import { send } from "./client";
import type { CommandFor } from "./client";
import { currentMachine } from "./machine";
import { queryClient, setReply, useReply } from "./query";
import type { Query } from "./query";

export const READ_SETTINGS = { type: "settings" } as const;

// No event reports a change to the settings, so each component refetches them as it mounts, and shows these meanwhile.
queryClient.setQueryDefaults([READ_SETTINGS], { gcTime: Infinity });

/** Sends a command that replies with the settings, and updates every component that shows them. */
export async function updateSettings(command: CommandFor<SettingsView>): Promise<SettingsView> {
  const machine = currentMachine();
  const settings = await send(command, machine);
  await setReply(READ_SETTINGS, settings, machine);
  return settings;
}

export function useSettings(): Query<SettingsView> {
  return useReply(READ_SETTINGS);
}
