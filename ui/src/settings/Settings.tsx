import { Button } from "@mantine/core";
import type { ReactNode } from "react";
import { Agents } from "../agent/Agents";
import { Sandbox } from "../agent/Sandbox";
import { useSettings } from "../executor/settings";
import { dollars } from "../model/words";
import { Section } from "../parts/Section";
import { Loaded } from "../parts/Vacant";

export function Settings(): ReactNode {
  const query = useSettings();
  return (
    <>
      <header className="bar">
        <h1>Settings</h1>
      </header>
      <Loaded query={query}>
        {(settings) => (
          <div className="scroll">
            <div className="page stack loose">
              <Section title="Agents and keys">
                <Agents settings={settings} />
              </Section>
              <Section title="Sandbox">
                <div className="panel">
                  <Sandbox sandbox={settings.sandbox} />
                </div>
              </Section>
              <Section title="Default limits">
                <dl className="panel figures">
                  <div>
                    <dt>Length of a run</dt>
                    <dd>{settings.run_hours} h</dd>
                  </div>
                  <div>
                    <dt>Budget of a run</dt>
                    <dd>{dollars(settings.run_budget)}</dd>
                  </div>
                  <div>
                    <dt>Budget of a feature</dt>
                    <dd>{dollars(settings.feature_budget)}</dd>
                  </div>
                  <div>
                    <dt>Attempts at a feature</dt>
                    <dd>{settings.attempts}</dd>
                  </div>
                </dl>
              </Section>
              <Section title="Settings file">
                <p className="muted">
                  Limits, agents by role and what the sandbox may reach are set here. It never holds a key.
                </p>
                <div className="row">
                  <code className="command grow" data-testid="config-path">
                    {settings.file}
                  </code>
                  <Button onClick={query.retry}>Read it again</Button>
                </div>
              </Section>
            </div>
          </div>
        )}
      </Loaded>
    </>
  );
}
