import type { ReactNode } from "react";
import { useUnhandledFailure } from "../executor/hooks";
import { t } from "../language";
import { Dialog } from "../components/Dialog";
import { FailureNotice } from "../components/Notice";

/** Shows a failure that has no place left on the screen. */
export function UnhandledFailure(): ReactNode {
  const [failure, setFailure] = useUnhandledFailure();
  return (
    failure && (
      <Dialog onClose={() => setFailure(null)} title={t("That did not work")} zIndex={400}>
        <FailureNotice failure={failure} />
      </Dialog>
    )
  );
}
