import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { withRemedy } from "../i18n/catalogue";
import type { Failure } from "../protocol";
import { RemedyButton } from "./RemedyButton";
import { sentence } from "./sentence";

const ICONS = { red: CircleAlert, amber: TriangleAlert, green: CircleCheck, blue: Info };

export type Tone = keyof typeof ICONS;

interface NoticeProps {
  tone: Tone;
  title: ReactNode;
  children?: ReactNode;
  actions?: ReactNode;
  testId?: string;
}

export function Notice({ tone, title, children, actions, testId }: NoticeProps): ReactNode {
  const Icon = ICONS[tone];
  return (
    <div className={`notice ${tone}`} role={tone === "red" ? "alert" : "status"} data-testid={testId}>
      <Icon size={16} aria-hidden />
      <div className="notice-text">
        <strong>{title}</strong>
        {children && <div className="muted">{children}</div>}
      </div>
      {actions && <div className="row wrap">{actions}</div>}
    </div>
  );
}

interface FailureProps {
  failure: Failure;
  /** Repeats what failed, once the user has done what the hint asks. */
  onRetry?: (() => void) | undefined;
}

export function FailureDetails(props: FailureProps): ReactNode {
  return (
    <>
      <p>{sentence(props.failure.message)}</p>
      <PlaceAndHint {...props} />
    </>
  );
}

function PlaceAndHint({ failure, onRetry }: FailureProps): ReactNode {
  const { place, hint } = failure;
  return (
    <>
      {place && <code>{place}</code>}
      {hint && <p>{sentence(hint)}</p>}
      <div className="row wrap remedy">
        {/* A button that has done its work for one failure starts afresh for the next. */}
        <RemedyButton key={place} message={withRemedy(failure)} place={place} onRetry={onRetry} />
      </div>
    </>
  );
}

interface FailureNoticeProps extends Omit<FailureProps, "failure"> {
  failure: Failure | null;
  actions?: ReactNode;
}

export function FailureNotice({ failure, actions, onRetry }: FailureNoticeProps): ReactNode {
  if (!failure) return null;
  return (
    <Notice tone="red" title={sentence(failure.message)} actions={actions} testId="failure">
      <PlaceAndHint failure={failure} onRetry={onRetry} />
    </Notice>
  );
}
