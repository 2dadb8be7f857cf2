import "./tonight.css";

import { Button, Checkbox, Drawer, NumberInput, TextInput } from "@mantine/core";
import { useState } from "react";
import type { ReactNode } from "react";
import { NewAgent, rolesText } from "../agent/Agents";
import { FixAgent } from "../agent/FixAgent";
import { Sandbox } from "../agent/Sandbox";
import { useTask } from "../executor/hooks";
import { change } from "../executor/link";
import { useSettings } from "../executor/settings";
import { DEFAULT_RUN } from "../model/project";
import { clock, count, dollars, span } from "../model/words";
import { useNow } from "../parts/clock";
import { useFocusReturn } from "../parts/Dialog";
import { FailureNotice } from "../parts/Notice";
import { Section } from "../parts/Section";
import { Loaded } from "../parts/Vacant";
import type { AgentView, ProjectView, RunOptions, SettingsView } from "../protocol";
import { nextTime } from "./stopTime";

const HOUR = 3_600_000;
const BELOW = ["label", "input", "description", "error"] satisfies ("label" | "input" | "description" | "error")[];

interface TonightProps {
  project: ProjectView;
  onClose(): void;
}

function Billing({ agents }: { agents: AgentView[] }): ReactNode {
  return (
    <ul className="stack">
      {agents
        .filter(({ roles }) => roles.length > 0)
        .map((agent) => (
          <li key={agent.name}>
            <p className="prose">
              <strong>{rolesText(agent)}:</strong> {agent.description}
            </p>
            <p className="muted small">
              {agent.key === "not_needed"
                ? "Sereno holds no key for it. Any cost goes to the account that it uses itself."
                : `Billed to the account of your key “${agent.name}”.`}
            </p>
          </li>
        ))}
    </ul>
  );
}

/** A number field holds text while it is blank or half typed (`2.`). */
function numberIn(field: string | number): number | null {
  return field === "" ? null : Number(field);
}

function Form({
  project: { summary, features },
  settings,
  onClose,
}: TonightProps & { settings: SettingsView }): ReactNode {
  const now = useNow();
  const task = useTask();
  // Until the user types a stop time, the executor's default holds, which can lie more than a day ahead.
  const [until, setUntil] = useState<string | null>(null);
  const [budget, setBudget] = useState<string | number>(settings.run_budget);
  const [cap, setCap] = useState<string | number>("");
  const [jobs, setJobs] = useState<string | number>(1);
  const [supervised, setSupervised] = useState(false);
  const [look, setLook] = useState(summary.first_run);

  const usual = now + settings.run_hours * HOUR;
  const deadline = until === null ? usual : nextTime(until, now);
  const hasBudget = (numberIn(budget) ?? 0) > 0;
  const { unavailable, waived } = settings.sandbox;
  const canStart = deadline !== null && hasBudget && (settings.ready || summary.demo) && (!unavailable || waived);
  const left = features.filter(({ status }) => status === "pending" || status === "in_progress").length;
  const start = (): void =>
    task.run("run", async () => {
      const options: RunOptions = {
        ...DEFAULT_RUN,
        deadline: until === null ? null : deadline,
        budget: numberIn(budget),
        max_features: numberIn(cap),
        jobs: numberIn(jobs),
        unattended: summary.first_run && !look,
        supervised,
      };
      await change({ type: "run", project: summary.id, options }, "project");
      onClose();
    });

  return (
    <>
      <div className="scroll">
        <div className="stack loose">
          <Section title="Limits">
            <div className="pair">
              <TextInput
                label="Stop by"
                inputWrapperOrder={BELOW}
                description={deadline !== null && `In ${span(deadline - now)}`}
                error={deadline === null && "Type a time, such as 07:00"}
                value={until ?? clock(usual)}
                onChange={(event) => setUntil(event.currentTarget.value)}
                data-autofocus
                data-testid="run-until"
              />
              <NumberInput
                label="Budget"
                inputWrapperOrder={BELOW}
                description={hasBudget && `At most ${dollars(settings.feature_budget)} a feature`}
                error={!hasBudget && "Type an amount above zero"}
                leftSection="$"
                allowNegative={false}
                decimalScale={2}
                hideControls
                value={budget}
                onChange={setBudget}
                data-testid="run-budget"
              />
              <NumberInput
                label="Feature cap"
                placeholder={`All ${left}`}
                min={1}
                allowNegative={false}
                allowDecimal={false}
                hideControls
                value={cap}
                onChange={setCap}
                data-testid="run-cap"
              />
              <NumberInput
                label="Features at a time"
                min={1}
                allowNegative={false}
                allowDecimal={false}
                hideControls
                value={jobs}
                onChange={setJobs}
                data-testid="run-jobs"
              />
            </div>
          </Section>
          <Section title="Oversight">
            {summary.first_run && (
              <Checkbox
                label="Stop after the first feature, for a look"
                description="This is the project's first run. Untick this to let it go on through the night."
                checked={look}
                onChange={() => setLook(!look)}
                data-testid="run-first-stop"
              />
            )}
            <Checkbox
              label="Ask me before each command and edit"
              description="For the built-in agent. A feature waits in the Inbox until you answer."
              checked={supervised}
              onChange={() => setSupervised(!supervised)}
              data-testid="run-supervised"
            />
          </Section>
          {!summary.demo && (
            <Section title="Agents, and who is billed">
              {settings.ready ? <Billing agents={settings.agents} /> : <NewAgent settings={settings} />}
            </Section>
          )}
          <Section title="Sandbox">
            <Sandbox sandbox={settings.sandbox} />
          </Section>
        </div>
      </div>
      <div className="notices">
        <FailureNotice failure={task.failure} actions={<FixAgent failure={task.failure} />} />
      </div>
      <div className="foot">
        <p className="grow muted small">
          {look ? `Builds 1 of ${count(left, "feature")}, then stops.` : "The run goes on when you close the window."}
        </p>
        <Button onClick={onClose}>Cancel</Button>
        <Button
          variant="amber"
          disabled={!canStart}
          loading={task.busy !== null}
          onClick={start}
          data-testid="run-start"
        >
          Start
        </Button>
      </div>
    </>
  );
}

export function Tonight({ project, onClose }: TonightProps): ReactNode {
  const query = useSettings();
  useFocusReturn();
  return (
    <Drawer
      opened
      onClose={onClose}
      position="right"
      size={460}
      title="Start a run"
      classNames={{ content: "tonight" }}
    >
      <div className="fill" data-testid="tonight">
        <Loaded query={query}>{(settings) => <Form project={project} settings={settings} onClose={onClose} />}</Loaded>
      </div>
    </Drawer>
  );
}
