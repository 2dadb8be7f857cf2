import { NativeSelect } from "@mantine/core";
import type { NativeSelectProps } from "@mantine/core";
import type { ReactNode } from "react";
import type { MachineName } from "../executor/machine";
import { useReply } from "../executor/query";
import type { Query } from "../executor/query";
import { t } from "../i18n/catalogue";
import type { RemoteEntry } from "../protocol";

export const LIST_REMOTES = { type: "remotes" } as const;

export function useRemotes(): Query<RemoteEntry[]> {
  return useReply(LIST_REMOTES);
}

type Props = Omit<NativeSelectProps, "value" | "onChange"> & {
  remotes: RemoteEntry[];
  value: MachineName;
  onChange(name: MachineName): void;
};

export function MachineSelect({ remotes, value, onChange, ...select }: Props): ReactNode {
  const names = new Set([...remotes.map(({ name }) => name), ...(value === null ? [] : [value])]);
  return (
    <NativeSelect
      aria-label={t("ui-machines-machine")}
      {...select}
      data={[{ value: "", label: t("ui-machines-this-machine") }, ...names]}
      value={value ?? ""}
      onChange={(event) => onChange(event.currentTarget.value || null)}
    />
  );
}
