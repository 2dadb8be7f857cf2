import type { FieldCondition, FormField } from "../protocol";

export type Values = Partial<Record<string, string>>;

export interface ShownField extends FormField {
  text: string;
  offered: string[];
}

/** The fields that the executor's conditions leave, each with its text. */
export function shownFields(fields: FormField[], typed: Values): ShownField[] {
  const shown: ShownField[] = [];
  const holds = (conditions: FieldCondition[]): boolean =>
    conditions.every(({ key, among }) => among.includes(shown.find((field) => field.key === key)?.text ?? ""));
  for (const field of fields) {
    if (!holds(field.shown_if)) continue;
    const offered = field.choices.filter((choice) => holds(choice.shown_if)).map((choice) => choice.value);
    const text = typed[field.key] ?? field.value;
    const isOffered = field.input !== "choice" || offered.includes(text);
    shown.push({ ...field, offered, text: isOffered ? text : (offered[0] ?? "") });
  }
  return shown;
}

export function valuesOf(shown: ShownField[]): Record<string, string> {
  return Object.fromEntries(shown.map(({ key, text }) => [key, text]));
}

/** Only these are sent, so that a save leaves alone what has changed in the file meanwhile. */
export function changedValues(fields: FormField[], shown: ShownField[]): Record<string, string> {
  const saved = valuesOf(shownFields(fields, {}));
  return valuesOf(shown.filter(({ key, text, value }) => text !== (saved[key] ?? value)));
}

/** `usual`, or else the first of `usual-2`, `usual-3`… that is not taken. */
export function freeName(usual: string, taken: { name: string }[]): string {
  let free = usual;
  const isTaken = (wanted: string): boolean => taken.some(({ name }) => name === wanted);
  for (let n = 2; isTaken(free); n++) free = `${usual}-${n}`;
  return free;
}
