import "./form.css";

import { Button } from "@mantine/core";
import { useEffect, useRef, useState } from "react";
import type { ReactNode } from "react";
import { noteKeySaved } from "../agent/savedKeys";
import { ExplainedButton } from "../components/ExplainedButton";
import { Loaded } from "../components/Placeholders";
import { sentence } from "../components/sentence";
import { refetch, useReply } from "../executor/query";
import { updateSettings } from "../executor/settings";
import { useRequest } from "../executor/useRequest";
import { useSettingsDraft } from "../hooks/useSettingsDraft";
import { useSecret } from "../hooks/useSecret";
import { t } from "../i18n/catalogue";
import type { FormField, SettingsTable } from "../protocol";
import { Field } from "./Field";
import { KeyFailure, KeyInput, NO_KEY } from "./KeyInput";
import { fieldText } from "./texts";
import { changedValues, shownFields, valuesOf } from "./values";
import type { ShownField, Values } from "./values";

export interface TableFormProps {
  table: SettingsTable;
  /** The label of the button that saves. */
  action?: string;
  /** A field's is this and its key, and the button's is `save-` and this. */
  testId: string;
  /** Shown beside the buttons. */
  note?: ReactNode;
  /** What to fill in where nothing has been typed, given the other fields. */
  suggest?(values: Values): Values;
  onSaved?(): void;
  /** After saving or cancelling. With none, the form is always open. */
  onClose?: (() => void) | undefined;
}

const NOTHING_TYPED: Values = {};

function draftKey(part: "typed" | "key" | "open", table: SettingsTable): string {
  return `${part} ${JSON.stringify(table)}`;
}

function Fields({
  fields,
  table,
  action,
  testId,
  note,
  suggest,
  onSaved,
  onClose,
}: TableFormProps & { fields: FormField[] }) {
  const request = useRequest();
  const [typed, setTyped] = useSettingsDraft(draftKey("typed", table), NOTHING_TYPED);
  const [key, setKey] = useSecret(draftKey("key", table), NO_KEY);
  const shown = shownFields(fields, { ...suggest?.(valuesOf(shownFields(fields, typed))), ...typed });
  const values = changedValues(fields, shown);
  const keyText = shown.some(({ input }) => input === "secret") ? key.text.trim() : "";
  const isNew = "name" in table && table.name === null;
  const isChanged = Object.keys(values).length > 0 || keyText !== "";
  const wrong = shown.find((field) => field.key === request.failure?.place);
  const isFolded = (field: ShownField): boolean => fieldText(table, field.key).isFolded === true;
  const folded = shown.filter(isFolded);
  const [unfolded, setUnfolded] = useState(folded.some((field) => field.key in values));

  const form = useRef<HTMLFormElement>(null);
  useEffect(() => {
    if (request.failure) form.current?.querySelector<HTMLElement>("[aria-invalid=true]")?.focus();
  }, [request.failure]);

  const close = (): void => {
    setTyped(NOTHING_TYPED);
    setKey(NO_KEY);
    request.clear();
    onClose?.();
  };
  const save = (inMemory: boolean): void =>
    request.run("save", async () => {
      const newKey = keyText ? { text: keyText, in_memory: inMemory } : null;
      const around = [form.current?.closest(".panel"), form.current?.closest("section")];
      await updateSettings({ type: "save_form", table, values, key: newKey });
      if (newKey && table.type === "agent") noteKeySaved();
      // A renamed table has no form under its old name.
      if (!("name" in table)) await refetch({ type: "read_form", table });
      onSaved?.();
      close();
      // A long form that closes can leave its row above the top of the screen.
      requestAnimationFrame(() => around.find((part) => part?.isConnected)?.scrollIntoView({ block: "nearest" }));
    });
  const draw = (field: ShownField): ReactNode => {
    const texts = fieldText(table, field.key);
    const error = field === wrong && request.failure && sentence(request.failure.message);
    if (field.input === "secret") {
      const help = isNew ? texts.help : t("ui-agent-key-unchanged");
      return (
        <KeyInput key={field.key} label={texts.label} description={help} error={error} value={key} onChange={setKey} />
      );
    }
    const change = (text: string): void => {
      setTyped({ ...typed, [field.key]: text });
      if (field === wrong) request.clear();
    };
    const id = `${testId}-${field.key.replace(".", "-")}`;
    return <Field key={field.key} field={field} texts={texts} error={error} testId={id} onChange={change} />;
  };
  const filled = folded.filter(({ text }) => text !== "").length;
  return (
    <form
      ref={form}
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        event.stopPropagation();
        save(key.inMemory);
      }}
    >
      <div className={`form-fields ${table.type === "limits" ? "narrow" : ""}`}>
        {shown.filter((field) => !isFolded(field)).map(draw)}
      </div>
      {folded.length > 0 && (
        <details
          className="more-fields"
          open={unfolded || (wrong !== undefined && isFolded(wrong))}
          onToggle={(event) => setUnfolded(event.currentTarget.open)}
        >
          <summary className="link small" data-testid={`${testId}-more`}>
            {t("ui-settings-more-fields", { n: filled })}
          </summary>
          <div className={`form-fields ${table.type === "limits" ? "narrow" : ""}`}>{folded.map(draw)}</div>
        </details>
      )}
      {!wrong && <KeyFailure failure={request.failure} keepInMemory={() => save(true)} />}
      <div className="row">
        <div className="grow muted small">{note}</div>
        {(onClose ?? isChanged) && (
          <Button variant="subtle" onClick={close} data-testid={`cancel-${testId}`}>
            {t("ui-common-cancel")}
          </Button>
        )}
        <ExplainedButton
          type="submit"
          variant="amber"
          disabledReason={!isNew && !isChanged && t("ui-settings-unchanged")}
          loading={request.busy !== null}
          data-testid={`save-${testId}`}
        >
          {action ?? t("ui-common-save")}
        </ExplainedButton>
      </div>
    </form>
  );
}

/** A table of the settings as a form. What is typed stays until it is saved or cancelled. */
export function TableForm(props: TableFormProps): ReactNode {
  const query = useReply({ type: "read_form", table: props.table });
  return <Loaded query={query}>{({ fields }) => <Fields {...props} fields={fields} />}</Loaded>;
}

/** Whether a table's form is open. It stays so through a reload. */
export function useFormOpen(table: SettingsTable): [boolean, (isOpen: boolean) => void] {
  return useSettingsDraft(draftKey("open", table), false);
}
