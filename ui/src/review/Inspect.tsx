import { Button } from "@mantine/core";
import { Check } from "lucide-react";
import { useMemo, useState } from "react";
import type { ReactNode } from "react";
import { Changes } from "../diff/Changes";
import { useReply } from "../executor/hooks";
import { tag, tags } from "../model/words";
import { NoteDialog } from "../parts/NoteDialog";
import { Notice } from "../parts/Notice";
import { Loaded } from "../parts/Vacant";
import type { FeatureView, ProjectView } from "../protocol";
import { prerequisites } from "./order";
import { Proof } from "./Proof";
import type { Decisions } from "./useDecisions";

interface InspectProps {
  project: ProjectView;
  feature: FeatureView;
  base: string;
  decisions: Decisions;
}

/** One feature's diff and proof, and the decision on it. */
export function Inspect({ project: { summary, features }, feature, base, decisions }: InspectProps): ReactNode {
  const project = summary.id;
  const { id, name } = feature.brief;
  const detail = useReply(
    { type: "feature", project, feature: id },
    "feature",
    `${feature.revision} ${features.filter(({ commit }) => commit).length}`,
  );
  const diff = useReply({ type: "diff", project, feature: id, since_last_look: false }, "diff", feature.commit);
  const [rejecting, setRejecting] = useState(false);
  const findings = useMemo(() => detail.value?.proof.flatMap((evidence) => evidence.findings), [detail.value]);
  const shown = diff.value?.commit;
  const brings = prerequisites(features, id);
  const dependants = features.filter(({ brief }) => detail.value?.dependants.includes(brief.id));
  const { busy } = decisions.task;

  return (
    <div className="fill">
      <div className="inspect">
        <div className="fill">
          <Loaded query={diff}>{({ files }) => <Changes files={files} findings={findings} />}</Loaded>
        </div>
        <aside aria-label="Requirement and evidence" tabIndex={0}>
          <Loaded query={detail}>{(value) => <Proof feature={feature} detail={value} />}</Loaded>
        </aside>
      </div>
      <div className="foot">
        {feature.accepted ? (
          <span className="chip green">
            <Check size={13} aria-hidden />
            Accepted, and on {base}
          </span>
        ) : (
          <>
            <Button
              disabled={!detail.value || busy !== null}
              onClick={() => setRejecting(true)}
              data-testid="send-back"
            >
              Send back…
            </Button>
            <p className="grow muted small consequence">
              Accepting puts it on <code>{base}</code>
              {brings.length > 0 && `, with ${tags(brings)}, which it needs`}
            </p>
            <Button
              variant="amber"
              disabled={!shown || (busy !== null && busy !== "accept")}
              loading={busy === "accept"}
              onClick={() => shown && decisions.accept("accept", [{ id, commit: shown }])}
              data-testid="accept"
            >
              Accept {tag(id)}
            </Button>
          </>
        )}
      </div>
      {rejecting && (
        <NoteDialog
          noteKey={`reject ${project} ${id}`}
          title={`Send back ${tag(id)} ${name}`}
          label="What should change?"
          action="Send back"
          send={(note) => decisions.reject(id, note)}
          onClose={() => setRejecting(false)}
        >
          <p className="muted">
            It comes off the work branch and is built again in the next run, with your note. You can undo this.
          </p>
          {dependants.length > 0 && (
            <Notice tone="amber" title="These depend on it, and go back with it" testId="dependants">
              {dependants.map(({ brief }) => `${tag(brief.id)} ${brief.name}`).join("\n")}
            </Notice>
          )}
        </NoteDialog>
      )}
    </div>
  );
}
