import { Button } from "@mantine/core";
import { use, useState } from "react";
import type { ReactNode } from "react";
import { t } from "../i18n/catalogue";
import { FolderContext } from "../project/folder";
import { lazyComponent } from "./lazyComponent";

const RepairCommands = lazyComponent(async () => (await import("../settings/RepairCommands")).RepairCommands);

/** Opens the file of a failure's place over the screen. With no place, that is the root's `sereno.toml`. */
export function RepairCommandsButton({ place, isDraft }: { place: string | null; isDraft: boolean }): ReactNode {
  const folder = use(FolderContext);
  const [state, setState] = useState<"closed" | "open" | "saved">("closed");
  const file = place?.replace(/:\d+$/, "") ?? "sereno.toml";
  const name = file.replace(/.*[/\\]/, "");
  if (folder === null) return null;
  if (state === "saved") return <output data-testid="corrected">{t("ui-common-corrected")}</output>;
  return (
    <>
      <Button size="xs" onClick={() => setState("open")} data-testid="remedy">
        {t("ui-common-correct-file", { file: name })}
      </Button>
      {state === "open" && (
        <RepairCommands
          folder={folder}
          file={file}
          isDraft={isDraft}
          onSaved={() => setState("saved")}
          onClose={() => setState("closed")}
        />
      )}
    </>
  );
}
