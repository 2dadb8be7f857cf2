import { Button, Checkbox } from "@mantine/core";
import { useState } from "react";
import type { ReactNode } from "react";
import { AgentSettings } from "../agent/AgentSettings";
import { Sandbox } from "../agent/Sandbox";
import { useReply, useRequest } from "../executor/hooks";
import { send } from "../executor/client";
import { updateSettings, useSettings } from "../executor/settings";
import { t } from "../language";
import { Dialog } from "../components/Dialog";
import { FailureNotice, Notice } from "../components/Notice";
import { Section } from "../components/Section";
import { Loaded } from "../components/Placeholders";
import type { ProjectId, ProjectView, SettingsView } from "../protocol";
import { saveText } from "../tauri/shell";
import { Limits } from "./Limits";
import { Preferences } from "./Preferences";
import { Webhooks } from "./Webhooks";

interface SettingsProps {
  project: ProjectView | null;
}

function Tools({
  settings: { browser, tool_servers },
  project,
}: SettingsProps & { settings: SettingsView }): ReactNode {
  const request = useRequest<"switch" | "sign in">();
  const [signedIn, setSignedIn] = useState(false);
  const summary = project?.summary;
  const signIn = async (id: ProjectId): Promise<void> => {
    setSignedIn(false);
    await send({ type: "sign_in_browser", project: id }, "done");
    setSignedIn(true);
  };
  return (
    <div className="panel stack">
      <div className="row">
        <Checkbox
          className="grow"
          label={t("Let agents use a browser")}
          description={t("Your Chromium, inside the sandbox, to click through what they build.")}
          checked={browser}
          onChange={() => request.run("switch", () => updateSettings({ type: "set_browser", on: !browser }))}
          data-testid="browser"
        />
        {browser && summary && (
          <Button
            size="xs"
            loading={request.busy === "sign in"}
            onClick={() => request.run("sign in", () => signIn(summary.id))}
            data-testid="browser-sign-in"
          >
            {t("Sign in to sites for {{project}}…", { project: summary.name })}
          </Button>
        )}
      </div>
      {request.busy === "sign in" && (
        <Notice tone="blue" title={t("Sign in with the Chromium that opens, then quit it")} testId="signing-in">
          {t("An agent can do there whatever you can, so use a test account.")}
        </Notice>
      )}
      {signedIn && (
        <Notice tone="green" title={t("The logins are saved")} testId="signed-in">
          {t("Agents get them only for the hosts that you have allowed.")}
        </Notice>
      )}
      {tool_servers.length > 0 && (
        <p className="muted">{t("MCP servers: {{names}}", { names: tool_servers.join(", ") })}</p>
      )}
      <FailureNotice failure={request.failure} />
    </div>
  );
}

function Diagnostics({ onClose }: { onClose(): void }): ReactNode {
  const request = useRequest();
  const save = (text: string): void =>
    request.run("save", async () => (await saveText("sereno-diagnostics.txt", text)) && onClose());
  return (
    <Dialog onClose={onClose} title={t("Diagnostics")} size={860}>
      <Loaded query={useReply({ type: "diagnose" }, "text")}>
        {(text) => (
          <div className="stack">
            <div className="session-frame">
              <pre className="prompt prose scroll" tabIndex={0} data-testid="diagnostics">
                {text}
              </pre>
            </div>
            <FailureNotice failure={request.failure} />
            <div className="row">
              <p className="grow muted small">{t("Secrets are removed, and nothing is sent anywhere.")}</p>
              <Button variant="amber" onClick={() => save(text)}>
                {t("Save as a file…")}
              </Button>
            </div>
          </div>
        )}
      </Loaded>
    </Dialog>
  );
}

export function Settings({ project }: SettingsProps): ReactNode {
  const query = useSettings();
  const [diagnosing, setDiagnosing] = useState(false);
  return (
    <>
      <header className="bar">
        <h1>{t("Settings")}</h1>
        <Button ml="auto" variant="subtle" onClick={() => setDiagnosing(true)} data-testid="diagnose">
          {t("Diagnostics")}
        </Button>
      </header>
      <div className="scroll">
        <div className="page stack loose">
          <Loaded query={query}>
            {(settings) => (
              <>
                <Section title={t("Agents and keys")}>
                  <AgentSettings settings={settings} />
                </Section>
                <Section title={t("Limits")}>
                  <Limits settings={settings} />
                </Section>
                <Section title={t("Sandbox")}>
                  <div className="panel">
                    <Sandbox sandbox={settings.sandbox} />
                  </div>
                </Section>
                <Section title={t("Tools")}>
                  <Tools settings={settings} project={project} />
                </Section>
                <Section title={t("Notifications")}>
                  <Webhooks webhooks={settings.webhooks} />
                </Section>
                <Section title={t("Settings file")}>
                  <p className="muted">
                    {t(
                      "Paths, hosts and ports for the sandbox, other agents and MCP servers are set here. It never holds a key.",
                    )}
                  </p>
                  <div className="row">
                    <code className="command grow" data-testid="config-path">
                      {settings.file}
                    </code>
                    <Button onClick={query.retry}>{t("Read it again")}</Button>
                  </div>
                </Section>
              </>
            )}
          </Loaded>
          <Section title={t("This app")}>
            <Preferences />
          </Section>
        </div>
      </div>
      {diagnosing && <Diagnostics onClose={() => setDiagnosing(false)} />}
    </>
  );
}
