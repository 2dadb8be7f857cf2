import type { ReactNode } from "react";
import { Dialog } from "../components/Dialog";
import { Notice } from "../components/Notice";
import { t } from "../i18n/catalogue";
import { featureTitle } from "../i18n/format";
import type { FeatureView, ProjectId } from "../protocol";
import { TerminalView } from "../session/Output";

export function TryOutDialog({
  project,
  feature: { brief },
  onClose,
}: {
  project: ProjectId;
  feature: FeatureView;
  onClose(): void;
}): ReactNode {
  return (
    // Closing ends the shell and whatever runs in it, so only the button does that.
    <Dialog
      onClose={onClose}
      closeOnEscape={false}
      closeOnClickOutside={false}
      title={t("ui-review-try-out-title", { name: featureTitle(brief) })}
      size={940}
    >
      <div className="stack">
        <Notice tone="amber" title={t("ui-common-outside-the-sandbox")} testId="unsandboxed">
          {t("ui-review-try-out-help")}
        </Notice>
        <div className="session-frame">
          <TerminalView purpose={{ type: "try_out", project, feature: brief.id }} />
        </div>
      </div>
    </Dialog>
  );
}
