import { Button } from "@mantine/core";
import { useState } from "react";
import type { ReactNode } from "react";
import { t } from "../i18n/catalogue";
import { activeRun } from "../project/selectors";
import type { FeatureId, FeatureView, ProjectView } from "../protocol";
import { Card } from "./Card";
import { COLUMN_NAMES, columns, parkingQuestion } from "./columnOf";
import type { Column } from "./columnOf";

/** A column draws this many more cards at a time, so that a huge plan costs no more than a small one. */
const PAGE = 40;

const WHEN_EMPTY: Partial<Record<Column, string>> = {
  next: t("ui-board-nothing-is-waiting"),
  working: t("ui-board-no-agent-working"),
  "needs-you": t("ui-common-nothing-needs-you"),
  "to-review": t("ui-board-finished-features-land-here"),
};

export interface LayoutProps {
  project: ProjectView;
  selected: FeatureId | undefined;
  onSelect(feature: FeatureId): void;
}

function ColumnView({
  name,
  cards,
  project,
  selected,
  onSelect,
}: LayoutProps & { name: Column; cards: FeatureView[] }) {
  const [shown, setShown] = useState(PAGE);
  return (
    <section aria-label={COLUMN_NAMES[name]} data-testid={`column-${name}`}>
      <h2 className="section-label">
        {COLUMN_NAMES[name]}{" "}
        <span className={name === "needs-you" && cards.length > 0 ? "amber" : undefined}>{cards.length}</span>
      </h2>
      {cards.length === 0 && <p className="no-cards">{WHEN_EMPTY[name]}</p>}
      <ul>
        {cards.slice(0, shown).map((feature) => (
          <Card
            key={feature.brief.id}
            project={project.summary.id}
            feature={feature}
            live={activeRun(project)?.state === "running"}
            question={parkingQuestion(project, feature)}
            selected={feature.brief.id === selected}
            onSelect={onSelect}
          />
        ))}
      </ul>
      {cards.length > shown && (
        <Button fullWidth mt={7} size="xs" variant="subtle" onClick={() => setShown(shown + PAGE)} data-testid="more">
          {t("ui-board-show-more", { n: cards.length - shown })}
        </Button>
      )}
    </section>
  );
}

export function Columns(props: LayoutProps): ReactNode {
  const cards = columns(props.project);
  const column = (name: Column): ReactNode => <ColumnView name={name} cards={cards[name]} {...props} />;
  return (
    <div className="columns">
      <div>{column("next")}</div>
      <div>{column("working")}</div>
      <div>{column("needs-you")}</div>
      <div>
        {column("to-review")}
        {cards.accepted.length > 0 && column("accepted")}
      </div>
    </div>
  );
}
