import "./session.css";

import { useLayoutEffect, useRef, useState } from "react";
import type { ReactNode } from "react";
import { Code } from "../components/Code";
import { Mark } from "../components/Marks";
import { FailureNotice } from "../components/Notice";
import { Loading } from "../components/Placeholders";
import { usePages } from "../executor/sessionHooks";
import { t, translate } from "../i18n/catalogue";
import { clock } from "../i18n/format";
import type { Item, SessionId } from "../protocol";

const SHOWN_AT_ONCE = 400;
const VERBS = new Map(
  Object.entries({
    run: t("ui-session-verb-run"),
    read: t("ui-session-verb-read"),
    write: t("ui-session-verb-write"),
    edit: t("ui-session-verb-edit"),
  }),
);

export function ActivityLine({ item: { at, activity } }: { item: Item }): ReactNode {
  if (activity.type === "returned") {
    return (
      <li className="returned">
        <Mark state={activity.ok ? "passed" : "failed"} />
        <code className="prose">{translate(activity.summary)}</code>
      </li>
    );
  }
  return (
    <li>
      <time>{clock(at)}</time>
      {activity.type === "called" ? (
        <>
          <span className="verb blue">{VERBS.get(activity.tool) ?? activity.tool}</span>
          <Code className="prose" text={activity.subject} />
        </>
      ) : (
        <>
          <span className={`verb ${activity.type === "note" ? "amber" : "muted"}`}>
            {activity.type === "note" ? t("ui-session-note") : t("ui-session-says")}
          </span>
          <span className="prose">{translate(activity.text)}</span>
        </>
      )}
    </li>
  );
}

function ActivityLog({ session }: { session: SessionId }): ReactNode {
  const [items, setItems] = useState<Item[] | null>(null);
  const [shown, setShown] = useState(SHOWN_AT_ONCE);
  const failure = usePages("items", session, (page) =>
    setItems((known) => (known && page.items.length === 0 ? known : [...(known ?? []), ...page.items])),
  );
  const log = useRef<HTMLDivElement>(null);
  const atEnd = useRef(true);
  useLayoutEffect(() => {
    if (items && atEnd.current) log.current?.scrollTo(0, log.current.scrollHeight);
  }, [items]);

  if (!items && !failure) return <Loading />;
  const first = Math.max(0, (items?.length ?? 0) - shown);
  return (
    <div
      ref={log}
      className="activity scroll"
      role="log"
      aria-label={t("ui-common-activity")}
      tabIndex={0}
      data-testid="activity"
      onScroll={({ currentTarget: box }) => (atEnd.current = box.scrollHeight - box.scrollTop - box.clientHeight < 24)}
    >
      {first > 0 && (
        <button type="button" className="link" onClick={() => setShown(shown + SHOWN_AT_ONCE)}>
          {t("ui-session-show-earlier", { n: first })}
        </button>
      )}
      {items?.length === 0 && <p className="muted small">{t("ui-session-no-activity")}</p>}
      <ol>
        {items?.slice(first).map((item, at) => (
          <ActivityLine key={first + at} item={item} />
        ))}
      </ol>
      <FailureNotice failure={failure} />
    </div>
  );
}

export function Activity({ session }: { session: SessionId }): ReactNode {
  return <ActivityLog key={session} session={session} />;
}
