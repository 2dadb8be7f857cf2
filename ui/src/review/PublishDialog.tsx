import { Button } from "@mantine/core";
import { useState } from "react";
import type { ReactNode } from "react";
import { useRequest } from "../executor/hooks";
import { send } from "../executor/client";
import { t } from "../language";
import { Copy } from "../components/Copy";
import { Dialog } from "../components/Dialog";
import { FailureNotice, Notice } from "../components/Notice";
import type { PlanView, ProjectId, Published } from "../protocol";

function Pushed({
  published: { remote, branch, title, body, pull_request: address },
}: {
  published: Published;
}): ReactNode {
  const actions = address ? (
    <Copy text={address}>{t("Copy the address")}</Copy>
  ) : (
    <>
      <Copy text={title}>{t("Copy the title")}</Copy>
      <Copy text={body}>{t("Copy the text")}</Copy>
    </>
  );
  return (
    <Notice
      tone="green"
      title={t("Pushed {{branch}} to {{remote}}", { branch, remote })}
      actions={actions}
      testId="published"
    >
      {address ?? t("Open the pull request on your host, with the report as its text.")}
    </Notice>
  );
}

export function PublishDialog({
  project,
  plan,
  onClose,
}: {
  project: ProjectId;
  plan: PlanView;
  onClose(): void;
}): ReactNode {
  const request = useRequest();
  const [published, setPublished] = useState<Published | null>(null);
  const push = async (): Promise<void> => setPublished(await send({ type: "publish", project }, "published"));
  return (
    <Dialog onClose={onClose} title={t("Push for a pull request")} size={560}>
      <div className="stack">
        {published ? (
          <Pushed published={published} />
        ) : (
          <p className="muted">
            {t(
              "This pushes {{branch}}, with all its features, to your remote. If gh is installed, it opens a pull request with the report as its text. {{base}} stays as it is.",
              { branch: plan.branch, base: plan.base },
            )}
          </p>
        )}
        <FailureNotice failure={request.failure} />
        <div className="row end">
          <Button onClick={onClose}>{published ? t("Close") : t("Cancel")}</Button>
          {!published && (
            <Button
              variant="amber"
              loading={request.busy !== null}
              onClick={() => request.run("push", push)}
              data-testid="publish-confirm"
            >
              {t("Push")}
            </Button>
          )}
        </div>
      </div>
    </Dialog>
  );
}
