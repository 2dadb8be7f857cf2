/** Small signs of state. Each colour comes with a shape and a word. */
import { Check, Circle, CircleDot, Minus, ShieldCheck, ShieldOff, TriangleAlert, X } from "lucide-react";
import type { ReactNode } from "react";
import { FLAGS, tag } from "../model/words";
import type { Brief, FeatureView, Size } from "../protocol";

const MARKS = {
  passed: [Check, "green"],
  failed: [X, "red"],
  warning: [TriangleAlert, "amber"],
  "under way": [CircleDot, "blue"],
  "to come": [Circle, "muted"],
  none: [Minus, "muted"],
} as const;

export function Mark({ state }: { state: keyof typeof MARKS }): ReactNode {
  const [Icon, colour] = MARKS[state];
  return (
    <span className={`mark ${colour}`}>
      <Icon size={state === "to come" ? 11 : 14} strokeWidth={2.4} aria-label={state} />
    </span>
  );
}

export function FeatureName({ brief }: { brief: Brief }): ReactNode {
  return (
    <>
      <span className="id">{tag(brief.id)}</span> {brief.name}
    </>
  );
}

export function SizeMark({ size }: { size: Size }): ReactNode {
  return (
    <span className="size">
      <span className="green">+{size.added}</span> <span className="red">−{size.removed}</span>
    </span>
  );
}

/** Whether a completed feature is proven, and its heaviest flag. */
export function Verdict({ feature: { proven, flags } }: { feature: FeatureView }): ReactNode {
  const [flag] = flags;
  return (
    <>
      {proven && (
        <span className="verdict green">
          <Mark state="passed" />
          Proven
        </span>
      )}
      {flag && (
        <span className="verdict amber">
          <Mark state="warning" />
          {FLAGS[flag.kind]}
        </span>
      )}
      {!proven && !flag && (
        <span className="verdict muted">
          <Mark state="none" />
          Not proven
        </span>
      )}
    </>
  );
}

export function SandboxMark({ sandboxed }: { sandboxed: boolean }): ReactNode {
  const Icon = sandboxed ? ShieldCheck : ShieldOff;
  return (
    <span className={`chip ${sandboxed ? "green" : "red"}`} data-testid="sandbox-state">
      <Icon size={13} aria-hidden />
      {sandboxed ? "Sandboxed" : "NOT sandboxed"}
    </span>
  );
}
