import { Button, Checkbox, TextInput } from "@mantine/core";
import { ArrowRight } from "lucide-react";
import { useState } from "react";
import type { ReactNode } from "react";
import { KeyFailure } from "../agent/AgentFields";
import { useAgentForm } from "../agent/useAgentForm";
import { failureError } from "../executor/failure";
import { useRequest } from "../executor/hooks";
import { send, sendAndSync } from "../executor/client";
import { useSettings } from "../executor/settings";
import { t } from "../language";
import { isUnfinished } from "../model/project";
import { useSharedState } from "../hooks/sharedState";
import { Notice } from "../components/Notice";
import { Section } from "../components/Section";
import { Loaded } from "../components/Placeholders";
import type { PlanView } from "../protocol";
import { routeFor, useNavigate } from "../app/route";
import { pickFolder } from "../tauri/shell";
import { AgentChoice } from "./AgentChoice";
import { setPlanSource, usePlanSource } from "./planSource";
import { SourceField, useInspection } from "./SourceField";

/** What the user has agreed to after being asked. */
interface Consent {
  inMemory?: boolean;
  create?: boolean;
  setAside?: boolean;
}

export function NewPlan(): ReactNode {
  const navigate = useNavigate();
  const planSource = usePlanSource();
  const inspected = useInspection(planSource);
  const settings = useSettings();
  const agent = useAgentForm(settings.value, true);
  const [path, setPath] = useSharedState("repository", "");
  const [unfinished, setUnfinished] = useState<PlanView | null>(null);
  const [web, setWeb] = useState(false);
  const request = useRequest<"start" | "task" | "browse">();
  const imported = (inspected.value?.features ?? null) !== null;

  function changePath(next: string): void {
    setPath(next);
    setUnfinished(null);
    request.clear();
  }

  function chosenFolder(): string {
    if (path.trim()) return path.trim();
    throw failureError("bad_input", t("no folder is chosen"), t("name your repository, or a new folder to build in"));
  }

  async function openTaskForm(): Promise<void> {
    const folder = chosenFolder();
    if (settings.value?.ready === false && agent.touched) await agent.save(false);
    const opened = await sendAndSync({ type: "open", path: folder, create: false }, "project");
    navigate({ screen: "task", project: opened.summary.id });
  }

  async function start({ inMemory = false, create = false, setAside = false }: Consent): Promise<void> {
    if (!planSource)
      throw failureError(
        "bad_input",
        t("there is nothing to build from yet"),
        t("drop a PRD above, or choose or paste one"),
      );
    const folder = chosenFolder();
    const { source } = planSource;
    const { features } = await send({ type: "inspect", source }, "inspection");
    // A finished list needs no planner, so its agent can wait until the first run.
    if (settings.value?.ready === false && (features === null || agent.touched)) await agent.save(inMemory);
    const opened = await send({ type: "open", path: folder, create }, "project");
    if (isUnfinished(opened) && !setAside) return setUnfinished(opened.summary.plan);
    const project = await sendAndSync({ type: "new_plan", project: opened.summary.id, source, web }, "project");
    setPlanSource(null);
    return navigate(routeFor(project));
  }

  const submit = (consent: Consent): void => {
    setUnfinished(null);
    request.run("start", () => start(consent));
  };
  const browse = (): void =>
    request.run("browse", async () => {
      const picked = await pickFolder();
      if (picked) changePath(picked);
    });
  const repeatsInspection = request.failure?.message === inspected.failure?.message;

  return (
    <form
      className="stack new-plan"
      onSubmit={(event) => {
        event.preventDefault();
        submit({});
      }}
    >
      <SourceField planSource={planSource} inspected={inspected} />
      <Section title={t("Where to build it")}>
        <div className="row">
          <TextInput
            className="grow mono"
            aria-label={t("Repository or new folder")}
            placeholder={t("The full path of a repository, or of a new folder")}
            spellCheck={false}
            value={path}
            onChange={(event) => changePath(event.currentTarget.value)}
            data-testid="repository"
          />
          <Button onClick={browse} data-testid="browse">
            {t("Browse…")}
          </Button>
        </div>
      </Section>
      <Section title={t("Who builds it")}>
        <Loaded query={settings}>{(view) => <AgentChoice form={agent} settings={view} />}</Loaded>
      </Section>
      {planSource && !imported && (
        <Checkbox
          label={t("Let the planner read the web, this once")}
          description={t(
            "It looks for libraries and tools that already do the job. It can then reach any public host.",
          )}
          checked={web}
          onChange={() => setWeb(!web)}
          data-testid="allow-web"
        />
      )}
      {planSource && request.failure?.code === "not_a_repository" ? (
        <Notice
          tone="amber"
          title={t("There is no git repository here yet")}
          testId="not-a-repository"
          actions={
            <Button size="xs" onClick={() => submit({ create: true })} data-testid="create-repository">
              {t("Create it and go on")}
            </Button>
          }
        >
          <code>{path.trim()}</code>
        </Notice>
      ) : (
        !repeatsInspection && <KeyFailure failure={request.failure} keepInMemory={() => submit({ inMemory: true })} />
      )}
      {unfinished && (
        <Notice
          tone="amber"
          title={t("“{{title}}” is not finished here", { title: unfinished.title })}
          testId="set-aside-warning"
          actions={
            <Button size="xs" onClick={() => submit({ setAside: true })} data-testid="set-aside">
              {t("Set it aside and go on")}
            </Button>
          }
        >
          {t("A new plan sets it aside. What it has built stays on the branch {{branch}}.", {
            branch: unfinished.branch,
          })}
        </Notice>
      )}
      <div className="row">
        <p className="grow muted small">{t("Your branch changes only when you accept.")}</p>
        {!planSource && (
          <Button
            loading={request.busy === "task"}
            onClick={() => request.run("task", openTaskForm)}
            data-testid="just-a-task"
          >
            {t("Just a task…")}
          </Button>
        )}
        <Button
          type="submit"
          variant="amber"
          loading={request.busy === "start"}
          rightSection={<ArrowRight size={15} />}
          data-testid="new-plan"
        >
          {imported ? t("Import the plan") : t("Write the spec")}
        </Button>
      </div>
    </form>
  );
}
