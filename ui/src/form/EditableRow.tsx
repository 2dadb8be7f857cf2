import { Button } from "@mantine/core";
import type { ReactNode } from "react";
import { FailureNotice } from "../components/Notice";
import { useReply } from "../executor/query";
import { t } from "../i18n/catalogue";
import { TableForm, useFormOpen } from "./TableForm";
import type { TableFormProps } from "./TableForm";
import { fieldText } from "./texts";

/** A line for each field that is set, until the user opens the form. */
export function EditableRow({ title, blank, ...form }: TableFormProps & { title: string; blank: string }): ReactNode {
  const { table, testId } = form;
  const [isOpen, setOpen] = useFormOpen(table);
  const { value, failure } = useReply({ type: "read_form", table });
  const set = value?.fields.filter((field) => field.value !== "");
  return (
    <div className="stack" data-testid={testId}>
      <div className="row top">
        <div className="grow">
          <h3>{title}</h3>
          {!isOpen && set?.length === 0 && <p className="muted small">{blank}</p>}
          {!isOpen &&
            set?.map((field) => (
              <p key={field.key} className="muted small prose">
                {fieldText(table, field.key).label !== title && `${fieldText(table, field.key).label}: `}
                <span className="mono">
                  {fieldText(table, field.key).choices?.[field.value] ?? field.value.replaceAll("\n", ", ")}
                </span>
              </p>
            ))}
        </div>
        {!isOpen && (
          <Button size="xs" onClick={() => setOpen(true)} data-testid={`edit-${testId}`}>
            {t("ui-settings-edit")}
          </Button>
        )}
      </div>
      {isOpen ? <TableForm {...form} onClose={() => setOpen(false)} /> : <FailureNotice failure={failure} />}
    </div>
  );
}
