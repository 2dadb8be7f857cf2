import { Button } from "@mantine/core";
import { useState } from "react";
import type { ReactNode } from "react";
import { Copy } from "../components/Copy";
import { Dialog } from "../components/Dialog";
import { FailureNotice, Notice } from "../components/Notice";
import { send } from "../executor/client";
import { useRequest } from "../executor/useRequest";
import { t } from "../i18n/catalogue";
import type { PlanView, ProjectId, Published } from "../protocol";

function Pushed({
  published: { remote, branch, title, body, pull_request: address },
}: {
  published: Published;
}): ReactNode {
  const actions = address ? (
    <Copy text={address}>{t("ui-review-copy-the-address")}</Copy>
  ) : (
    <>
      <Copy text={title}>{t("ui-review-copy-the-title")}</Copy>
      <Copy text={body}>{t("ui-review-copy-the-text")}</Copy>
    </>
  );
  return (
    <Notice tone="green" title={t("ui-review-pushed-to", { branch, remote })} actions={actions} testId="published">
      {address ?? t("ui-review-open-pull-request")}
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
  const push = async (): Promise<void> => setPublished(await send({ type: "publish", project }));
  return (
    <Dialog onClose={onClose} title={t("ui-review-publish")} size={560}>
      <div className="stack">
        {published ? (
          <Pushed published={published} />
        ) : (
          <p className="muted">{t("ui-review-publish-help", { branch: plan.branch, base: plan.base })}</p>
        )}
        <FailureNotice failure={request.failure} onRetry={request.retry} />
        <div className="row end">
          <Button onClick={onClose}>{published ? t("ui-common-close") : t("ui-common-cancel")}</Button>
          {!published && (
            <Button variant="amber" {...request.button("push", push)} data-testid="publish-confirm">
              {t("ui-review-push")}
            </Button>
          )}
        </div>
      </div>
    </Dialog>
  );
}
