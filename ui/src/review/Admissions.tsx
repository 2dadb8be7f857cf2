/** What implementers have called simulated or missing. It stands until a reviewer or the user withdraws it. */
import { useState } from "react";
import type { ReactNode } from "react";
import { ConfirmDialog } from "../components/ConfirmDialog";
import { ActionButton } from "../components/ExplainedButton";
import { Mark } from "../components/Marks";
import { Notice } from "../components/Notice";
import { sendAndSync } from "../executor/client";
import { labelOf, t, translate } from "../i18n/catalogue";
import { featureTag } from "../i18n/format";
import type { FeatureId, Flag, ImplementerReport, ProjectId } from "../protocol";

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

  const admissions = flags.filter(isAdmission);
  if (admissions.length === 0) return null;
  return (
    <>
      <ActionButton size="xs" onClick={() => setOpen(true)} data-testid="withdraw">
        {t("ui-review-withdraw-the-admission")}
      </ActionButton>
      {open && (
        <ConfirmDialog
          title={t("ui-review-withdraw-title", { id: featureTag(feature) })}
          action={t("ui-review-withdraw")}
          testId="withdraw"
          onConfirm={() => sendAndSync({ type: "clear", project, feature })}
          onClose={() => setOpen(false)}
        >
          {admissions.map(({ kind, text }, at) => (
            <Notice key={at} tone="amber" title={labelOf("flag", kind)} testId="admission">
              {translate(text)}
            </Notice>
          ))}
          <p className="muted">{t("ui-review-withdraw-help")}</p>
        </ConfirmDialog>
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
  const lines = withdrawn ? [...texts, t("ui-review-withdrawn", { text: withdrawn })] : texts;
  return (
    <li className="entry">
      <Mark state={texts.length > 0 ? state : "none"} />
      <div className="grow">
        <strong>{label}</strong>
        <p className="muted small prose">{lines.join("\n") || t("ui-review-nothing-reported")}</p>
      </div>
    </li>
  );
}

/** `report` is only the latest implementer's, so the flags say which admissions still apply. */
export function ImplementerClaims({ report, flags }: { report: ImplementerReport; flags: Flag[] }): ReactNode {
  const admitted = (kind: "simulated" | "missing", label: string): ReactNode => {
    const texts = flags.filter((flag) => flag.kind === kind).map(({ text }) => translate(text));
    const latest = report[kind];
    return (
      <Claim {...{ label, texts }} state="warning" withdrawn={latest && !texts.includes(latest) ? latest : null} />
    );
  };
  return (
    <ul className="stack" data-testid="implementer-claims">
      <Claim label={t("ui-review-works")} texts={report.works ? [report.works] : []} state="passed" />
      {admitted("simulated", t("ui-review-simulated"))}
      {admitted("missing", t("ui-review-missing"))}
    </ul>
  );
}
