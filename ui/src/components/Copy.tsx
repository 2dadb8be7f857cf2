import { Button, CopyButton } from "@mantine/core";
import type { ReactNode } from "react";
import { t } from "../i18n/catalogue";

export function Copy({ text, children }: { text: string; children: string }): ReactNode {
  return (
    <CopyButton value={text}>
      {({ copied, copy }) => (
        <Button size="xs" onClick={copy}>
          {copied ? t("ui-common-copied") : children}
        </Button>
      )}
    </CopyButton>
  );
}
