import { Button } from "@mantine/core";
import type { ReactNode } from "react";
import { useRequest } from "../executor/useRequest";
import { t } from "../i18n/catalogue";
import { Dialog } from "./Dialog";
import { ExplainedButton } from "./ExplainedButton";
import type { DisabledReason } from "./ExplainedButton";
import { FailureNotice } from "./Notice";

export interface ConfirmDialogProps {
  title: string;
  /** The label of the button that confirms. */
  action: string;
  disabledReason?: DisabledReason;
  testId: string;
  /** For one that opens over another dialog. */
  zIndex?: number;
  children: ReactNode;
  onConfirm(): Promise<unknown>;
  onClose(): void;
}

/** Asks before an action. It shows the action's failure, and closes once the action has succeeded. */
export function ConfirmDialog(props: ConfirmDialogProps): ReactNode {
  const { title, action, disabledReason, testId, zIndex = 200, children, onConfirm, onClose } = props;
  const request = useRequest();
  const confirm = request.button("confirm", () => onConfirm().then(onClose));
  return (
    <Dialog onClose={onClose} title={title} size={540} zIndex={zIndex}>
      <div className="stack">
        {children}
        <FailureNotice failure={request.failure} onRetry={disabledReason ? undefined : confirm.onClick} />
        <div className="row end">
          <Button onClick={onClose} data-autofocus data-testid={`${testId}-cancel`}>
            {t("ui-common-cancel")}
          </Button>
          <ExplainedButton
            variant="amber"
            disabledReason={disabledReason}
            {...confirm}
            data-testid={`${testId}-confirm`}
          >
            {action}
          </ExplainedButton>
        </div>
      </div>
    </Dialog>
  );
}
