import { Button } from "@mantine/core";
import { useState } from "react";
import type { ReactNode } from "react";
import { routeFor, useNavigate } from "../app/route";
import { ConfirmDialog } from "../components/ConfirmDialog";
import { Notice } from "../components/Notice";
import { Loaded } from "../components/Placeholders";
import { sendAndSync } from "../executor/client";
import { setShared } from "../hooks/sharedState";
import { t } from "../i18n/catalogue";
import { isUnfinished } from "../project/selectors";
import type { ProjectView } from "../protocol";
import { MachineSelect, useRemotes } from "./MachineSelect";

/** Chooses the machine on which a project's plans run. */
export function MoveDialog({ project, onClose }: { project: ProjectView; onClose(): void }): ReactNode {
  const navigate = useNavigate();
  const { root, name, machine, plan } = project.summary;
  const now = machine?.name ?? null;
  const [chosen, setChosen] = useState(now);
  const move = async (): Promise<void> => {
    const moved = await sendAndSync({ type: "use_remote", path: root, name: chosen });
    if (!moved.project.summary.plan) setShared("repository", root);
    navigate(routeFor(moved.project));
  };
  const addMachine = (): void => {
    onClose();
    navigate({ screen: "settings", section: "machines", machine: null });
  };
  return (
    <ConfirmDialog
      title={t("ui-machines-move-title", { name })}
      action={chosen === null ? t("ui-machines-run-it-here") : t("ui-machines-run-it-on", { name: chosen })}
      disabledReason={chosen === now && t("ui-machines-runs-there-already")}
      testId="move"
      onConfirm={move}
      onClose={onClose}
    >
      <Loaded query={useRemotes()}>
        {(remotes) => (
          <div className="row">
            <MachineSelect
              className="grow"
              remotes={remotes}
              value={chosen}
              onChange={setChosen}
              data-testid="machine"
            />
            <Button onClick={addMachine}>{t("ui-machines-add-a-machine")}</Button>
          </div>
        )}
      </Loaded>
      <p className="muted">{t("ui-machines-move-help")}</p>
      {chosen !== now && plan && isUnfinished(project) && (
        <Notice tone="amber" title={t("ui-machines-plan-stays", { title: plan.title })} testId="plan-stays">
          {t("ui-machines-plan-stays-help")}
        </Notice>
      )}
    </ConfirmDialog>
  );
}
