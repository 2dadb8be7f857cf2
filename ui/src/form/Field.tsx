import { Checkbox, NativeSelect, TextInput, Textarea } from "@mantine/core";
import type { ReactNode } from "react";
import type { FieldText } from "./texts";
import type { ShownField } from "./values";

interface FieldProps {
  field: ShownField;
  texts: FieldText;
  error: ReactNode;
  testId: string;
  onChange(text: string): void;
}

const SEPARATOR = ", ";

export function Field({
  field: { input, text, usual, offered },
  texts,
  error,
  testId,
  onChange,
}: FieldProps): ReactNode {
  const labelOf = (choice: string): string => texts.choices?.[choice] ?? choice;
  const common = {
    label: texts.label,
    description: texts.help,
    error,
    className: texts.isWide ? "wide" : "",
    inputWrapperOrder: ["label" as const, "input" as const, "error" as const, "description" as const],
    "data-testid": testId,
  };
  if (input === "choices") {
    const chosen = text.split(SEPARATOR).filter(Boolean);
    const choose = (all: string[]): void => onChange(offered.filter((one) => all.includes(one)).join(SEPARATOR));
    return (
      <Checkbox.Group {...common} value={chosen} onChange={choose}>
        <div className="row wrap" style={{ gap: "8px 18px", marginTop: 6 }}>
          {offered.map((choice) => (
            <Checkbox key={choice} value={choice} label={labelOf(choice)} data-testid={`${testId}-${choice}`} />
          ))}
        </div>
      </Checkbox.Group>
    );
  }
  const control = {
    ...common,
    value: text,
    onChange: (event: { currentTarget: { value: string } }) => onChange(event.currentTarget.value),
  };
  if (input === "choice") {
    return <NativeSelect {...control} data={offered.map((value) => ({ value, label: labelOf(value) }))} />;
  }
  const typing = { ...control, spellCheck: false, placeholder: usual || texts.placeholder };
  if (input === "lines") return <Textarea {...typing} rows={Math.max(2, text.split("\n").length)} />;
  return <TextInput {...typing} leftSection={texts.isDollars && "$"} />;
}
