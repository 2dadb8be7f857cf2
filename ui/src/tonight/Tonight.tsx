import "./tonight.css";

import { Button, Checkbox, Drawer } from "@mantine/core";
import type { ReactNode } from "react";
import { AgentsButton, FixAgent } from "../agent/FixAgent";
import { Roles } from "../agent/Roles";
import { Sandbox } from "../agent/Sandbox";
import { useFocusReturn } from "../components/Dialog";
import { ExplainedButton } from "../components/ExplainedButton";
import { FailureNotice, Notice } from "../components/Notice";
import { Loaded } from "../components/Placeholders";
import { Section } from "../components/Section";
import { sentence } from "../components/sentence";
import { useReply } from "../executor/query";
import { useSettings } from "../executor/settings";
import { useRequest } from "../executor/useRequest";
import { useSharedState } from "../hooks/sharedState";
import { useNow } from "../hooks/useNow";
import { t } from "../i18n/catalogue";
import { billedTo, costText, featureTags, timeText } from "../i18n/format";
import { EstimateSection } from "../plan/EstimateSection";
import { startRun } from "../prices/startRun";
import { CappedModels } from "../prices/Unpriced";
import { resumableRun } from "../project/selectors";
import type { ProjectView, RunOptions, RunView, SettingsView } from "../protocol";
import { LimitFields } from "./LimitFields";
import { GrantAccess } from "../inbox/GrantAccess";
import { Preflight } from "./Preflight";
import { EMPTY_RUN_FORM, readRunForm } from "./runForm";
import type { RunForm } from "./runForm";

interface TonightProps {
  project: ProjectView;
  onClose(): void;
}

function Billing({ settings: { agents, ready, pricing } }: { settings: SettingsView }): ReactNode {
  const used = agents.filter(({ duties }) => duties.length > 0);
  return (
    <>
      {used.map(({ name, billing, cap }) => (
        <p key={name} className="prose" data-testid="billing">
          <strong>{name}</strong> · {billedTo(billing)}
          <br />
          <span className="muted small">{sentence(cap)}</span>
        </p>
      ))}
      {pricing && <CappedModels pricing={pricing} agents={used.map(({ name }) => name)} />}
      {!ready && (
        <Notice tone="amber" title={agents.length > 0 ? t("ui-tonight-agent-missing") : t("ui-agent-none")} />
      )}
      {agents.length > 1 && <Roles agents={agents} />}
      <div>
        <AgentsButton size="xs">{t("ui-common-agents-and-keys")}</AgentsButton>
      </div>
    </>
  );
}

function Resumes({ run: { number, cost, limits } }: { run: RunView }): ReactNode {
  const only = limits.scope.type === "only" ? limits.scope.features : [];
  return (
    <Notice tone="blue" title={t("ui-tonight-resumes", { n: number })} testId="resumes">
      {t("ui-tonight-resumes-help", { spent: costText(cost) })}{" "}
      {only.length > 0 && t("ui-tonight-resumes-only", { ids: featureTags(only) })}
    </Notice>
  );
}

function Form({ project: { summary }, settings, onClose }: TonightProps & { settings: SettingsView }): ReactNode {
  const now = useNow();
  const request = useRequest<"start" | "first">();
  const [form, setForm] = useSharedState(`run form ${summary.id}`, EMPTY_RUN_FORM);
  const set = (part: Partial<RunForm>): void => setForm({ ...form, ...part });
  const { options, errors } = readRunForm(form, now);
  const { unavailable, waived } = settings.sandbox;
  const possible = (settings.ready || summary.demo) && (!unavailable || waived);
  const preflight = useReply(possible ? { type: "doctor", project: summary.id } : null);
  const preflightFailed = preflight.value?.some(({ health }) => health === "failed");
  const whyNot = possible ? Object.values(errors)[0] : t("ui-tonight-cannot-start");
  const unpriced = (!summary.demo && settings.pricing?.to_ask) || [];
  const resumed = resumableRun(summary.run, options.start_at ?? now);
  const canStopEarly = resumed?.limits.guided ?? summary.first_run;
  const stopsEarly = canStopEarly && form.look;
  // A run that is resumed cannot drop these.
  const kept = { look: false, supervised: resumed?.limits.mode === "supervised", mend: resumed?.limits.mend === true };

  const start = (name: "start" | "first", asked: RunOptions): void =>
    request.run(name, async () => {
      if (!(await startRun({ type: "run", project: summary.id, options: asked }))) return;
      // After a run of the first feature alone, the form keeps its values for the real run.
      if (!stopsEarly) setForm(EMPTY_RUN_FORM);
      onClose();
    });
  const checkbox = (field: "look" | "supervised" | "mend", label: string, description: string): ReactNode => (
    <Checkbox
      label={label}
      description={kept[field] ? t("ui-tonight-kept-option") : description}
      checked={form[field] || kept[field]}
      disabled={kept[field]}
      onChange={() => set({ [field]: !form[field] })}
      data-testid={`run-${field}`}
    />
  );
  const firstNow = (
    <ExplainedButton
      size="xs"
      disabledReason={whyNot}
      loading={request.busy === "first"}
      onClick={() => start("first", { ...options, start_at: null, deadline: null, nightly: false })}
      data-testid="build-first"
    >
      {t("ui-tonight-build-it-now")}
    </ExplainedButton>
  );
  const footnote = stopsEarly ? t("ui-tonight-guided-note") : t("ui-tonight-background-note");
  const action =
    options.start_at === null
      ? t("ui-tonight-start")
      : t("ui-tonight-start-at-time", { time: timeText(options.start_at) });

  return (
    <>
      <div className="scroll">
        <div className="two-columns">
          <div className="stack loose">
            <Section title={t("ui-common-limits")}>
              {resumed && <Resumes run={resumed} />}
              <LimitFields
                form={form}
                options={options}
                errors={errors}
                settings={settings}
                resumed={resumed}
                now={now}
                set={set}
              />
            </Section>
            <Section title={t("ui-tonight-oversight")}>
              {canStopEarly && checkbox("look", t("ui-tonight-guided-option"), t("ui-tonight-guided-help"))}
              {checkbox("supervised", t("ui-common-supervised-option"), t("ui-tonight-supervised-help"))}
              {checkbox("mend", t("ui-tonight-fix-baseline-option"), t("ui-tonight-fix-baseline-help"))}
            </Section>
            {!summary.demo && (
              <Section title={t("ui-tonight-billing-heading")}>
                <Billing settings={settings} />
              </Section>
            )}
          </div>
          <div className="stack loose">
            {summary.plan?.estimate && <EstimateSection estimate={summary.plan.estimate} />}
            {unavailable && (
              <Section title={t("ui-common-sandbox")}>
                <Sandbox sandbox={settings.sandbox} />
              </Section>
            )}
            {possible && (
              <Section title={t("ui-tonight-preflight")}>
                <Preflight query={preflight} />
                <GrantAccess summary={summary} onGranted={preflight.retry} />
              </Section>
            )}
          </div>
        </div>
      </div>
      <div className="notices">
        {stopsEarly && (options.start_at !== null || form.nightly) && (
          <Notice tone="amber" title={t("ui-tonight-guided-warning")} actions={firstNow} testId="first-stop">
            {t("ui-tonight-guided-warning-help")}
          </Notice>
        )}
        {unpriced.length > 0 && (
          <Notice tone="amber" title={t("ui-tonight-unpriced", { models: unpriced.join(", ") })} testId="unpriced">
            {t("ui-tonight-unpriced-help")}
          </Notice>
        )}
        <FailureNotice failure={request.failure} actions={<FixAgent failure={request.failure} />} />
      </div>
      <div className="footer">
        <p className="grow muted small" data-testid="run-note">
          {possible ? footnote : t("ui-tonight-cannot-start")}
        </p>
        <Button onClick={onClose}>{t("ui-common-cancel")}</Button>
        <ExplainedButton
          variant="amber"
          disabledReason={whyNot}
          loading={request.busy === "start"}
          onClick={() => start("start", options)}
          data-testid="run-start"
        >
          {preflightFailed ? t("ui-tonight-start-anyway", { start: action }) : action}
        </ExplainedButton>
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
      size={860}
      title={t("ui-tonight-tonight")}
      classNames={{ content: "tonight" }}
    >
      <div className="fill" data-testid="tonight">
        <Loaded query={query}>{(settings) => <Form project={project} settings={settings} onClose={onClose} />}</Loaded>
      </div>
    </Drawer>
  );
}
