import "./review.css";

import { ActionIcon, Button, Menu } from "@mantine/core";
import { CheckCheck, Ellipsis, GitCompareArrows, Undo2 } from "lucide-react";
import { useState } from "react";
import type { ReactNode } from "react";
import { useNavigate, useSelectedFeature } from "../app/route";
import type { Route } from "../app/route";
import { ActionButton, ExplainedButton, ExplainedMenuItem } from "../components/ExplainedButton";
import { FailureNotice, Notice } from "../components/Notice";
import { Empty } from "../components/Placeholders";
import { RunOutcome, hasOwnNextStep } from "../components/RunOutcome";
import { useRequest } from "../executor/useRequest";
import { useShortcuts } from "../hooks/useShortcuts";
import { t, translate } from "../i18n/catalogue";
import { featureTags, joinDots } from "../i18n/format";
import { Journeys } from "../journeys/Journeys";
import { useJourneysShown } from "../journeys/opening";
import { activeRun, hasWorkLeft, runSummary } from "../project/selectors";
import type { FeatureId, FeatureView, PlanView, ProjectView } from "../protocol";
import { AcceptDialog, asShown } from "./AcceptDialog";
import { FeatureReview } from "./FeatureReview";
import { LeftFeatures, SentBackWith } from "./LeftFeatures";
import { bringsUnproven, latestLanded, reviewQueue } from "./order";
import { PublishDialog } from "./PublishDialog";
import { Queue } from "./Queue";
import { ShortcutsDialog } from "./ShortcutsDialog";
import { StartRun } from "./StartRun";
import { TakeOver } from "./TakeOver";
import { TryOutDialog } from "./TryOutDialog";
import { hasUnsentRemarks } from "./unsent";
import { useDecisions } from "./useDecisions";
import type { Decisions } from "./useDecisions";

interface ReviewProps {
  project: ProjectView;
  plan: PlanView;
}

interface ReworkProps extends ReviewProps {
  /** What waits for a run to build it again. */
  rework: FeatureId[];
}

function NothingToReview({ project, plan: { base }, rework, accepted }: ReworkProps & { accepted: number }): ReactNode {
  const navigate = useNavigate();
  const starting = useRequest();
  if (rework.length > 0) {
    const start = (
      <StartRun project={project} purpose={{ type: "rework" }} request={starting} size="sm" primary>
        {t("ui-review-rework-it-now")}
      </StartRun>
    );
    return (
      <div className="fill">
        <div className="notices">
          <FailureNotice failure={starting.failure} onRetry={starting.retry} />
        </div>
        <Empty icon={Undo2} title={t("ui-review-waiting-for-rework", { ids: featureTags(rework) })} actions={start}>
          {t("ui-review-rework-help")}
        </Empty>
        <div className="notices">
          {project.features
            .filter(({ brief, left_because: reason }) => rework.includes(brief.id) && !reason)
            .map((feature) => (
              <SentBackWith key={feature.brief.id} project={project.summary.id} feature={feature} />
            ))}
        </div>
      </div>
    );
  }
  const finished = project.features.length > 0 && !hasWorkLeft(project);
  const next = (
    <Button variant="amber" onClick={() => navigate({ screen: finished ? "start" : "board" })}>
      {finished ? t("ui-review-start-another-plan") : t("ui-common-go-to-the-board")}
    </Button>
  );
  if (project.features.some(({ in_hand }) => in_hand !== null)) {
    return (
      <Empty icon={GitCompareArrows} title={t("ui-review-empty-for-now")} actions={next}>
        {t("ui-review-empty-for-now-help")}
      </Empty>
    );
  }
  if (accepted === 0) {
    return (
      <Empty icon={GitCompareArrows} title={t("ui-review-nothing-to-review-yet")} actions={next}>
        {t("ui-review-empty-help")}
      </Empty>
    );
  }
  return (
    <Empty icon={CheckCheck} title={t("ui-review-all-reviewed")} actions={next}>
      {t("ui-review-accepted-count", { n: accepted, base })}
    </Empty>
  );
}

function Notices({ project, plan: { base }, rework, decisions }: ReworkProps & { decisions: Decisions }): ReactNode {
  const starting = useRequest();
  const { done, request } = decisions;
  // The run follows the user's commits, and amends whichever of these do not fit them.
  const resolve = decisions.needsAgent && (
    <StartRun
      project={project}
      purpose={{ type: "build", only: reviewQueue(project.features).map(({ brief }) => brief.id) }}
      request={starting}
      primary
    >
      {t("ui-review-hand-to-agent")}
    </StartRun>
  );
  const stash = decisions.stashAndAccept && (
    <Button size="xs" variant="default" onClick={decisions.stashAndAccept} data-testid="stash-and-accept">
      {t("ui-review-stash-and-accept")}
    </Button>
  );
  // Whatever refused the accept, the button beside it is the next step.
  const failure =
    resolve && !activeRun(project) && request.failure
      ? { ...request.failure, hint: t("ui-review-refused-accept-hint") }
      : request.failure;
  const waiting = rework.length > 0 && t("ui-review-waiting-for-rework", { ids: featureTags(rework) });
  const start = waiting && (
    <StartRun project={project} purpose={{ type: "rework" }} request={starting}>
      {t("ui-review-rework-it-now")}
    </StartRun>
  );
  return (
    <div className="notices review-notices">
      {(hasOwnNextStep(project) || project.summary.run?.trouble) && <RunOutcome project={project} />}
      {request.busy?.startsWith("accept") && (
        <Notice tone="blue" title={t("ui-review-accepting", { base })} testId="accepting" />
      )}
      <FailureNotice failure={failure} actions={resolve || stash} onRetry={request.retry} />
      {done ? (
        <Notice tone="green" title={done} actions={start} testId="decided">
          {waiting}
        </Notice>
      ) : (
        waiting && <Notice tone="blue" title={waiting} actions={start} />
      )}
      <FailureNotice failure={starting.failure} onRetry={starting.retry} />
      <LeftFeatures features={project.features} />
      {project.features
        .filter((feature) => feature.in_hand !== null)
        .map((feature) => (
          <TakeOver key={feature.brief.id} project={project} feature={feature} />
        ))}
    </div>
  );
}

export function Review({ project, plan, route }: ReviewProps & { route: Route }): ReactNode {
  const navigate = useNavigate();
  const { id, run, can_undo: canUndo } = project.summary;
  const [chosen, setChosen] = useSelectedFeature(route);
  const [showsJourneys, showJourneys] = useJourneysShown(project, plan, route);
  const [dialog, setDialog] = useState<"all" | "some" | "publish" | "keys" | null>(null);
  const [trying, setTrying] = useState<FeatureView | null>(null);
  // A decision can take minutes, by when the user may be reading another feature.
  const leave = (ids: FeatureId[]): void => setChosen((now) => (now && ids.includes(now) ? null : now));
  const decisions = useDecisions(id, plan.base, leave);
  const { busy } = decisions.request;
  const whyBusy = busy !== null && t("ui-review-decision-under-way");
  const queue = reviewQueue(project.features);
  const accepted = project.features.filter((feature) => feature.accepted && feature.commit !== null);

  const rework = activeRun(project) ? [] : (project.summary.rework ?? []);
  const listed = [...queue, ...accepted];
  const shown = showsJourneys ? undefined : (listed.find(({ brief }) => brief.id === chosen) ?? queue[0]);
  const toTry = shown ?? (showsJourneys ? latestLanded(listed, run) : undefined);
  // A riskier feature that lands meanwhile must not take the place of the one being read.
  if (shown && shown.brief.id !== chosen) setChosen(shown.brief.id);
  const summary = run && joinDots(translate(run.headline), runSummary(run, project));
  const close = (): void => setDialog(null);
  const choose = (feature: FeatureId | null): void => {
    showJourneys(false);
    setChosen(feature);
  };
  const step = (by: number): void => {
    const at = (shown ? listed.indexOf(shown) : -1) + by;
    if (at < 0) showJourneys(true);
    else if (listed[at]) choose(listed[at].brief.id);
  };
  const accept = (features: ReturnType<typeof asShown>): void => {
    showJourneys(false);
    decisions.accept("accept all", features);
  };
  useShortcuts({ j: () => step(1), k: () => step(-1), "?": () => setDialog("keys") });

  return (
    <>
      <header className="bar">
        <h1>{t("ui-common-review")}</h1>
        <p className="grow truncate muted" title={summary ?? undefined} data-testid="run-summary">
          {summary}
        </p>
        {canUndo && (
          <ExplainedButton
            leftSection={<Undo2 size={14} />}
            disabledReason={activeRun(project) ? t("ui-review-undo-needs-no-run") : busy !== "undo" && whyBusy}
            loading={busy === "undo"}
            onClick={decisions.undo}
            data-testid="undo"
          >
            {t("ui-common-undo")}
          </ExplainedButton>
        )}
        {toTry && (
          <ActionButton onClick={() => setTrying(toTry)} data-testid="try-out">
            {t("ui-review-try-the-app")}
          </ActionButton>
        )}
        {queue.length > 0 && (
          <ExplainedButton
            disabledReason={busy !== "accept all" && whyBusy}
            loading={busy === "accept all"}
            onClick={() =>
              bringsUnproven(queue) || hasUnsentRemarks(project, queue) ? setDialog("all") : accept(asShown(queue))
            }
            data-testid="accept-all"
          >
            {queue.length > 1 ? t("ui-review-accept-all-count", { n: queue.length }) : t("ui-review-accept-all")}
          </ExplainedButton>
        )}
        <Menu position="bottom-end">
          <Menu.Target>
            <ActionIcon size={32} aria-label={t("ui-review-more-actions")} data-testid="review-more">
              <Ellipsis size={16} />
            </ActionIcon>
          </Menu.Target>
          <Menu.Dropdown>
            <ExplainedMenuItem
              disabledReason={queue.length < 2 ? t("ui-review-needs-two-to-review") : whyBusy}
              onClick={() => setDialog("some")}
              data-testid="accept-some"
            >
              {t("ui-review-accept-some")}
            </ExplainedMenuItem>
            <ExplainedMenuItem
              disabledReason={queue.length === 0 && t("ui-review-needs-one-to-review")}
              onClick={() => setDialog("publish")}
              data-testid="publish"
            >
              {t("ui-review-publish")}…
            </ExplainedMenuItem>
            <Menu.Item onClick={() => showJourneys(true)}>{t("ui-common-journeys")}</Menu.Item>
            <ExplainedMenuItem
              disabledReason={!run && t("ui-review-needs-a-run")}
              onClick={() => navigate({ screen: "runs" })}
            >
              {t("ui-common-report")}
            </ExplainedMenuItem>
            <Menu.Item onClick={() => setDialog("keys")} rightSection="?">
              {t("ui-review-keys-for-reviewing")}
            </Menu.Item>
          </Menu.Dropdown>
        </Menu>
      </header>
      <Notices project={project} plan={plan} rework={shown || showsJourneys ? rework : []} decisions={decisions} />
      <div className="review">
        {listed.length > 0 && (
          <Queue
            {...{ queue, accepted, showsJourneys }}
            selected={shown?.brief.id}
            onSelect={choose}
            qa={plan.qa}
            onJourneys={() => showJourneys(true)}
          />
        )}
        {showsJourneys && <Journeys {...{ project, plan }} toReview={queue.length} onReview={() => choose(null)} />}
        {shown && (
          <FeatureReview key={shown.brief.id} project={project} plan={plan} feature={shown} decisions={decisions} />
        )}
        {!shown && !showsJourneys && (
          <NothingToReview project={project} plan={plan} rework={rework} accepted={accepted.length} />
        )}
      </div>
      {(dialog === "all" || dialog === "some") && (
        <AcceptDialog
          project={project}
          offered={queue}
          ticked={dialog === "all" ? queue.map(({ brief }) => brief.id) : []}
          base={plan.base}
          onAccept={accept}
          onClose={close}
        />
      )}
      {dialog === "publish" && <PublishDialog project={id} plan={plan} onClose={close} />}
      {trying && (
        <TryOutDialog project={id} feature={trying} start={plan.start ?? null} onClose={() => setTrying(null)} />
      )}
      {dialog === "keys" && <ShortcutsDialog onClose={close} />}
    </>
  );
}
