import type { ReactNode } from "react";
import { ConfirmDialog } from "../components/ConfirmDialog";
import { Loaded, whyNotLoaded } from "../components/Placeholders";
import { Section } from "../components/Section";
import { sendAndSync } from "../executor/client";
import { useReply } from "../executor/query";
import { t, translate } from "../i18n/catalogue";
import { dollars, featureTags } from "../i18n/format";
import type { Forgetting, ProjectSummary, WhichProject } from "../protocol";

function Consequences({ forgetting }: { forgetting: Forgetting }): ReactNode {
  const { root, gone, branch, unaccepted, kept_in, spent_this_month, on_remotes = [] } = forgetting;
  return (
    <div className="stack loose" data-testid="forgetting">
      <p className="prose">
        <code>{root}</code> {gone && <span className="amber">{t("ui-app-repository-gone")}</span>}
      </p>
      <Section title={t("ui-app-what-goes")}>
        <p>{t("ui-app-forget-drops-record")}</p>
        <p>{t("ui-app-forget-drops-caches")}</p>
      </Section>
      <Section title={t("ui-app-what-stays")}>
        <p>{t("ui-app-forget-keeps-repository")}</p>
        {branch && unaccepted.length > 0 && (
          <p className="amber">{t("ui-app-forget-keeps-unaccepted", { ids: featureTags(unaccepted), branch })}</p>
        )}
        {kept_in && (
          <p className="prose">
            {t("ui-app-forget-keeps-files")} <code>{kept_in}</code>
          </p>
        )}
        {on_remotes.map(translate).map((left) => (
          <p key={left}>{left}</p>
        ))}
        <p>{t("ui-app-forget-keeps-spending", { amount: dollars(spent_this_month) })}</p>
      </Section>
    </div>
  );
}

/** Says what goes and what stays before a project is forgotten. */
export function ForgetDialog({ summary, onClose }: { summary: ProjectSummary; onClose(): void }): ReactNode {
  const project: WhichProject = { type: "id", id: summary.id };
  const preview = useReply({ type: "forget", project, dry_run: true });
  return (
    <ConfirmDialog
      title={t("ui-app-forget-title", { name: summary.name })}
      action={t("ui-app-forget-it")}
      disabledReason={whyNotLoaded(preview)}
      testId="forget"
      onConfirm={() => sendAndSync({ type: "forget", project, dry_run: false })}
      onClose={onClose}
    >
      <Loaded query={preview}>{(forgetting) => <Consequences forgetting={forgetting} />}</Loaded>
    </ConfirmDialog>
  );
}
