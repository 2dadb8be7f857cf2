import { Button, Checkbox, NumberInput, SegmentedControl, TextInput, Textarea } from "@mantine/core";
import { getHotkeyHandler } from "@mantine/hooks";
import { useState } from "react";
import type { ReactNode } from "react";
import template from "../../../crates/cli/src/loop-template.md?raw";
import { FixAgent } from "../agent/FixAgent";
import { useTask } from "../executor/hooks";
import { ask, change } from "../executor/link";
import { t } from "../language";
import { DEFAULT_RUN, activeRun } from "../model/project";
import { given } from "../model/words";
import { useKept } from "../parts/kept";
import { FailureNotice, Notice } from "../parts/Notice";
import type { TaskRequest as Asked, ProjectView, Proposal } from "../protocol";
import { useGo } from "../shell/place";
import { Confirmation } from "./Confirmation";

type Sort = Asked["type"];

interface Form extends Record<Sort, string> {
  sort: Sort;
  promise: string;
  iterations: number | string;
  budget: number | string;
  /** Unset, it is as in the last run. */
  supervised?: boolean;
}

const BLANK: Form = { sort: "task", task: "", bugs: "", loop: template, promise: "", iterations: 10, budget: "" };

const SORTS: Record<Sort, { name: string; label: string; about: string; action: string }> = {
  task: {
    name: t("A task"),
    label: t("What should change?"),
    about: t("One small change, with the same proof as a feature and no gate but its diff."),
    action: t("Start the task"),
  },
  bugs: {
    name: t("A list of bugs"),
    label: t("Paste a bug list or an issue"),
    about: t("Each bug becomes one fix, which a failing test must reproduce first."),
    action: t("Sort out the bugs"),
  },
  loop: {
    name: t("A loop"),
    label: t("The prompt to repeat"),
    about: t("Fresh sessions repeat one prompt. An iteration lands only if the project's checks pass."),
    action: t("Start the loop"),
  },
};

function asked(form: Form): Asked {
  if (form.sort !== "loop") return { type: form.sort, text: form[form.sort] };
  const brief = { prompt: form.loop, promise: given(form.promise), max_iterations: Number(form.iterations) };
  return { type: "loop", brief };
}

/** One box for work that needs no spec: a task, a list of bugs or a loop. */
export function Errand({ project: view }: { project: ProjectView }): ReactNode {
  const go = useGo();
  const project = view.summary.id;
  const [form, setForm] = useKept(`errand ${project}`, BLANK);
  const [proposed, setProposed] = useState<Proposal | null>(null);
  const task = useTask<"propose" | "start">();
  const { sort } = form;
  const set = (part: Partial<Form>): void => setForm({ ...form, ...part });
  const supervised = form.supervised ?? view.summary.run?.limits.mode === "supervised";
  const joins = sort !== "loop" && activeRun(view) !== null;
  const ready = given(form[sort]) !== null && (sort !== "loop" || Number(form.iterations) >= 1) && !task.busy;

  const start = async (proposal: Proposal): Promise<void> => {
    const budget = form.budget === "" ? null : Number(form.budget);
    const options = { ...DEFAULT_RUN, budget, supervised, unattended: true };
    await change({ type: "start_errand", project, proposal, options }, "project");
    setProposed(null);
    set({ [sort]: BLANK[sort] });
    go({ screen: "board", project });
  };
  const propose = (): void => {
    if (!ready) return;
    task.run("propose", async () => {
      const proposal = await ask({ type: "propose", project, errand: asked(form) }, "proposal");
      if (proposal.needs_confirmation) setProposed(proposal);
      else await start(proposal);
    });
  };
  const failure = <FailureNotice failure={task.failure} actions={<FixAgent failure={task.failure} />} />;

  if (proposed) {
    return (
      <Confirmation proposal={proposed} onChange={setProposed}>
        {failure}
        <div className="row end">
          <Button disabled={task.busy !== null} onClick={() => setProposed(null)}>
            {t("Back")}
          </Button>
          <Button
            variant="amber"
            autoFocus
            loading={task.busy === "start"}
            onClick={() => task.run("start", () => start(proposed))}
            data-testid="confirm-errand"
          >
            {t("Confirm and start")}
          </Button>
        </div>
      </Confirmation>
    );
  }
  return (
    <div className="stack" data-testid="errand">
      <SegmentedControl<Sort>
        aria-label={t("Kind of work")}
        disabled={task.busy !== null}
        data={(Object.keys(SORTS) as Sort[]).map((value) => ({ value, label: SORTS[value].name }))}
        value={sort}
        onChange={(next) => set({ sort: next })}
        data-testid="errand-sort"
      />
      <Textarea
        label={SORTS[sort].label}
        description={SORTS[sort].about}
        className={sort === "loop" ? "mono" : undefined}
        autosize
        minRows={6}
        maxRows={14}
        readOnly={task.busy !== null}
        value={form[sort]}
        onChange={(event) => set({ [sort]: event.currentTarget.value })}
        onKeyDown={getHotkeyHandler([["mod+Enter", propose]])}
        data-autofocus
        data-testid="errand-text"
      />
      {sort === "loop" && (
        <div className="pair">
          <TextInput
            label={t("Completion promise")}
            description={t("Said with the checks green, it ends the loop.")}
            placeholder={t("None")}
            value={form.promise}
            onChange={(event) => set({ promise: event.currentTarget.value })}
            data-testid="errand-promise"
          />
          <NumberInput
            label={t("Iterations")}
            description={t("The most that it may run.")}
            min={1}
            max={10_000}
            allowDecimal={false}
            hideControls
            value={form.iterations}
            onChange={(iterations) => set({ iterations })}
            data-testid="errand-iterations"
          />
        </div>
      )}
      {task.busy === "propose" && (
        <Notice tone="blue" title={t("Looking at the project…")}>
          {t("This can take a few minutes if the planner has to read it.")}
        </Notice>
      )}
      {joins && (
        <Notice tone="blue" title={t("It joins the run that is going")} testId="joins">
          {t("It shares that run's budget and supervision. For stricter ones, stop the run first.")}
        </Notice>
      )}
      <Checkbox
        label={t("Ask me before each command and edit")}
        checked={supervised}
        onChange={() => set({ supervised: !supervised })}
        data-testid="errand-supervised"
      />
      {failure}
      <div className="row" style={{ alignItems: "flex-end", justifyContent: "space-between" }}>
        <NumberInput
          w={180}
          label={t("Budget")}
          placeholder={joins ? t("As in the run") : t("As in Settings")}
          prefix="$"
          min={0.01}
          decimalScale={2}
          hideControls
          value={form.budget}
          onChange={(budget) => set({ budget })}
          data-testid="errand-budget"
        />
        <Button
          variant="amber"
          disabled={!ready && !task.busy}
          loading={task.busy !== null}
          onClick={propose}
          data-testid="start-errand"
        >
          {SORTS[sort].action}
        </Button>
      </div>
    </div>
  );
}
