import "./tonight.css";

import { Button, Checkbox, Drawer } from "@mantine/core";
import type { ReactNode } from "react";
import { Roles } from "../agent/Roles";
import { FixAgent, AgentsButton } from "../agent/FixAgent";
import { Sandbox } from "../agent/Sandbox";
import { useReply, useRequest } from "../executor/hooks";
import { sendAndSync } from "../executor/client";
import { sentence } from "../executor/sentence";
import { useSettings } from "../executor/settings";
import { t } from "../language";
import { billedTo, moment } from "../model/format";
import { useNow } from "../hooks/useNow";
import { useFocusReturn } from "../components/Dialog";
import { useSharedState } from "../hooks/sharedState";
import { FailureNotice, Notice } from "../components/Notice";
import { Section } from "../components/Section";
import { Loaded } from "../components/Placeholders";
import { EstimateSection } from "../plan/EstimateSection";
import type { ProjectView, RunOptions, SettingsView } from "../protocol";
import { LimitFields } from "./LimitFields";
import { EMPTY_RUN_FORM, readRunForm } from "./runForm";
import type { RunForm } from "./runForm";
import { Preflight } from "./Preflight";

interface TonightProps {
  project: ProjectView;
  onClose(): void;
}

function Billing({ settings: { agents, ready } }: { settings: SettingsView }): ReactNode {
  return (
    <>
      {agents
        .filter(({ duties }) => duties.length > 0)
        .map(({ name, billing, cap }) => (
          <p key={name} className="prose" data-testid="billing">
            <strong>{name}</strong> · {billedTo(billing)}
            <br />
            <span className="muted small">{sentence(cap)}</span>
          </p>
        ))}
      {!ready && <Notice tone="amber" title={t("An agent or its key is missing")} />}
      {agents.length > 1 && <Roles agents={agents} />}
      <div>
        <AgentsButton size="xs">{t("Agents and keys")}</AgentsButton>
      </div>
    </>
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
  const preflight = useReply(possible ? { type: "doctor", project: summary.id } : null, "preflight");
  const preflightFailed = preflight.value?.some(({ health }) => health === "failed");
  const valid = possible && Object.keys(errors).length === 0;
  const stopsEarly = summary.first_run && form.look;

  const start = (name: "start" | "first", asked: RunOptions): void =>
    request.run(name, async () => {
      await sendAndSync({ type: "run", project: summary.id, options: asked }, "project");
      // After the first feature, the night is still to be started as it was typed.
      if (name === "start") setForm(EMPTY_RUN_FORM);
      onClose();
    });
  const checkbox = (field: "look" | "supervised" | "mend", label: string, description: string): ReactNode => (
    <Checkbox
      label={label}
      description={description}
      checked={form[field]}
      onChange={() => set({ [field]: !form[field] })}
      data-testid={`run-${field}`}
    />
  );
  const firstNow = (
    <Button
      size="xs"
      disabled={!valid}
      loading={request.busy === "first"}
      onClick={() => start("first", { ...options, start_at: null, deadline: null, nightly: false })}
      data-testid="build-first"
    >
      {t("Build it now")}
    </Button>
  );
  const footnote = stopsEarly
    ? t("It builds one feature, then stops for your look.")
    : t("The run goes on when you close the window.");
  const action = options.start_at === null ? t("Start") : t("Start at {{time}}", { time: moment(options.start_at) });

  return (
    <>
      <div className="scroll">
        <div className="two-columns">
          <div className="stack loose">
            <Section title={t("Limits")}>
              <LimitFields
                form={form}
                options={options}
                errors={errors}
                settings={settings}
                now={now}
                set={set}
              />
            </Section>
            <Section title={t("Oversight")}>
              {summary.first_run &&
                checkbox(
                  "look",
                  t("Stop after the first feature, for a look"),
                  t("This is the project's first run. Untick this to let it go on through the night."),
                )}
              {checkbox(
                "supervised",
                t("Ask me before each command and edit"),
                t("A feature waits in the Inbox until you answer."),
              )}
              {checkbox(
                "mend",
                t("Mend the project's checks if they already fail"),
                t("Otherwise the run stops before its first feature."),
              )}
            </Section>
            {!summary.demo && (
              <Section title={t("Agents, and who is billed")}>
                <Billing settings={settings} />
              </Section>
            )}
          </div>
          <div className="stack loose">
            {summary.plan?.estimate && <EstimateSection estimate={summary.plan.estimate} />}
            {unavailable && (
              <Section title={t("Sandbox")}>
                <Sandbox sandbox={settings.sandbox} />
              </Section>
            )}
            {possible && (
              <Section title={t("Preflight")}>
                <Preflight query={preflight} />
              </Section>
            )}
          </div>
        </div>
      </div>
      <div className="notices">
        {stopsEarly && (options.start_at !== null || form.nightly) && (
          <Notice
            tone="amber"
            title={t("This night would stop after one feature")}
            actions={firstNow}
            testId="first-stop"
          >
            {t("Build that one now and look at it, and the night can go on to the rest.")}
          </Notice>
        )}
        <FailureNotice failure={request.failure} actions={<FixAgent failure={request.failure} />} />
      </div>
      <div className="footer">
        <p className="grow muted small" data-testid="run-note">
          {possible ? footnote : t("It cannot start until what is missing above is settled.")}
        </p>
        <Button onClick={onClose}>{t("Cancel")}</Button>
        <Button
          variant="amber"
          disabled={!valid}
          loading={request.busy === "start"}
          onClick={() => start("start", options)}
          data-testid="run-start"
        >
          {preflightFailed ? t("{{start}} anyway", { start: action }) : action}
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
      size={860}
      title={t("Tonight")}
      classNames={{ content: "tonight" }}
    >
      <div className="fill" data-testid="tonight">
        <Loaded query={query}>{(settings) => <Form project={project} settings={settings} onClose={onClose} />}</Loaded>
      </div>
    </Drawer>
  );
}
