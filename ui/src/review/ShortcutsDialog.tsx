import { Kbd } from "@mantine/core";
import type { ReactNode } from "react";
import { t } from "../language";
import { Dialog } from "../components/Dialog";

const KEYS = [
  ["J K", t("Next and previous feature")],
  ["N P", t("Next and previous file")],
  ["↓ ↑", t("Next and previous line")],
  ["C", t("Comment on the line")],
  ["Enter", t("Fold or unfold the file")],
  ["V", t("Mark the file as viewed")],
  ["X", t("Send back, with your comments")],
  ["A", t("Accept")],
] as const;

export function ShortcutsDialog({ onClose }: { onClose(): void }): ReactNode {
  return (
    <Dialog onClose={onClose} title={t("Keys for reviewing")}>
      <dl className="stack tight">
        {KEYS.map(([keys, does]) => (
          <div key={keys} className="row">
            <dt className="grow">{does}</dt>
            <dd className="row">
              {keys.split(" ").map((key) => (
                <Kbd key={key}>{key}</Kbd>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
