import { Button, Checkbox, TextInput } from "@mantine/core";
import { ArrowRight } from "lucide-react";
import { useState } from "react";
import type { ReactNode } from "react";
import { useAgentForm } from "../agent/useAgentForm";
import { routeFor, useNavigate } from "../app/route";
import { Notice } from "../components/Notice";
import { Loaded } from "../components/Placeholders";
import { Section } from "../components/Section";
import { send, sendAndSync } from "../executor/client";
import { failureError } from "../executor/failure";
import { useSettings } from "../executor/settings";
import { useRequest } from "../executor/useRequest";
import { useSharedState } from "../hooks/sharedState";
import { KeyFailure } from "../form/KeyInput";
import { t } from "../i18n/catalogue";
import { MachineSelect, useRemotes } from "../machines/MachineSelect";
import { isUnfinished } from "../project/selectors";
import { FolderContext } from "../project/folder";
import type { PlanView, ProjectView } from "../protocol";
import { prefillTask } from "../task/form";
import { pickFolder } from "../tauri/shell";
import { AgentChoice } from "./AgentChoice";
import { setPlanSource, usePlanSource } from "./planSource";
import { SourceField, useInspection } from "./SourceField";
import { useStartMachine } from "./useStartMachine";

/** What the user asked for, and what they have agreed to since. */
interface Attempt {
  goal: "start" | "task";
  inMemory?: boolean;
  /** Whether to make a repository of the folder. Unset until they are asked. */
  create?: boolean;
  setAside?: boolean;
}

export function NewPlan({ projects }: { projects: ProjectView[] }): ReactNode {
  const machine = useStartMachine(projects);
  const remotes = useRemotes().value ?? [];
  const navigate = useNavigate();
  const planSource = usePlanSource();
  const inspected = useInspection(planSource);
  const settings = useSettings();
  const agent = useAgentForm(settings.value);
  const [path, setPath] = useSharedState("repository", "");
  const [unfinished, setUnfinished] = useState<PlanView | null>(null);
  const [enclosing, setEnclosing] = useState<string | null>(null);
  const [attempt, setAttempt] = useState<Attempt>({ goal: "start" });
  const [web, setWeb] = useState(false);
  const request = useRequest<"start" | "task" | "browse">();
  const imported = (inspected.value?.features ?? null) !== null;

  function changePath(next: string): void {
    setPath(next);
    setUnfinished(null);
    setEnclosing(null);
    request.clear();
  }

  function chosenFolder(): string {
    if (path.trim()) return path.trim();
    throw failureError("bad_input", t("ui-start-no-folder-is-chosen"), t("ui-start-no-folder-hint"));
  }

  /** Null if the user must first say which repository they mean. */
  async function open(folder: string, create: boolean | undefined): Promise<ProjectView | null> {
    const inspection = create === undefined ? await send({ type: "inspect_folder", path: folder }) : null;
    setEnclosing(inspection?.enclosing_repository ?? null);
    if (inspection?.enclosing_repository) return null;
    return sendAndSync({ type: "open", path: folder, create: create ?? false });
  }

  async function onChosenMachine(opened: ProjectView): Promise<ProjectView> {
    const { root, machine: used } = opened.summary;
    if (!machine.isChosen || (used?.name ?? null) === machine.name) return opened;
    return (await sendAndSync({ type: "use_remote", path: root, name: machine.name })).project;
  }

  async function openTaskForm({ inMemory = false, create }: Attempt): Promise<void> {
    const folder = chosenFolder();
    if (settings.value?.ready === false && agent.touched) await agent.save(inMemory);
    const opened = await open(folder, create);
    if (!opened) return;
    const { id, root } = (await onChosenMachine(opened)).summary;
    machine.choose(undefined);
    const pasted = planSource?.source.type === "text" ? planSource.source.text : null;
    prefillTask(id, folder === root ? "" : folder, pasted ?? "");
    if (pasted !== null) setPlanSource(null);
    navigate({ screen: "task", project: id });
  }

  async function start({ inMemory = false, create, setAside = false }: Attempt): Promise<void> {
    if (!planSource) throw failureError("bad_input", t("ui-start-no-source-error"), t("ui-start-no-source-hint"));
    const folder = chosenFolder();
    const { source } = planSource;
    const { features } = await send({ type: "inspect", source });
    const isPrd = features === null;
    // A finished list needs no planner, so its agent can wait until the first run.
    if (settings.value?.ready === false && (isPrd || agent.touched)) await agent.save(inMemory);
    const opened = await open(folder, create);
    if (!opened) return;
    if (isUnfinished(opened) && !setAside) return setUnfinished(opened.summary.plan);
    const there = await onChosenMachine(opened);
    // A plan that was left on that machine has come back.
    if (isUnfinished(there) && !(setAside && there.summary.plan?.branch === opened.summary.plan?.branch)) {
      return setUnfinished(there.summary.plan);
    }
    const { id } = there.summary;
    const project = await sendAndSync({ type: "new_plan", project: id, source, web: web && isPrd, folder });
    setPlanSource(null);
    machine.choose(undefined);
    return navigate(routeFor(project));
  }

  const submit = (next: Attempt): void => {
    setAttempt(next);
    setUnfinished(null);
    setEnclosing(null);
    request.run(next.goal, () => (next.goal === "task" ? openTaskForm(next) : start(next)));
  };
  const agree = (consent: Partial<Attempt>) => (): void => submit({ ...attempt, ...consent });
  const browse = (): void =>
    request.run("browse", async () => {
      const picked = await pickFolder();
      if (picked) changePath(picked);
    });
  const repeatsInspection = JSON.stringify(request.failure) === JSON.stringify(inspected.failure);

  return (
    <form
      className="stack new-plan"
      onSubmit={(event) => {
        event.preventDefault();
        submit({ goal: "start" });
      }}
    >
      <SourceField planSource={planSource} inspected={inspected} />
      <Section title={t("ui-start-where-to-build-it")}>
        <div className="row">
          <TextInput
            className="grow mono"
            aria-label={t("ui-start-repository-or-new-folder")}
            placeholder={t("ui-start-folder-placeholder")}
            spellCheck={false}
            value={path}
            onChange={(event) => changePath(event.currentTarget.value)}
            data-testid="repository"
          />
          <Button onClick={browse} data-testid="browse">
            {t("ui-start-browse")}
          </Button>
          {remotes.length > 0 && (
            <MachineSelect remotes={remotes} value={machine.name} onChange={machine.choose} data-testid="machine" />
          )}
        </div>
      </Section>
      <Section title={t("ui-start-who-builds-it")}>
        <Loaded query={settings}>{(view) => <AgentChoice form={agent} settings={view} />}</Loaded>
      </Section>
      {planSource && !imported && (
        <Checkbox
          label={t("ui-start-allow-web")}
          description={t("ui-start-allow-web-help")}
          checked={web}
          onChange={() => setWeb(!web)}
          data-testid="allow-web"
        />
      )}
      {request.failure?.code === "not_a_repository" ? (
        <Notice
          tone="amber"
          title={t("ui-start-no-repository")}
          testId="not-a-repository"
          actions={
            <Button size="xs" onClick={agree({ create: true })} data-testid="create-repository">
              {t("ui-start-create-repository")}
            </Button>
          }
        >
          <code>{path.trim()}</code>
        </Notice>
      ) : (
        !repeatsInspection && (
          <FolderContext value={path.trim()}>
            <KeyFailure failure={request.failure} keepInMemory={agree({ inMemory: true })} onRetry={agree({})} />
          </FolderContext>
        )
      )}
      {enclosing && (
        <Notice tone="amber" title={t("ui-start-inside-repository")} testId="inside-repository">
          <div className="stack tight">
            <code>{enclosing}</code>
            <div className="row wrap">
              <Button size="xs" onClick={agree({ create: true })} data-testid="own-repository">
                {t("ui-start-own-repository")}
              </Button>
              <Button size="xs" onClick={agree({ create: false })} data-testid="enclosing-repository">
                {t("ui-start-enclosing-repository")}
              </Button>
            </div>
          </div>
        </Notice>
      )}
      {unfinished && (
        <Notice
          tone="amber"
          title={t("ui-start-unfinished-plan", { title: unfinished.title })}
          testId="set-aside-warning"
          actions={
            <Button size="xs" onClick={agree({ setAside: true })} data-testid="set-aside">
              {t("ui-start-set-aside")}
            </Button>
          }
        >
          {t("ui-start-set-aside-help", { branch: unfinished.branch })}
        </Notice>
      )}
      <div className="row">
        <p className="grow muted small">{t("ui-start-branch-note")}</p>
        <Button loading={request.busy === "task"} onClick={() => submit({ goal: "task" })} data-testid="just-a-task">
          {t("ui-start-just-a-task")}
        </Button>
        <Button
          type="submit"
          variant="amber"
          loading={request.busy === "start"}
          rightSection={<ArrowRight size={15} />}
          data-testid="new-plan"
        >
          {imported ? t("ui-start-import-the-plan") : t("ui-start-write-the-spec")}
        </Button>
      </div>
    </form>
  );
}
