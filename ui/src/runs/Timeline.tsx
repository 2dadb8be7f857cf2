import type { CSSProperties, ReactNode } from "react";
import { useNavigate } from "../app/route";
import { sentence } from "../components/sentence";
import { useNow } from "../hooks/useNow";
import { t, translate } from "../i18n/catalogue";
import { clock, durationText, featureTitle, joinDots } from "../i18n/format";
import { language } from "../i18n/language";
import type { IdlePeriod, ProjectView, RunRecord, WorkInterval } from "../protocol";
import { ticks } from "./scale";

const STYLES = {
  landed: ["green", "✓", t("ui-runs-landed")],
  working: ["blue", "●", t("ui-common-working")],
  blocked: ["red", "✕", t("ui-common-blocked")],
  unfinished: ["muted", "–", t("ui-runs-not-landed")],
} as const;

/** A time on the axis needs this share of the width to its right. */
const LABEL_WIDTH = 0.09;

function stateOf(interval: WorkInterval, { run }: RunRecord): keyof typeof STYLES {
  if (interval.to === null && run.state !== "idle") return "working";
  if (interval.outcome === "completed") return "landed";
  return interval.outcome === "blocked" ? "blocked" : "unfinished";
}

/** A lane for each job, and one for the times in which the run did nothing. */
export function Timeline({ project, record }: { project: ProjectView; record: RunRecord }): ReactNode {
  const navigate = useNavigate();
  const now = useNow();
  const { run, shifts: work, lulls: waits } = record;
  const periods = [...work, ...waits];
  if (periods.length === 0) return <p className="panel muted">{t("ui-runs-empty-timeline")}</p>;

  const start = Math.min(run.started, ...periods.map(({ from }) => from));
  const last = run.state === "idle" ? (run.ended ?? start) : now;
  const end = Math.max(start + 1, last, ...periods.map(({ from, to }) => to ?? from));
  const share = (length: number): string => `${(100 * length) / (end - start)}%`;
  const position = ({ from, to }: WorkInterval | IdlePeriod): CSSProperties => ({
    left: share(from - start),
    width: share((to ?? end) - from),
  });
  const when = ({ from, to }: WorkInterval | IdlePeriod): string =>
    joinDots(clock(from), durationText((to ?? end) - from));
  const { times, step } = ticks(start, end - LABEL_WIDTH * (end - start));
  const label = new Intl.DateTimeFormat(
    language(),
    step >= 86_400_000
      ? { day: "numeric", month: "short" }
      : { timeStyle: step < 60_000 ? "medium" : "short", hourCycle: "h23" },
  );
  const features = new Map(project.features.map((feature) => [feature.brief.id, feature]));
  const lanes = [...new Set(work.map(({ lane }) => lane))].toSorted((a, b) => a - b);

  const bar = (interval: WorkInterval): ReactNode => {
    const feature = features.get(interval.feature);
    const [colour, sign, word] = STYLES[stateOf(interval, record)];
    const name = featureTitle({ id: interval.feature, name: feature?.brief.name });
    const description = joinDots(name, word, when(interval));
    return (
      <button
        key={interval.from}
        type="button"
        className={`period ${colour}`}
        style={position(interval)}
        title={description}
        aria-label={description}
        onClick={() => navigate({ screen: feature?.commit ? "review" : "board", feature: interval.feature })}
        data-testid="work-interval"
      >
        <span>
          <span className="sign">{sign} </span>
          {name}
        </span>
      </button>
    );
  };
  return (
    <div className="panel timeline" data-testid="timeline">
      {lanes.map((lane) => (
        <div key={lane} className="lane">
          <span className="muted small">{lane === 0 ? t("ui-runs-job") : t("ui-runs-job-in-parallel")}</span>
          <div className="track">{work.filter((interval) => interval.lane === lane).map(bar)}</div>
        </div>
      ))}
      {waits.length > 0 && (
        <div className="lane">
          <span className="muted small">{t("ui-runs-waits")}</span>
          <div className="track">
            {waits.map((wait) => (
              <div
                key={wait.from}
                className="period wait muted"
                style={position(wait)}
                title={joinDots(translate(wait.reason), when(wait))}
              >
                <span>
                  {sentence(wait.reason)} · {when(wait)}
                </span>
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
