import "./settings.css";

import { Button, Checkbox } from "@mantine/core";
import { useEffect, useState } from "react";
import type { ReactNode } from "react";
import { AgentSettings } from "../agent/AgentSettings";
import { Sandbox } from "../agent/Sandbox";
import { useNavigate } from "../app/route";
import type { Route, SettingsSection } from "../app/route";
import { Dialog } from "../components/Dialog";
import { FailureNotice, Notice } from "../components/Notice";
import { Loaded } from "../components/Placeholders";
import { Section } from "../components/Section";
import { send } from "../executor/client";
import { queryClient, useReply } from "../executor/query";
import { updateSettings, useSettings } from "../executor/settings";
import { useRequest } from "../executor/useRequest";
import { EditableRow } from "../form/EditableRow";
import { t } from "../i18n/catalogue";
import { Machines } from "../machines/Machines";
import { Phone } from "../phone/Phone";
import { Prices } from "../prices/Prices";
import type { Command, ProjectId, ProjectView, SettingsView } from "../protocol";
import { saveText } from "../tauri/shell";
import { Efforts, Reserve } from "./EffortAndReserve";
import { Grants } from "./Grants";
import { Limits } from "./Limits";
import { McpServers } from "./McpServers";
import { Preferences } from "./Preferences";
import { RepairFile } from "./RepairFile";
import { Webhooks } from "./Webhooks";

interface SectionProps {
  settings: SettingsView;
  project: ProjectView | null;
}

function Browser({ settings: { browser }, project }: SectionProps): ReactNode {
  const request = useRequest<"switch" | "sign in">();
  const [signedIn, setSignedIn] = useState(false);
  const summary = project?.summary;
  const signIn = async (id: ProjectId): Promise<void> => {
    setSignedIn(false);
    await send({ type: "sign_in_browser", project: id });
    setSignedIn(true);
  };
  return (
    <div className="panel stack">
      <div className="row">
        <Checkbox
          className="grow"
          label={t("ui-settings-browser-option")}
          description={t("ui-settings-browser-help")}
          checked={browser}
          onChange={() => request.run("switch", () => updateSettings({ type: "set_browser", on: !browser }))}
          data-testid="browser"
        />
        {browser && summary && (
          <Button size="xs" {...request.button("sign in", () => signIn(summary.id))} data-testid="browser-sign-in">
            {t("ui-settings-browser-sign-in", { project: summary.name })}
          </Button>
        )}
      </div>
      {request.busy === "sign in" && (
        <Notice tone="blue" title={t("ui-settings-browser-signing-in")} testId="signing-in">
          {t("ui-settings-browser-signing-in-help")}
        </Notice>
      )}
      {signedIn && (
        <Notice tone="green" title={t("ui-settings-the-logins-are-saved")} testId="signed-in">
          {t("ui-settings-browser-signed-in-help")}
        </Notice>
      )}
      <FailureNotice failure={request.failure} />
      <EditableRow
        key={String(browser)}
        table={{ type: "browser" }}
        title={t("ui-settings-chromium-title")}
        blank={t("ui-settings-chromium-found")}
        testId="chromium"
      />
    </div>
  );
}

function QaSwitch({ on }: { on: boolean }): ReactNode {
  const request = useRequest();
  return (
    <div className="panel stack">
      <Checkbox
        label={t("ui-settings-qa-option")}
        description={t("ui-settings-qa-help")}
        checked={on}
        onChange={() => request.run("switch", () => updateSettings({ type: "set_qa", on: !on }))}
        data-testid="qa"
      />
      <FailureNotice failure={request.failure} />
    </div>
  );
}

function Diagnostics({ onClose }: { onClose(): void }): ReactNode {
  const request = useRequest();
  const save = (text: string): void =>
    request.run("save", async () => (await saveText("sereno-diagnostics.txt", text)) && onClose());
  return (
    <Dialog onClose={onClose} title={t("ui-settings-diagnostics")} size={860}>
      <Loaded query={useReply({ type: "diagnose" })}>
        {(text) => (
          <div className="stack">
            <div className="session-frame">
              <pre className="prompt prose scroll" tabIndex={0} data-testid="diagnostics">
                {text}
              </pre>
            </div>
            <FailureNotice failure={request.failure} />
            <div className="row">
              <p className="grow muted small">{t("ui-settings-diagnostics-help")}</p>
              <Button variant="amber" onClick={() => save(text)}>
                {t("ui-settings-save-as-a-file")}
              </Button>
            </div>
          </div>
        )}
      </Loaded>
    </Dialog>
  );
}

function readAgain(): void {
  const reads = new Set(["settings", "read_form", "broken_settings"]);
  void queryClient.refetchQueries({
    predicate: ({ queryKey: [command] }) => reads.has((command as Command | null)?.type ?? ""),
  });
}

function SettingsFile({ file }: { file: string }): ReactNode {
  return (
    <>
      <p className="muted">{t("ui-settings-file-help")}</p>
      <div className="row">
        <code className="command grow" data-testid="config-path">
          {file}
        </code>
        <Button onClick={readAgain}>{t("ui-settings-read-it-again")}</Button>
      </div>
    </>
  );
}

/** The sections that need the executor's settings, in their order. */
const SECTIONS: [SettingsSection, title: string, draw: (props: SectionProps) => ReactNode][] = [
  ["agents", t("ui-common-agents-and-keys"), ({ settings }) => <AgentSettings settings={settings} />],
  [
    "limits",
    t("ui-common-limits"),
    ({ settings }) => (
      <>
        <Limits settings={settings} />
        <Reserve percent={settings.subscription_reserve ?? 0} />
      </>
    ),
  ],
  ["prices", t("ui-settings-prices"), ({ settings: { pricing } }) => pricing && <Prices pricing={pricing} />],
  ["effort", t("ui-settings-effort"), ({ settings }) => <Efforts settings={settings} />],
  ["journeys", t("ui-common-journeys"), ({ settings }) => <QaSwitch on={settings.qa ?? false} />],
  [
    "sandbox",
    t("ui-common-sandbox"),
    ({ settings, project }) => (
      <div className="panel rows">
        <Sandbox sandbox={settings.sandbox} />
        <Grants />
        {project && <Grants key={project.summary.id} summary={project.summary} />}
      </div>
    ),
  ],
  ["mcp", t("ui-settings-mcp-servers"), ({ settings }) => <McpServers servers={settings.mcp_servers ?? []} />],
  ["browser", t("ui-settings-browser"), (props) => <Browser {...props} />],
  ["notifications", t("ui-settings-notifications"), ({ settings }) => <Webhooks webhooks={settings.webhooks} />],
  ["phone", t("ui-phone-title"), ({ project }) => <Phone project={project} />],
  ["file", t("ui-settings-settings-file"), ({ settings }) => <SettingsFile file={settings.file} />],
];

/** These work even while the settings file cannot be read. */
const APP_SECTIONS: [SettingsSection, title: string, draw: () => ReactNode][] = [
  ["machines", t("ui-machines-machines"), () => <Machines />],
  ["app", t("ui-settings-this-app"), () => <Preferences />],
];

function drawSection(id: SettingsSection, title: string, content: ReactNode): ReactNode {
  return (
    <div key={id} id={`settings-${id}`} tabIndex={-1}>
      <Section title={title}>{content}</Section>
    </div>
  );
}

/** Keeps the route's section at the top while the forms above it load, and until the user does anything. */
function useScrollToSection(route: Route): void {
  useEffect(() => {
    const page = document.querySelector(".settings .page");
    if (!page || !route.section) return undefined;
    const observer = new ResizeObserver(() => {
      const section = document.getElementById(`settings-${route.section}`);
      section?.scrollIntoView();
      section?.focus({ preventScroll: true });
    });
    observer.observe(page);
    const listening = new AbortController();
    const stop = (): void => {
      observer.disconnect();
      listening.abort();
    };
    for (const event of ["pointerdown", "keydown", "wheel"])
      addEventListener(event, stop, { signal: listening.signal });
    return stop;
  }, [route]);
}

export function Settings({ project, route }: { project: ProjectView | null; route: Route }): ReactNode {
  const query = useSettings();
  const navigate = useNavigate();
  const [diagnosing, setDiagnosing] = useState(false);
  useScrollToSection(route);
  return (
    <>
      <header className="bar">
        <h1>{t("ui-common-settings")}</h1>
        <Button ml="auto" variant="subtle" onClick={() => setDiagnosing(true)} data-testid="diagnose">
          {t("ui-settings-diagnostics")}
        </Button>
      </header>
      <div className="settings">
        <nav className="settings-index" aria-label={t("ui-settings-sections")}>
          {[...(query.value ? SECTIONS : []), ...APP_SECTIONS].map(([section, title]) => (
            <button
              key={section}
              type="button"
              onClick={() => navigate({ screen: "settings", section })}
              data-testid={`to-${section}`}
            >
              {title}
            </button>
          ))}
        </nav>
        <div className="scroll">
          <div className="page stack loose">
            {query.failure?.code === "settings" ? (
              drawSection("file", t("ui-settings-repair"), <RepairFile onReadAgain={readAgain} />)
            ) : (
              <Loaded query={query}>
                {(settings) => SECTIONS.map(([id, title, draw]) => drawSection(id, title, draw({ settings, project })))}
              </Loaded>
            )}
            {APP_SECTIONS.map(([id, title, draw]) => drawSection(id, title, draw()))}
          </div>
        </div>
      </div>
      {diagnosing && <Diagnostics onClose={() => setDiagnosing(false)} />}
    </>
  );
}
