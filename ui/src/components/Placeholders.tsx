/** Placeholders for content that is empty, loading or failed. */
import { Button, Loader } from "@mantine/core";
import type { LucideIcon } from "lucide-react";
import { use } from "react";
import type { ReactNode } from "react";
import { OfflineContext } from "../executor/machine";
import type { Query } from "../executor/query";
import { t, translate } from "../i18n/catalogue";
import { FailureNotice } from "./Notice";

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  children: ReactNode;
  actions?: ReactNode;
}

export function Empty({ icon: Icon, title, children, actions }: EmptyProps): ReactNode {
  return (
    <div className="placeholder" data-testid="empty">
      <span className="icon-circle">
        <Icon size={20} aria-hidden />
      </span>
      <h2>{title}</h2>
      <p>{children}</p>
      {actions && <div className="row">{actions}</div>}
    </div>
  );
}

export function Loading({ children = t("ui-common-loading") }: { children?: string }): ReactNode {
  return (
    <output className="placeholder">
      <Loader size={18} color="var(--muted)" />
      {children}…
    </output>
  );
}

export function Loaded<T>({ query, children }: { query: Query<T>; children: (value: T) => ReactNode }): ReactNode {
  const isOffline = use(OfflineContext) !== null;
  if (query.value !== null) return children(query.value);
  if (!query.failure) return <Loading />;
  // The bar above the screen has the cause, and the reply is fetched again once the machine is back.
  if (isOffline && query.failure.code === "unreachable") {
    return <output className="placeholder">{t("ui-machines-shown-when-online")}</output>;
  }
  return (
    <div className="notices">
      <FailureNotice
        failure={query.failure}
        actions={
          <Button size="xs" onClick={query.retry}>
            {t("ui-common-try-again")}
          </Button>
        }
      />
    </div>
  );
}

/** Why a button that needs this reply is greyed out. Null once the reply is there. */
export function whyNotLoaded({ value, failure }: Query<unknown>): string | null {
  if (value !== null) return null;
  return failure ? translate(failure.message) : t("ui-common-loading");
}
