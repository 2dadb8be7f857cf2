import type { ReactNode } from "react";
import { t } from "../language";
import { featureTag } from "../model/format";
import { Dialog } from "../components/Dialog";
import { Notice } from "../components/Notice";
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
      title={t("Try {{name}}", { name: `${featureTag(brief.id)} ${brief.name}` })}
      size={940}
    >
      <div className="stack">
        <Notice tone="amber" title={t("Outside the sandbox")} testId="unsandboxed">
          {t("This is your own shell, in a checkout of this commit. What you run here has all your rights.")}
        </Notice>
        <div className="session-frame">
          <TerminalView purpose={{ type: "try_out", project, feature: brief.id }} />
        </div>
      </div>
    </Dialog>
  );
}
