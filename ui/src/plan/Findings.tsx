import { Button } from "@mantine/core";
import { useState } from "react";
import type { ReactNode } from "react";
import { LongList, MOST_DRAWN_WHOLE } from "../components/LongList";
import { FailureDetails, Notice } from "../components/Notice";
import { argumentOf, t } from "../i18n/catalogue";
import { featureTags } from "../i18n/format";
import type { Failure } from "../protocol";

const MOST_SHOWN = 3;

function List({ failures }: { failures: Failure[] }): ReactNode {
  return (
    <LongList
      as="ul"
      className="stack"
      style={{ gap: 6 }}
      items={failures}
      estimate={() => 44}
      renderRow={(failure, at) => (
        <li key={at}>
          <FailureDetails failure={failure} />
        </li>
      )}
    />
  );
}

/** The first few, and the rest on a click, so that they do not push the plan off the screen. */
export function FindingList({ failures }: { failures: Failure[] }): ReactNode {
  const rest = failures.slice(MOST_SHOWN);
  const [isOpen, setOpen] = useState(false);
  return (
    <div className="stack tight">
      <List failures={failures.slice(0, MOST_SHOWN)} />
      {rest.length > 0 && (
        <details onToggle={(event) => setOpen(event.currentTarget.open)}>
          <summary className="link small">{t("ui-plan-more-findings", { n: rest.length })}</summary>
          {/* Hidden rows have no height, so all of a long list would count as in view. */}
          {(isOpen || rest.length <= MOST_DRAWN_WHOLE) && <List failures={rest} />}
        </details>
      )}
    </div>
  );
}

function lacksCheck({ message }: Failure): boolean {
  return typeof message !== "string" && message.code === "domain-no-verification";
}

interface ProblemsProps {
  problems: Failure[];
  /** The props of the button that has the planner propose the missing checks, if it can. */
  proposeChecks: { loading: boolean; onClick(): void } | null;
}

/** What keeps the plan from being approved, in two notices at most. */
export function Problems({ problems, proposeChecks }: ProblemsProps): ReactNode {
  const unchecked = problems.filter(lacksCheck).flatMap(({ message }) => argumentOf(message, "id") ?? []);
  const others = problems.filter((problem) => !lacksCheck(problem));
  const propose = proposeChecks && (
    <Button size="xs" {...proposeChecks} data-testid="propose-checks">
      {t("ui-plan-propose-checks")}
    </Button>
  );
  return (
    <>
      {unchecked.length > 0 && (
        <Notice tone="red" title={t("ui-plan-unchecked", { n: unchecked.length })} actions={propose} testId="unchecked">
          <p className="truncate">{featureTags(unchecked)}</p>
          <p>{t("ui-plan-unchecked-help")}</p>
        </Notice>
      )}
      {others.length > 0 && (
        <Notice tone="red" title={t("ui-plan-problems")} testId="failure">
          <FindingList failures={others} />
        </Notice>
      )}
    </>
  );
}
