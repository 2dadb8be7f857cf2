import type { ReactNode } from "react";
import { ConfirmDialog } from "../components/ConfirmDialog";
import { whyNotLoaded } from "../components/Placeholders";
import { Loaded } from "../components/Placeholders";
import { useSettings } from "../executor/settings";
import { t } from "../i18n/catalogue";
import { dollars } from "../i18n/format";
import { startRun } from "../prices/startRun";
import { DEFAULT_RUN, activeRun } from "../project/selectors";
import type { ProjectView, RunOptions, RunView } from "../protocol";

/** As for a rework, a user who supervised the last run must not get an unsupervised one. */
function likeLastRun(run: RunView | null): RunOptions {
  if (!run) return DEFAULT_RUN;
  const { jobs, automatic_jobs, budget, mode } = run.limits;
  return { ...DEFAULT_RUN, jobs: automatic_jobs ? null : jobs, budget, supervised: mode === "supervised" };
}

interface UseProductDialogProps {
  project: ProjectView;
  onRequested(): void;
  onClose(): void;
}

/** Says what it costs to have an agent use the product now, and asks. */
export function UseProductDialog({ project, onRequested, onClose }: UseProductDialogProps): ReactNode {
  const settings = useSettings();
  const options = likeLastRun(project.summary.run);
  return (
    <ConfirmDialog
      title={t("ui-journeys-use-now-title")}
      action={t("ui-journeys-use-now")}
      disabledReason={whyNotLoaded(settings)}
      testId="use-product"
      onConfirm={() => startRun({ type: "qa", project: project.summary.id, options }).then((began) => began && onRequested())}
      onClose={onClose}
    >
      <Loaded query={settings}>
        {({ limits }) => (
          <p>
            {activeRun(project)
              ? t("ui-journeys-joins-run")
              : t("ui-journeys-starts-run", { amount: dollars(options.budget ?? limits.run_budget) })}
          </p>
        )}
      </Loaded>
    </ConfirmDialog>
  );
}
