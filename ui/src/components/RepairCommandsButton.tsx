import { Button } from "@mantine/core";
import { use, useState } from "react";
import type { ReactNode } from "react";
import { t } from "../i18n/catalogue";
import { FolderContext } from "../project/folder";
import { lazyComponent } from "./lazyComponent";

const RepairCommands = lazyComponent(async () => (await import("../settings/RepairCommands")).RepairCommands);

/** Opens the `sereno.toml` of a failure's place over the screen. With no place, that is the root's. */
export function RepairCommandsButton({ place }: { place: string | null }): ReactNode {
  const folder = use(FolderContext);
  const [state, setState] = useState<"closed" | "open" | "saved">("closed");
  const file = place?.replace(/:\d+$/, "") ?? "sereno.toml";
  if (folder === null) return null;
  if (state === "saved") return <output data-testid="corrected">{t("ui-common-corrected")}</output>;
  return (
    <>
      <Button size="xs" onClick={() => setState("open")} data-testid="remedy">
        {t("ui-common-correct-file", { file: "sereno.toml" })}
      </Button>
      {state === "open" && (
        <RepairCommands
          folder={folder}
          file={file}
          onSaved={() => setState("saved")}
          onClose={() => setState("closed")}
        />
      )}
    </>
  );
}
