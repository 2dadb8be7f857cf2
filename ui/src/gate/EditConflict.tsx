import { Button } from "@mantine/core";
import { useEffect, useState } from "react";
import type { ReactNode } from "react";
import { ProposedEdit } from "../diff/Changes";
import { failureError } from "../executor/failure";
import { useRequest } from "../executor/hooks";
import { t } from "../language";
import { Dialog } from "../components/Dialog";
import type { Draft } from "../hooks/useDraft";
import { setShared, getShared } from "../hooks/sharedState";
import { FailureNotice, Notice } from "../components/Notice";

interface EditConflictProps<T> {
  /** The draft's key. */
  name: string;
  title: string;
  draft: Draft<T>;
  saved: T;
  /** The user's own save is on its way, and looks like another's until it returns. */
  saving: boolean;
  write(value: T): string;
  read(text: string): T;
}

/** Says that a document changed under the user's edits. Neither side is lost unless they choose so. */
export function EditConflict<T>({ name, title, draft, saved, saving, write, read }: EditConflictProps<T>): ReactNode {
  const request = useRequest();
  const [comparing, setComparing] = useState(false);
  const [baseKey, theirs] = [`base of ${name}`, write(saved)];
  useEffect(() => {
    if (!draft.conflicted && getShared<string | null>(baseKey, null) !== theirs) setShared(baseKey, theirs);
  }, [baseKey, theirs, draft.conflicted]);
  if (!draft.conflicted || saving) return null;

  const keepBoth = async (): Promise<void> => {
    const { merged } = await import("../diff/merge");
    const both = merged(getShared(baseKey, ""), write(draft.value), theirs);
    if (both === null)
      throw failureError("conflict", t("Both versions change the same lines"), t("Compare them, and choose one."));
    const value = read(both);
    draft.discard();
    draft.edit(value);
  };
  const choose = (choice: () => void) => (): void => {
    setComparing(false);
    request.clear();
    choice();
  };
  const merge = (
    <Button
      size="xs"
      variant="amber"
      loading={request.busy !== null}
      onClick={choose(() => request.run("merge", keepBoth))}
      data-testid="keep-both"
    >
      {t("Keep both")}
    </Button>
  );
  const choices = (
    <>
      <Button size="xs" onClick={choose(draft.discard)} data-testid="take-theirs">
        {t("Only the new version")}
      </Button>
      <Button size="xs" onClick={choose(draft.overwrite)} data-testid="keep-mine">
        {t("Only mine")}
      </Button>
      {merge}
    </>
  );
  const actions = (
    <>
      {merge}
      <Button size="xs" onClick={() => setComparing(true)} data-testid="compare">
        {t("Compare…")}
      </Button>
    </>
  );
  return (
    <>
      <Notice tone="amber" title={title} actions={actions} testId="edit-conflict">
        {t("Your edits are still here, and nothing is saved until you choose.")}
      </Notice>
      <FailureNotice failure={request.failure} />
      {comparing && (
        <Dialog onClose={() => setComparing(false)} title={t("The new version (−) and yours (+)")} size={860}>
          <div className="stack">
            <ProposedEdit before={theirs} after={write(draft.value)} />
            <div className="row end">{choices}</div>
          </div>
        </Dialog>
      )}
    </>
  );
}
