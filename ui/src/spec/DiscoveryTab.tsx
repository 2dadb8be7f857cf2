import type { ReactNode } from "react";
import { t } from "../language";
import { Markdown } from "../components/Markdown";
import { Section } from "../components/Section";
import type { Discovery } from "../protocol";

function part(title: string, about: string, text: string | null): ReactNode {
  return (
    text !== null && (
      <Section title={title}>
        <p className="muted small">{about}</p>
        <div className="panel">
          <Markdown text={text} />
        </div>
      </Section>
    )
  );
}

export function DiscoveryTab({
  discovery: { findings, constitution, instructions, web },
}: {
  discovery: Discovery;
}): ReactNode {
  const proposed = t("The repository has none. This one is added to the work branch with the plan.");
  return (
    <div className="page stack loose" data-testid="discovery">
      {part(
        t("What discovery found"),
        web
          ? t("The planner read the repository, and was allowed the web.")
          : t("The planner read the repository, and not the web."),
        findings,
      )}
      {part(t("Proposed constitution"), proposed, constitution)}
      {part(t("Proposed AGENTS.md"), proposed, instructions)}
    </div>
  );
}
