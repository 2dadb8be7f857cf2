/** What implementers have called simulated or missing. It stands until a reviewer or the user withdraws it. */
import { Button } from "@mantine/core";
import { useState } from "react";
import type { ReactNode } from "react";
import { useRequest } from "../executor/hooks";
import { sendAndSync } from "../executor/client";
import { t } from "../language";
import { FLAGS, featureTag } from "../model/format";
import { Dialog } from "../components/Dialog";
import { Mark } from "../components/Marks";
import { FailureNotice, Notice } from "../components/Notice";
import type { ImplementerReport, FeatureId, Flag, ProjectId } from "../protocol";

export function isAdmission({ kind }: Flag): boolean {
  return kind === "simulated" || kind === "missing";
}

interface WithdrawAdmissionsProps {
  project: ProjectId;
  feature: FeatureId;
  flags: Flag[];
}

/** One command withdraws all of a feature's admissions, so the dialog lists them all. */
export function WithdrawAdmissions({ project, feature, flags }: WithdrawAdmissionsProps): ReactNode {
  const [open, setOpen] = useState(false);
  const request = useRequest();
  const admissions = flags.filter(isAdmission);
  if (admissions.length === 0) return null;
  const close = (): void => setOpen(false);
  const withdraw = (): void => request.run("clear", () => sendAndSync({ type: "clear", project, feature }, "done").then(close));
  return (
    <>
      <Button size="xs" onClick={() => setOpen(true)} data-testid="withdraw">
        {t("Withdraw the admission…")}
      </Button>
      {open && (
        <Dialog onClose={close} title={t("Is all of {{id}} real now?", { id: featureTag(feature) })} size={540}>
          <div className="stack">
            {admissions.map(({ kind, text }) => (
              <Notice key={kind + text} tone="amber" title={FLAGS[kind]} testId="admission">
                {text}
              </Notice>
            ))}
            <p className="muted">
              {t("All of this is withdrawn on your word. It then no longer keeps the feature from counting as proven.")}
            </p>
            <FailureNotice failure={request.failure} />
            <div className="row end">
              <Button onClick={close} data-autofocus>
                {t("Cancel")}
              </Button>
              <Button variant="amber" loading={request.busy !== null} onClick={withdraw} data-testid="withdraw-confirm">
                {t("Withdraw")}
              </Button>
            </div>
          </div>
        </Dialog>
      )}
    </>
  );
}

interface ClaimProps {
  label: string;
  texts: string[];
  state: "passed" | "warning";
  withdrawn?: string | null;
}

function Claim({ label, texts, state, withdrawn }: ClaimProps): ReactNode {
  const lines = withdrawn ? [...texts, t("Withdrawn: {{text}}", { text: withdrawn })] : texts;
  return (
    <li className="entry">
      <Mark state={texts.length > 0 ? state : "none"} />
      <div className="grow">
        <strong>{label}</strong>
        <p className="muted small prose">{lines.join("\n") || t("Nothing reported")}</p>
      </div>
    </li>
  );
}

/** `account` is the latest implementer's alone, so the flags say what stands. */
export function ImplementerClaims({ account, flags }: { account: ImplementerReport; flags: Flag[] }): ReactNode {
  const admitted = (kind: "simulated" | "missing", label: string): ReactNode => {
    const texts = flags.filter((flag) => flag.kind === kind).map(({ text }) => text);
    const latest = account[kind];
    return <Claim {...{ label, texts }} state="warning" withdrawn={latest && !texts.includes(latest) ? latest : null} />;
  };
  return (
    <ul className="stack" data-testid="implementer-claims">
      <Claim label={t("Works")} texts={account.works ? [account.works] : []} state="passed" />
      {admitted("simulated", t("Simulated"))}
      {admitted("missing", t("Missing"))}
    </ul>
  );
}
