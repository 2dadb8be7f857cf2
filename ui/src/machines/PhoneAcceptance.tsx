import "../review/review.css";
import "./machines.css";

import { Button } from "@mantine/core";
import { Smartphone } from "lucide-react";
import { useState } from "react";
import type { ReactNode } from "react";
import { useNavigate } from "../app/route";
import { ExplainedButton } from "../components/ExplainedButton";
import { FailureNotice } from "../components/Notice";
import { t } from "../i18n/catalogue";
import { featureTags } from "../i18n/format";
import type { ProjectView } from "../protocol";
import { AcceptDialog } from "../review/AcceptDialog";
import { useDecisions } from "../review/useDecisions";

/** What the user accepted on their phone. Their checkout changes only once they confirm it here. */
export function PhoneAcceptance({ project }: { project: ProjectView }): ReactNode {
  const navigate = useNavigate();
  const { id, name, plan, machine } = project.summary;
  const base = plan?.base ?? "";
  const [isAsking, setIsAsking] = useState(false);
  const { request, accept } = useDecisions(id, base, () => undefined);
  const waiting = project.features.filter((feature) => feature.awaits_confirmation);
  const ids = waiting.map(({ brief }) => brief.id);
  return (
    <>
      <div className="machine-bar needs-you" data-testid="phone-acceptance">
        <Smartphone size={15} className="amber" aria-hidden />
        <p className="grow">
          <strong>{t("ui-machines-accepted-on-phone", { ids: featureTags(ids), name })}</strong>{" "}
          {t("ui-machines-confirm-help", { base })}
        </p>
        <Button size="xs" onClick={() => navigate({ screen: "review", project: id })}>
          {t("ui-common-open-review")}
        </Button>
        <ExplainedButton
          size="xs"
          disabledReason={machine?.online === false && t("ui-machines-needs-connection", { name: machine.name })}
          loading={request.busy !== null}
          onClick={() => setIsAsking(true)}
          data-testid="confirm-acceptance"
        >
          {t("ui-machines-confirm")}
        </ExplainedButton>
      </div>
      {request.failure && (
        <div className="notices">
          <FailureNotice failure={request.failure} />
        </div>
      )}
      {isAsking && (
        <AcceptDialog
          project={project}
          offered={waiting}
          ticked={ids}
          base={base}
          onAccept={(features) => accept("accept all", features)}
          onClose={() => setIsAsking(false)}
        />
      )}
    </>
  );
}
