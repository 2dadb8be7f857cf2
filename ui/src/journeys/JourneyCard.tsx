import type { ReactNode } from "react";
import { useNavigate } from "../app/route";
import { Mark } from "../components/Marks";
import type { MarkState } from "../components/Marks";
import { Screenshot } from "../components/Screenshot";
import { sentence } from "../components/sentence";
import { labelOf, t } from "../i18n/catalogue";
import { featureTag, joinDots, requirementsText, shortId, timeText } from "../i18n/format";
import type { JourneyState, JourneyView, Picture, ProjectId, ProjectView, SessionId } from "../protocol";
import { OutputButton } from "../session/Output";

const STATES: Record<JourneyState, [mark: MarkState, colour: string]> = {
  fails: ["failed", "red"],
  fix_blocked: ["failed", "red"],
  fix_pending: ["failed", "red"],
  not_reproduced: ["warning", "amber"],
  fix_landed: ["warning", "amber"],
  works_after_fix: ["passed", "green"],
  works: ["passed", "green"],
};

export function Screenshots({ project, pictures }: { project: ProjectId; pictures: Picture[] }): ReactNode {
  if (pictures.length === 0) return null;
  return (
    <div className="screenshots">
      {pictures.map(({ name, image }, at) => (
        <figure key={at}>
          <Screenshot {...{ project, image, name }} />
          <figcaption className="muted small truncate">{name}</figcaption>
        </figure>
      ))}
    </div>
  );
}

export function SessionLink({ session }: { session: SessionId | null }): ReactNode {
  if (session === null) return null;
  return (
    <OutputButton session={session} title={t("ui-journeys-session")} agent asLink data-testid="journey-session">
      {t("ui-journeys-session")}
    </OutputButton>
  );
}

export function JourneyCard({ project, view }: { project: ProjectView; view: JourneyView }): ReactNode {
  const navigate = useNavigate();
  const { journey, state, reason, at, commit, session } = view;
  const { name, works, steps, saw, requirements, screenshots, transcript } = journey;
  const [mark, colour] = STATES[state];
  const fix = project.features.find(({ brief }) => brief.id === journey.fix);
  return (
    <li className="panel stack journey" data-testid="journey" data-state={state}>
      <div className="row top wrap">
        <h3 className="prose">{name}</h3>
        <span className={`verdict small ${colour}`}>
          <Mark state={mark} />
          {labelOf("journey", state)}
        </span>
      </div>
      <Screenshots project={project.summary.id} pictures={screenshots} />
      {steps.length > 0 && (
        <div>
          <h4 className="section-label">{t("ui-journeys-steps")}</h4>
          <ol className="journey-steps prose">
            {steps.map((step, n) => (
              <li key={n}>{step}</li>
            ))}
          </ol>
        </div>
      )}
      {saw && (
        <div>
          <h4 className="section-label">{t("ui-journeys-saw")}</h4>
          <p className="prose">{saw}</p>
        </div>
      )}
      {transcript && (
        <details open={!works || screenshots.length === 0}>
          <summary className="link small">{t("ui-journeys-transcript")}</summary>
          <pre className="command">{transcript}</pre>
        </details>
      )}
      {reason && <p className="amber small prose">{sentence(reason)}</p>}
      <div className="details-row">
        {fix && (
          <button
            type="button"
            className="link"
            onClick={() => navigate({ screen: fix.commit ? "review" : "board", feature: fix.brief.id })}
            data-testid="journey-fix"
          >
            {t("ui-journeys-fix", { id: featureTag(fix.brief.id) })}
          </button>
        )}
        <SessionLink session={session} />
        <span className="muted">
          {joinDots(requirementsText(requirements), timeText(at), commit && `commit ${shortId(commit)}`)}
        </span>
      </div>
    </li>
  );
}
