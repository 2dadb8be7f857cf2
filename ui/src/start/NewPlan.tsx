import { Button, TextInput } from "@mantine/core";
import { ArrowRight } from "lucide-react";
import { useState } from "react";
import type { ReactNode } from "react";
import { AgentFields, KeyFailure } from "../agent/AgentFields";
import { useAgentForm } from "../agent/useAgentForm";
import { refusal } from "../executor/failure";
import { useTask } from "../executor/hooks";
import { ask, change } from "../executor/link";
import { useSettings } from "../executor/settings";
import { isUnfinished } from "../model/project";
import { useKept } from "../parts/kept";
import { Notice } from "../parts/Notice";
import { Section } from "../parts/Section";
import { Loaded } from "../parts/Vacant";
import type { PlanView } from "../protocol";
import { placeIn, useGo } from "../shell/place";
import { pickFolder } from "../tauri/shell";
import { offer, useOffer } from "./offer";
import { SourceField, useInspection } from "./SourceField";

/** What the user has agreed to after being asked. */
interface Consent {
  inMemory?: boolean;
  create?: boolean;
  setAside?: boolean;
}

export function NewPlan(): ReactNode {
  const go = useGo();
  const offered = useOffer();
  const inspected = useInspection(offered);
  const settings = useSettings();
  const agent = useAgentForm(settings.value);
  const [path, setPath] = useKept("repository", "");
  const [unfinished, setUnfinished] = useState<PlanView | null>(null);
  const task = useTask<"start" | "browse">();
  const imported = (inspected.value?.features ?? null) !== null;

  function changePath(next: string): void {
    setPath(next);
    setUnfinished(null);
    task.clear();
  }

  async function start({ inMemory = false, create = false, setAside = false }: Consent): Promise<void> {
    if (!offered)
      throw refusal("bad_input", "there is nothing to build from yet", "drop a PRD above, or choose or paste one");
    if (!path.trim())
      throw refusal("bad_input", "no folder is chosen", "name your repository, or a new folder to build in");
    const { source } = offered;
    const { features } = await ask({ type: "inspect", source }, "inspection");
    // A finished list needs no planner, so its agent can wait until the first run.
    if (settings.value?.ready === false && (features === null || agent.touched)) await agent.save(inMemory);
    const opened = await ask({ type: "open", path: path.trim(), create }, "project");
    if (isUnfinished(opened) && !setAside) return setUnfinished(opened.summary.plan);
    const project = await change({ type: "new_plan", project: opened.summary.id, source }, "project");
    offer(null);
    return go(placeIn(project));
  }

  const submit = (consent: Consent): void => {
    setUnfinished(null);
    task.run("start", () => start(consent));
  };
  const browse = (): void =>
    task.run("browse", async () => {
      const picked = await pickFolder();
      if (picked) changePath(picked);
    });
  const repeatsInspection = task.failure?.message === inspected.failure?.message;

  return (
    <form
      className="stack new-plan"
      onSubmit={(event) => {
        event.preventDefault();
        submit({});
      }}
    >
      <SourceField offered={offered} inspected={inspected} />
      <Section title="Where to build it">
        <div className="row">
          <TextInput
            className="grow mono"
            aria-label="Repository or new folder"
            placeholder="The full path of a repository, or of a new folder"
            spellCheck={false}
            value={path}
            onChange={(event) => changePath(event.currentTarget.value)}
            data-testid="repository"
          />
          <Button onClick={browse} data-testid="browse">
            Browse…
          </Button>
        </div>
      </Section>
      {!settings.value?.ready && (
        <Section title="Who builds it">
          <Loaded query={settings}>{(view) => <AgentFields form={agent} settings={view} />}</Loaded>
        </Section>
      )}
      {task.failure?.code === "not_a_repository" ? (
        <Notice
          tone="amber"
          title="There is no git repository here yet"
          testId="not-a-repository"
          actions={
            <Button size="xs" onClick={() => submit({ create: true })} data-testid="create-repository">
              Create it and go on
            </Button>
          }
        >
          <code>{path.trim()}</code>
        </Notice>
      ) : (
        !repeatsInspection && <KeyFailure failure={task.failure} keepInMemory={() => submit({ inMemory: true })} />
      )}
      {unfinished && (
        <Notice
          tone="amber"
          title={`“${unfinished.title}” is not finished here`}
          testId="set-aside-warning"
          actions={
            <Button size="xs" onClick={() => submit({ setAside: true })} data-testid="set-aside">
              Set it aside and go on
            </Button>
          }
        >
          A new plan sets it aside. What it has built stays on the branch <code>{unfinished.branch}</code>.
        </Notice>
      )}
      <div className="row">
        <p className="grow muted small">Your own branch changes only when you accept the work.</p>
        <Button
          type="submit"
          variant="amber"
          loading={task.busy === "start"}
          rightSection={<ArrowRight size={15} />}
          data-testid="new-plan"
        >
          {imported ? "Import the plan" : "Write the spec"}
        </Button>
      </div>
    </form>
  );
}
