/** What belongs to the app, and not to the executor. */
import { Checkbox, SegmentedControl, useMantineColorScheme } from "@mantine/core";
import type { MantineColorScheme } from "@mantine/core";
import { useEffect, useState } from "react";
import type { ReactNode } from "react";
import { toFailure } from "../executor/failure";
import { chooseLanguage, language, t } from "../language";
import type { Language } from "../language";
import { FailureNotice } from "../components/Notice";
import type { Failure } from "../protocol";
import { startAtLogin, startsAtLogin } from "../tauri/shell";

export const THEMES: [MantineColorScheme, string][] = [
  ["auto", t("System")],
  ["light", t("Light")],
  ["dark", t("Dark")],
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
  const [on, setOn] = useState<boolean | null>(null);
  const [failure, setFailure] = useState<Failure | null>(null);
  useEffect(() => void startsAtLogin().then(setOn, (thrown: unknown) => setFailure(toFailure(thrown))), []);
  const toggle = (): void => {
    setFailure(null);
    startAtLogin(!on).then(
      () => setOn(!on),
      (thrown: unknown) => setFailure(toFailure(thrown)),
    );
  };
  return (
    <div className="stack">
      <Checkbox
        label={t("Start at login")}
        description={t("Sereno waits in the tray, so that a nightly run is not missed after a restart.")}
        checked={on === true}
        disabled={on === null}
        onChange={toggle}
        data-testid="at-login"
      />
      <FailureNotice failure={failure} />
    </div>
  );
}

export function Preferences(): ReactNode {
  const { colorScheme, setColorScheme } = useMantineColorScheme();
  return (
    <div className="panel rows">
      <Choice label={t("Theme")} among={THEMES} value={colorScheme} onChange={setColorScheme} />
      <Choice label={t("Language")} among={LANGUAGES} value={language()} onChange={chooseLanguage} />
      <AtLogin />
    </div>
  );
}
