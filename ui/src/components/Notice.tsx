import { CircleAlert, CircleCheck, Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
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

export function FailureDetails({ failure }: { failure: Failure }): ReactNode {
  return (
    <>
      <p>{sentence(failure.message)}</p>
      <PlaceAndHint failure={failure} />
    </>
  );
}

function PlaceAndHint({ failure: { message, place, hint } }: { failure: Failure }): ReactNode {
  return (
    <>
      {place && <code>{place}</code>}
      {hint && <p>{sentence(hint)}</p>}
      <div className="row wrap remedy">
        <RemedyButton message={hint ?? message} />
      </div>
    </>
  );
}

export function FailureNotice({ failure, actions }: { failure: Failure | null; actions?: ReactNode }): ReactNode {
  if (!failure) return null;
  return (
    <Notice tone="red" title={sentence(failure.message)} actions={actions} testId="failure">
      <PlaceAndHint failure={failure} />
    </Notice>
  );
}
