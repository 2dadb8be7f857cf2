import type { ReactNode } from "react";
import { Dialog } from "../components/Dialog";
import { Loaded } from "../components/Placeholders";
import { sendAndSync } from "../executor/client";
import { useReply } from "../executor/query";
import { t } from "../i18n/catalogue";
import { RepairEditor } from "./RepairFile";

interface RepairCommandsProps {
  folder: string;
  file: string;
  isDraft: boolean;
  onSaved(): void;
  onClose(): void;
}

/** Corrects a `sereno.toml` or a draft that has a mistake. */
export function RepairCommands({ folder, file, isDraft, onSaved, onClose }: RepairCommandsProps): ReactNode {
  const query = useReply({ type: "broken_commands", folder, file });
  return (
    <Dialog onClose={onClose} title={t("ui-common-correct-file", { file })} size={720} zIndex={300}>
      <Loaded query={query}>
        {(broken) => (
          <RepairEditor
            broken={broken}
            draftKey={`repair ${folder} ${file}`}
            help={t("ui-settings-repair-commands-help", { backup: broken.backup })}
            reset={
              isDraft && {
                label: t("ui-settings-repair-drop-edit"),
                help: t("ui-settings-repair-drop-edit-help", { backup: broken.backup }),
              }
            }
            onSave={(text) =>
              sendAndSync({ type: "repair_commands", folder, file, old: broken.text, text }).then(onSaved)
            }
          />
        )}
      </Loaded>
    </Dialog>
  );
}
