/** What belongs to the app, and not to the executor. */
import { Checkbox, SegmentedControl, useMantineColorScheme } from "@mantine/core";
import type { MantineColorScheme } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { FailureNotice } from "../components/Notice";
import { toFailure } from "../executor/failure";
import { queryClient } from "../executor/query";
import { useRequest } from "../executor/useRequest";
import { t } from "../i18n/catalogue";
import { chooseLanguage, language } from "../i18n/language";
import type { Language } from "../protocol";
import { startAtLogin, startsAtLogin } from "../tauri/shell";

export const THEMES: [MantineColorScheme, string][] = [
  ["auto", t("ui-settings-system")],
  ["light", t("ui-settings-light")],
  ["dark", t("ui-settings-dark")],
];
export const LANGUAGES: [Language, string][] = [
  ["en", "English"],
  ["es", "Español"],
];

interface ChoiceProps<T> {
  label: string;
  among: [T, string][];
  value: T;
  onChange(value: T): void;
}

function Choice<T extends string>({ label, among, value, onChange }: ChoiceProps<T>): ReactNode {
  return (
    <div className="row">
      <p className="grow">{label}</p>
      <SegmentedControl<T>
        size="xs"
        aria-label={label}
        value={value}
        onChange={onChange}
        data={among.map(([each, name]) => ({ value: each, label: <span data-testid={`choose-${each}`}>{name}</span> }))}
      />
    </div>
  );
}

function AtLogin(): ReactNode {
  const { data: on, error, refetch } = useQuery({ queryKey: ["starts at login"], queryFn: startsAtLogin }, queryClient);
  const request = useRequest();
  const toggle = (): void => request.run("toggle", () => startAtLogin(!on).then(() => refetch()));
  return (
    <div className="stack">
      <Checkbox
        label={t("ui-settings-start-at-login")}
        description={t("ui-settings-start-at-login-help")}
        checked={on === true}
        disabled={on === undefined}
        onChange={toggle}
        data-testid="at-login"
      />
      <FailureNotice failure={request.failure ?? (error && toFailure(error))} />
    </div>
  );
}

export function Preferences(): ReactNode {
  const { colorScheme, setColorScheme } = useMantineColorScheme();
  return (
    <div className="panel rows">
      <Choice label={t("ui-common-theme")} among={THEMES} value={colorScheme} onChange={setColorScheme} />
      <Choice label={t("ui-common-language")} among={LANGUAGES} value={language()} onChange={chooseLanguage} />
      <AtLogin />
    </div>
  );
}
