import type { ReactNode } from "react";
import { t } from "../language";
import { activeRun } from "../model/project";
import { costText, dollars, moment, span } from "../model/format";
import { useNow } from "../hooks/useNow";
import type { ProjectView, RunView } from "../protocol";

interface MeterProps {
  share: number;
  colour: string;
  figure: string;
  rest: string;
}

function Meter({ share, colour, figure, rest }: MeterProps): ReactNode {
  return (
    <div className="meter">
      <p className="truncate" title={`${figure} ${rest}`}>
        <strong>{figure}</strong> {rest}
      </p>
      <div className={colour} aria-hidden>
        <span style={{ width: `${Math.min(1, Math.max(0, share || 0)) * 100}%` }} />
      </div>
    </div>
  );
}

function Limits({ run: { cost, limits, started } }: { run: RunView }): ReactNode {
  const now = useNow();
  const [spent, amount] = [costText(cost), dollars(limits.budget)];
  return (
    <>
      <Meter
        share={cost.usd / limits.budget}
        colour="blue"
        figure={spent}
        rest={spent === dollars(cost.usd) ? t("of {{amount}}", { amount }) : t("· budget {{amount}}", { amount })}
      />
      <Meter
        share={(now - started) / (limits.deadline - started)}
        colour="blue"
        figure={t("Stops by {{time}}", { time: moment(limits.deadline) })}
        rest={t("· in {{span}}", { span: span(limits.deadline - now) })}
      />
    </>
  );
}

/** How far the plan is, and how much of a run's limits is used. */
export function Meters({ project, children }: { project: ProjectView; children: ReactNode }): ReactNode {
  const run = activeRun(project);
  const total = project.features.length;
  const built = project.features.filter(({ status }) => status === "completed").length;
  return (
    <div className="meters" data-testid="progress">
      <Meter
        share={built / total}
        colour="green"
        figure={t("{{built}} of {{total}}", { built, total })}
        rest={t("built")}
      />
      {run && <Limits run={run} />}
      {children}
    </div>
  );
}
