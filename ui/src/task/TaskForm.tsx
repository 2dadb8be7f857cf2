import { Button, Checkbox, NumberInput, SegmentedControl, TextInput, Textarea } from "@mantine/core";
import { getHotkeyHandler } from "@mantine/hooks";
import type { ReactNode } from "react";
import { FixAgent } from "../agent/FixAgent";
import { useNavigate } from "../app/route";
import { ExplainedButton } from "../components/ExplainedButton";
import { FailureNotice, Notice } from "../components/Notice";
import { useRequest } from "../executor/useRequest";
import { useSharedState } from "../hooks/sharedState";
import { t } from "../i18n/catalogue";
import { trimmedOrNull } from "../i18n/format";
import { startRun } from "../prices/startRun";
import { DEFAULT_RUN, activeRun } from "../project/selectors";
import type { ProjectView, Proposal, TaskRequest } from "../protocol";
import { BLANK, formKey } from "./form";
import type { Form, TaskKind } from "./form";
import { TaskConfirmation } from "./TaskConfirmation";
import { useProposal } from "./useProposal";

const KINDS: Record<TaskKind, { name: string; label: string; about: string; action: string }> = {
  task: {
    name: t("ui-task-a-task"),
    label: t("ui-common-what-should-change"),
    about: t("ui-task-task-help"),
    action: t("ui-task-start-the-task"),
  },
  bugs: {
    name: t("ui-task-a-list-of-bugs"),
    label: t("ui-task-bugs-label"),
    about: t("ui-task-bugs-help"),
    action: t("ui-task-sort-out-the-bugs"),
  },
  loop: {
    name: t("ui-task-a-loop"),
    label: t("ui-task-the-prompt-to-repeat"),
    about: t("ui-task-loop-help"),
    action: t("ui-task-start-the-loop"),
  },
};

function toTaskRequest(form: Form): TaskRequest {
  if (form.kind !== "loop") return { type: form.kind, text: form[form.kind] };
  const brief = { prompt: form.loop, promise: trimmedOrNull(form.promise), max_iterations: Number(form.iterations) };
  return { type: "loop", brief };
}

/** One box for work that needs no spec: a task, a list of bugs or a loop. */
export function TaskForm({ project: view }: { project: ProjectView }): ReactNode {
  const navigate = useNavigate();
  const project = view.summary.id;
  const [form, setForm] = useSharedState(formKey(project), BLANK);
  const { shown: proposed, show, ask, showLast, stop, forget } = useProposal(project);
  const request = useRequest<"propose" | "start">();
  const stopping = useRequest();
  const busy = request.busy !== null || stop !== null;
  const { kind, folder } = form;
  const set = (part: Partial<Form>): void => setForm({ ...form, ...part });
  const supervised = form.supervised ?? view.summary.run?.limits.mode === "supervised";
  const joins = kind !== "loop" && activeRun(view) !== null;
  const lacking =
    (trimmedOrNull(form[kind]) === null && t("ui-task-type-first")) ||
    (kind === "loop" && Number(form.iterations) < 1 && t("ui-task-iterations-first"));

  const start = async (proposal: Proposal): Promise<void> => {
    const budget = form.budget === "" ? null : Number(form.budget);
    const options = { ...DEFAULT_RUN, budget, supervised, unattended: true };
    if (!(await startRun({ type: "start_errand", project, proposal, options }))) return;
    forget();
    set({ [kind]: BLANK[kind] });
    navigate({ screen: "board", project });
  };
  const propose = (): void => {
    if (lacking || busy) return;
    request.run("propose", async () => {
      const proposal = await ask(toTaskRequest(form), trimmedOrNull(folder));
      if (proposal?.needs_confirmation === false) {
        forget();
        await start(proposal);
      } else show(proposal);
    });
  };
  const retry = proposed ? () => request.run("start", () => start(proposed)) : propose;
  const failure = (
    <FailureNotice failure={request.failure} actions={<FixAgent failure={request.failure} />} onRetry={retry} />
  );

  if (proposed) {
    return (
      <TaskConfirmation proposal={proposed} onChange={show}>
        {failure}
        <div className="row end">
          <ExplainedButton
            disabledReason={request.busy !== null && t("ui-task-starting")}
            onClick={() => show(null)}
            data-testid="back-to-task"
          >
            {t("ui-task-back")}
          </ExplainedButton>
          <Button
            variant="amber"
            autoFocus
            {...request.button("start", () => start(proposed))}
            data-testid="confirm-task"
          >
            {t("ui-task-confirm-and-start")}
          </Button>
        </div>
      </TaskConfirmation>
    );
  }
  return (
    <div className="stack" data-testid="task-form">
      <SegmentedControl<TaskKind>
        aria-label={t("ui-task-kind-of-work")}
        disabled={busy}
        data={(Object.keys(KINDS) as TaskKind[]).map((value) => ({ value, label: KINDS[value].name }))}
        value={kind}
        onChange={(next) => set({ kind: next })}
        data-testid="task-kind"
      />
      <Textarea
        label={KINDS[kind].label}
        description={KINDS[kind].about}
        className={kind === "loop" ? "mono" : undefined}
        autosize
        minRows={6}
        maxRows={14}
        readOnly={busy}
        value={form[kind]}
        onChange={(event) => set({ [kind]: event.currentTarget.value })}
        onKeyDown={getHotkeyHandler([["mod+Enter", propose]])}
        data-autofocus
        data-testid="task-text"
      />
      {kind === "loop" && (
        <div className="two-fields">
          <TextInput
            label={t("ui-task-completion-promise")}
            description={t("ui-task-promise-help")}
            placeholder={t("ui-common-none")}
            value={form.promise}
            onChange={(event) => set({ promise: event.currentTarget.value })}
            data-testid="task-promise"
          />
          <NumberInput
            label={t("ui-task-iterations")}
            description={t("ui-task-iterations-help")}
            min={1}
            max={10_000}
            allowDecimal={false}
            hideControls
            value={form.iterations}
            onChange={(iterations) => set({ iterations })}
            data-testid="task-iterations"
          />
        </div>
      )}
      <TextInput
        className="mono"
        label={t("ui-task-folder")}
        description={t("ui-task-folder-help")}
        placeholder={t("ui-common-whole-repository")}
        spellCheck={false}
        value={folder}
        onChange={(event) => set({ folder: event.currentTarget.value })}
        data-testid="task-folder"
      />
      {stop && (
        <Notice
          tone="blue"
          title={t("ui-task-looking-at-the-project")}
          actions={
            <Button size="xs" {...stopping.button("stop", stop)} data-testid="stop-proposing">
              {t("ui-common-stop")}
            </Button>
          }
        >
          {t("ui-task-proposing-help")}
        </Notice>
      )}
      <FailureNotice failure={stopping.failure} />
      {showLast && !busy && (
        <Notice
          tone="blue"
          title={t("ui-task-last-request")}
          actions={
            <Button size="xs" {...request.button("propose", showLast)} data-testid="show-last-proposal">
              {t("ui-task-show-its-result")}
            </Button>
          }
        />
      )}
      {joins && (
        <Notice tone="blue" title={t("ui-task-joins-run")} testId="joins">
          {t("ui-task-joins-run-help")}
        </Notice>
      )}
      <Checkbox
        label={t("ui-common-supervised-option")}
        checked={supervised}
        onChange={() => set({ supervised: !supervised })}
        data-testid="task-supervised"
      />
      {failure}
      <div className="row" style={{ alignItems: "flex-end", justifyContent: "space-between" }}>
        <NumberInput
          w={180}
          label={t("ui-common-budget")}
          placeholder={joins ? t("ui-task-as-in-the-run") : t("ui-task-as-in-settings")}
          prefix="$"
          min={0.01}
          decimalScale={2}
          hideControls
          value={form.budget}
          onChange={(budget) => set({ budget })}
          data-testid="task-budget"
        />
        <ExplainedButton
          variant="amber"
          disabledReason={!busy && lacking}
          loading={busy}
          onClick={propose}
          data-testid="start-task"
        >
          {KINDS[kind].action}
        </ExplainedButton>
      </div>
    </div>
  );
}
