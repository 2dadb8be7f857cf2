import { ActionIcon } from "@mantine/core";
import { ShieldOff, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { plural, t } from "../language";
import { FeatureName } from "../components/Marks";
import { Section } from "../components/Section";
import type { Commands, Proposal } from "../protocol";

function CommandList({ commands }: { commands: Commands }): ReactNode {
  const { setup, verify, hosts, services, targets, tests, junit } = commands;
  const groups = [
    { name: t("Setup"), lines: setup ? [setup] : [] },
    { name: t("Project checks"), lines: verify },
    { name: t("Targets"), lines: targets.map(({ command }) => command) },
    { name: t("Hosts"), lines: hosts },
    { name: t("How tests are found"), lines: junit ? [...tests, junit] : tests },
    { name: t("Services"), lines: services ? [services] : [], outside: true },
  ].filter(({ lines }) => lines.length > 0);
  if (groups.length === 0) return <p className="muted">{t("The project has no commands of its own.")}</p>;
  return groups.map(({ name, lines, outside }) => (
    <div key={name} className="stack tight">
      <span className="row small">
        {name}
        {outside && (
          <span className="chip red">
            <ShieldOff size={12} aria-hidden />
            {t("Outside the sandbox")}
          </span>
        )}
      </span>
      {lines.map((line, at) => (
        <code key={at} className="command">
          {line}
        </code>
      ))}
    </div>
  ));
}

interface TaskConfirmationProps {
  proposal: Proposal;
  onChange(proposal: Proposal): void;
  children: ReactNode;
}

/** All that an errand would build and run, before any of it does. */
export function TaskConfirmation({ proposal, onChange, children }: TaskConfirmationProps): ReactNode {
  const { features, looping, commands } = proposal;
  return (
    <div className="stack" style={{ gap: 18 }} data-testid="task-proposal">
      <Section title={t("What will be built")}>
        {looping ? (
          <p>
            {plural(looping.max_iterations, "One iteration of your prompt", "Up to {{n}} iterations of your prompt")}
          </p>
        ) : (
          <ul className="panel rows">
            {features.map((brief, at) => (
              <li key={brief.id} className="row top">
                <div className="grow stack tight">
                  <h3>
                    <FeatureName brief={brief} />
                  </h3>
                  {brief.description !== brief.name && <p className="muted small prose">{brief.description}</p>}
                  {brief.verification && <code className="command">{brief.verification}</code>}
                </div>
                {features.length > 1 && (
                  <ActionIcon
                    aria-label={t("Leave out {{name}}", { name: brief.name })}
                    onClick={() => onChange({ ...proposal, features: features.toSpliced(at, 1) })}
                  >
                    <Trash2 size={14} />
                  </ActionIcon>
                )}
              </li>
            ))}
          </ul>
        )}
      </Section>
      <Section title={t("What will run")}>
        <CommandList commands={commands} />
      </Section>
      {children}
    </div>
  );
}
