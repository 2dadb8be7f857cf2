import type { ReactNode } from "react";
import { Markdown } from "../components/Markdown";
import { Section } from "../components/Section";
import { t } from "../i18n/catalogue";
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
  const proposed = t("ui-spec-proposal-help");
  return (
    <div className="page stack loose" data-testid="discovery">
      {part(
        t("ui-spec-what-discovery-found"),
        web ? t("ui-spec-discovery-with-web") : t("ui-spec-discovery-without-web"),
        findings,
      )}
      {part(t("ui-spec-proposed-constitution"), proposed, constitution)}
      {part(t("ui-spec-proposed-agents-md"), proposed, instructions)}
    </div>
  );
}
