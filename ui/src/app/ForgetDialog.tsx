import { Button } from "@mantine/core";
import type { ReactNode } from "react";
import { useReply, useRequest } from "../executor/hooks";
import { sendAndSync } from "../executor/client";
import { t } from "../language";
import { dollars, featureTags } from "../model/format";
import { Dialog } from "../components/Dialog";
import { FailureNotice } from "../components/Notice";
import { Section } from "../components/Section";
import { Loaded } from "../components/Placeholders";
import type { Forgetting, ProjectSummary, WhichProject } from "../protocol";

function Consequences({ forgetting }: { forgetting: Forgetting }): ReactNode {
  const { root, gone, branch, unaccepted, kept_in, spent_this_month } = forgetting;
  return (
    <div className="stack loose" data-testid="forgetting">
      <p className="prose">
        <code>{root}</code> {gone && <span className="amber">{t("Its repository is no longer there.")}</span>}
      </p>
      <Section title={t("What goes")}>
        <p>{t("Sereno's record of it: the plan's progress, evidence, transcripts, schedule and what you allowed in runs.")}</p>
        <p>{t("Its package caches, its browser logins, and the worktrees whose work is in git.")}</p>
      </Section>
      <Section title={t("What stays")}>
        <p>{t("The repository with every branch and ref, and config.toml.")}</p>
        {branch && unaccepted.length > 0 && (
          <p className="amber">
            {t("{{ids}}, not accepted, on {{branch}}. Only a git merge brings that work in.", {
              ids: featureTags(unaccepted),
              branch,
            })}
          </p>
        )}
        {kept_in && (
          <p className="prose">
            {t("Drafts, held-out tests, your own checkouts and any unsaved work, in:")} <code>{kept_in}</code>
          </p>
        )}
        <p>
          {t("This month's spending of {{amount}}, which counts towards the monthly budget.", {
            amount: dollars(spent_this_month),
          })}
        </p>
      </Section>
    </div>
  );
}

/** Says what goes and what stays before a project is forgotten. */
export function ForgetDialog({ summary, onClose }: { summary: ProjectSummary; onClose(): void }): ReactNode {
  const project: WhichProject = { type: "id", id: summary.id };
  const preview = useReply({ type: "forget", project, dry_run: true }, "forgetting");
  const request = useRequest();
  const forget = (): void =>
    request.run("forget", () => sendAndSync({ type: "forget", project, dry_run: false }, "forgetting").then(onClose));
  return (
    <Dialog onClose={onClose} title={t("Forget {{name}}?", { name: summary.name })} size={560}>
      <div className="stack loose">
        <Loaded query={preview}>{(forgetting) => <Consequences forgetting={forgetting} />}</Loaded>
        <FailureNotice failure={request.failure} />
        <div className="row end">
          <Button onClick={onClose} data-autofocus data-testid="forget-cancel">
            {t("Cancel")}
          </Button>
          <Button
            variant="amber"
            disabled={!preview.value}
            loading={request.busy !== null}
            onClick={forget}
            data-testid="forget-confirm"
          >
            {t("Forget it")}
          </Button>
        </div>
      </div>
    </Dialog>
  );
}
