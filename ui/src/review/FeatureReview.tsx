import { ActionIcon, Button, SegmentedControl } from "@mantine/core";
import { Check, X } from "lucide-react";
import { useMemo, useRef, useState } from "react";
import type { ReactNode } from "react";
import { Changes } from "../diff/Changes";
import type { ChangesHandle } from "../diff/Changes";
import { asFinding, lineKey, useReviewNotes, version } from "../diff/reviewNotes";
import { useReply } from "../executor/hooks";
import { plural, t } from "../language";
import { featureTag, featureTags } from "../model/format";
import { setShared, getShared } from "../hooks/sharedState";
import { useShortcuts } from "../hooks/useShortcuts";
import { NoteDialog } from "../components/NoteDialog";
import { Notice } from "../components/Notice";
import { Loaded } from "../components/Placeholders";
import type { FeatureView, PlanView, ProjectView } from "../protocol";
import { AcceptDialog, asShown } from "./AcceptDialog";
import { TakeOver } from "./TakeOver";
import { bringsUnproven, prerequisites } from "./order";
import { Proof, Findings } from "./Proof";
import type { Decisions } from "./useDecisions";

interface FeatureReviewProps {
  project: ProjectView;
  plan: PlanView;
  feature: FeatureView;
  decisions: Decisions;
}

/** One feature's diff and proof, and the decision on it. */
export function FeatureReview({ project: view, plan, feature, decisions }: FeatureReviewProps): ReactNode {
  const { summary, features } = view;
  const [project, { base }, { id, name }] = [summary.id, plan, feature.brief];
  const [scope, setScope] = useState<"since" | "all">(feature.accepted ? "all" : "since");
  const [asking, setAsking] = useState<"accept" | "reject" | null>(null);
  const changes = useRef<ChangesHandle>(null);
  const source = { project, feature: id, since_last_look: scope === "since" };
  const detail = useReply(
    { type: "feature", project, feature: id },
    "feature",
    `${feature.revision} ${features.filter(({ commit }) => commit).length}`,
  );
  const diff = useReply({ type: "diff", ...source }, "diff", feature.commit);
  const [lookedBefore, setLookedBefore] = useState(false);
  if (diff.value?.has_last_look && !lookedBefore) setLookedBefore(true);
  const shown = diff.value?.commit ?? null;
  const key = `${summary.root} ${plan.branch} ${id}`;
  const notes = useReviewNotes(key, diff.value?.files, shown);
  const written = notes.comments.filter(({ text }) => text.trim());
  const comments = written.map(asFinding);
  const sentNote = `sent ${key} ${shown}`;
  const findings = useMemo(() => detail.value?.proof.flatMap((evidence) => evidence.findings), [detail.value]);

  const needed = prerequisites(features, id);
  const toAccept = [...features.filter(({ brief }) => needed.includes(brief.id)), { ...feature, commit: shown }];
  const dependants = features.filter(({ brief }) => detail.value?.dependants.includes(brief.id));
  const { busy } = decisions.request;
  const open = !feature.accepted && busy === null;
  const [canAccept, canReject] = [open && shown !== null, open && detail.value !== null];
  // One stray key must not change the user's branch, so the key always asks.
  useShortcuts({ a: canAccept && (() => setAsking("accept")), x: canReject && (() => setAsking("reject")) });
  const jump = (file: string, line: number | null): void => changes.current?.show(file, line);
  const paths = diff.value?.files.map(({ path }) => path) ?? [];

  return (
    <div className="fill">
      <div className="feature-review">
        <div className="fill">
          {lookedBefore && (
            <div className="row diff-scope">
              <SegmentedControl<"since" | "all">
                size="xs"
                aria-label={t("Changes shown")}
                value={scope}
                onChange={setScope}
                data={[
                  { value: "since", label: t("Since your last look") },
                  { value: "all", label: t("The whole feature") },
                ]}
                data-testid="diff-scope"
              />
            </div>
          )}
          <Loaded query={diff}>
            {({ files }) => (
              <Changes
                key={`${scope} ${files.map((file) => version(file, shown))}`}
                ref={changes}
                {...{ files, findings, source }}
                notes={feature.accepted ? undefined : notes}
              />
            )}
          </Loaded>
        </div>
        <aside aria-label={t("Requirement and evidence")} tabIndex={0}>
          <Loaded query={detail}>
            {(value) => <Proof project={project} feature={feature} detail={value} diffFiles={{ paths, jump }} />}
          </Loaded>
        </aside>
      </div>
      <div className="footer">
        {feature.accepted ? (
          <span className="chip green">
            <Check size={13} aria-hidden />
            {t("Accepted, and on {{base}}", { base })}
          </span>
        ) : (
          <>
            <Button
              variant={comments.length > 0 ? "amber" : "default"}
              disabled={!canReject}
              onClick={() => setAsking("reject")}
              aria-keyshortcuts="x"
              rightSection={<kbd aria-hidden>X</kbd>}
              data-testid="send-back"
            >
              {comments.length > 0
                ? plural(comments.length, "Send back with {{n}} comment", "Send back with {{n}} comments")
                : t("Send back…")}
            </Button>
            <TakeOver project={view} feature={feature} size="sm" />
            <p className="grow muted small accept-note">
              {needed.length > 0
                ? t("Goes to {{base}} with {{ids}}, which it needs", { base, ids: featureTags(needed) })
                : t("Goes to {{base}}", { base })}
            </p>
            <Button
              variant={comments.length > 0 || decisions.needsAgent ? "default" : "amber"}
              disabled={!canAccept && busy !== "accept"}
              loading={busy === "accept"}
              onClick={() => (bringsUnproven(toAccept, id) ? setAsking("accept") : decisions.accept("accept", asShown(toAccept)))}
              aria-keyshortcuts="a"
              rightSection={<kbd aria-hidden>A</kbd>}
              data-testid="accept"
            >
              {t("Accept {{id}}", { id: featureTag(id) })}
            </Button>
          </>
        )}
      </div>
      {asking === "accept" && (
        <AcceptDialog
          {...{ features, base }}
          offered={toAccept}
          ticked={[id]}
          onAccept={(chosen) => decisions.accept("accept", chosen)}
          onClose={() => setAsking(null)}
        />
      )}
      {asking === "reject" && (
        <NoteDialog
          noteKey={`reject ${key}`}
          initial={getShared(sentNote, "")}
          title={t("Send back {{name}}", { name: `${featureTag(id)} ${name}` })}
          label={comments.length > 0 ? t("Anything else?") : t("What should change?")}
          action={t("Send back")}
          send={async (note) => {
            await decisions.reject(id, note, comments);
            notes.markSent();
            setShared(sentNote, note ?? "");
          }}
          onClose={() => setAsking(null)}
        >
          <p className="muted">
            {t(
              "It comes off the work branch. In the next run an agent amends it, and it is proven again. You can undo this.",
            )}
          </p>
          {dependants.length > 0 && (
            <Notice tone="amber" title={t("These stand on it, and go back with it")} testId="dependants">
              {dependants.map(({ brief }) => `${featureTag(brief.id)} ${brief.name}`).join("\n")}
            </Notice>
          )}
          {written.map((comment) => (
            <div key={lineKey(comment)} className="row top">
              <div className="own-comment grow">
                <Findings findings={[asFinding(comment)]} />
              </div>
              <ActionIcon size="sm" aria-label={t("Remove this comment")} onClick={() => notes.comment(comment, null)}>
                <X size={13} />
              </ActionIcon>
            </div>
          ))}
        </NoteDialog>
      )}
    </div>
  );
}
