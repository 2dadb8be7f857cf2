import { useEffect, useState } from "react";
import { setShared, useSharedState } from "../hooks/sharedState";
import type { Command, Failure, SettingsView } from "../protocol";
import { toFailure } from "./failure";
import type { Query } from "./hooks";
import { send } from "./client";

/** Sends a command that replies with the settings, and shows them wherever they appear. */
export async function updateSettings(command: Command): Promise<SettingsView> {
  const settings = await send(command, "settings");
  setShared("settings", settings);
  return settings;
}

/** No event tells of a change to the settings, so each view of them reads them again as it opens. */
export function useSettings(): Query<SettingsView> {
  const [value] = useSharedState<SettingsView | null>("settings", null);
  const [failure, setFailure] = useState<Failure | null>(null);
  useEffect(() => read(setFailure), []);
  return { value: failure ? null : value, failure, retry: () => read(setFailure) };
}

function read(report: (failure: Failure | null) => void): void {
  updateSettings({ type: "settings" }).then(
    () => report(null),
    (thrown: unknown) => report(toFailure(thrown)),
  );
}
