import type { ReactNode } from "react";
import { Dialog } from "../components/Dialog";
import { FailureNotice } from "../components/Notice";
import { useUnhandledFailure } from "../executor/useRequest";
import { t } from "../i18n/catalogue";

/** Shows a failure whose own component has gone. */
export function UnhandledFailure(): ReactNode {
  const [failure, setFailure] = useUnhandledFailure();
  return (
    failure && (
      <Dialog onClose={() => setFailure(null)} title={t("ui-app-that-did-not-work")} zIndex={400}>
        <FailureNotice failure={failure} />
      </Dialog>
    )
  );
}
