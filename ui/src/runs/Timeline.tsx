import type { CSSProperties, ReactNode } from "react";
import { said } from "../executor/said";
import { language, t } from "../language";
import { clock, dotted, span, tag } from "../model/words";
import { useNow } from "../parts/clock";
import type { FeatureView, IdlePeriod, ProjectView, RunRecord, WorkInterval } from "../protocol";
import { useGo } from "../shell/place";
import { ticks } from "./scale";

const LOOKS = {
  landed: ["green", "✓", t("Landed")],
  working: ["blue", "●", t("Working")],
  blocked: ["red", "✕", t("Blocked")],
  unfinished: ["muted", "–", t("Not landed")],
} as const;

function lookOf(shift: WorkInterval, { run }: RunRecord, feature: FeatureView | undefined): keyof typeof LOOKS {
  if (shift.to === null && run.state !== "idle") return "working";
  if (run.landed.includes(shift.feature)) return "landed";
  return feature?.status === "blocked" ? "blocked" : "unfinished";
}

/** A lane for each job, and one for the times in which the run did nothing. */
export function Timeline({ project, record }: { project: ProjectView; record: RunRecord }): ReactNode {
  const go = useGo();
  const now = useNow();
  const { run, shifts, lulls } = record;
  const spells = [...shifts, ...lulls];
  if (spells.length === 0) return <p className="panel muted">{t("No feature has been worked on in this run.")}</p>;

  const start = Math.min(run.started, ...spells.map(({ from }) => from));
  const last = run.state === "idle" ? (run.ended ?? start) : now;
  const end = Math.max(start + 1, last, ...spells.map(({ from, to }) => to ?? from));
  const share = (length: number): string => `${(100 * length) / (end - start)}%`;
  const place = ({ from, to }: WorkInterval | IdlePeriod): CSSProperties => ({
    left: share(from - start),
    width: share((to ?? end) - from),
  });
  const when = ({ from, to }: WorkInterval | IdlePeriod): string => dotted(clock(from), span((to ?? end) - from));
  const { times, step } = ticks(start, end);
  const label = new Intl.DateTimeFormat(
    language(),
    step >= 86_400_000
      ? { day: "numeric", month: "short" }
      : { timeStyle: step < 60_000 ? "medium" : "short", hourCycle: "h23" },
  );
  const features = new Map(project.features.map((feature) => [feature.brief.id, feature]));
  const lanes = [...new Set(shifts.map(({ lane }) => lane))].toSorted((a, b) => a - b);

  const bar = (shift: WorkInterval): ReactNode => {
    const feature = features.get(shift.feature);
    const [colour, sign, word] = LOOKS[lookOf(shift, record, feature)];
    const name = `${tag(shift.feature)} ${feature?.brief.name ?? ""}`;
    const words = dotted(name, word, when(shift));
    return (
      <button
        key={shift.from}
        type="button"
        className={`spell ${colour}`}
        style={place(shift)}
        title={words}
        aria-label={words}
        onClick={() => go({ screen: feature?.commit ? "review" : "board", feature: shift.feature })}
        data-testid="shift"
      >
        <span>
          {sign} {name}
        </span>
      </button>
    );
  };
  return (
    <div className="panel timeline" data-testid="timeline">
      {lanes.map((lane) => (
        <div key={lane} className="lane">
          <span className="muted small">{t("Job {{n}}", { n: lane + 1 })}</span>
          <div className="track">{shifts.filter((shift) => shift.lane === lane).map(bar)}</div>
        </div>
      ))}
      {lulls.length > 0 && (
        <div className="lane">
          <span className="muted small">{t("Waits")}</span>
          <div className="track">
            {lulls.map((lull) => (
              <div
                key={lull.from}
                className="spell lull muted"
                style={place(lull)}
                title={dotted(said(lull.reason), when(lull))}
              >
                <span>{dotted(said(lull.reason), when(lull))}</span>
              </div>
            ))}
          </div>
        </div>
      )}
      <div className="lane" aria-hidden>
        <span />
        <div className="axis muted">
          {times.map((time) => (
            <span key={time} style={{ left: share(time - start) }}>
              {label.format(time)}
            </span>
          ))}
        </div>
      </div>
    </div>
  );
}
