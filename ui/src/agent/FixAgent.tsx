import { Button, Modal } from "@mantine/core";
import { useState } from "react";
import type { ReactNode } from "react";
import { useSettings } from "../executor/settings";
import { Loaded } from "../parts/Vacant";
import type { ErrorCode, Failure } from "../protocol";
import { Agents } from "./Agents";

const AGENT_CODES = new Set<ErrorCode>(["key", "keychain_absent", "keychain_locked", "agent", "settings"]);

function CurrentAgents(): ReactNode {
  return <Loaded query={useSettings()}>{(settings) => <Agents settings={settings} />}</Loaded>;
}

/** Opens the agents and keys over the screen, for a failure that they may cure. */
export function FixAgent({ failure }: { failure: Failure | null }): ReactNode {
  const [open, setOpen] = useState(false);
  if (!failure || !AGENT_CODES.has(failure.code)) return null;
  return (
    <>
      <Button size="xs" onClick={() => setOpen(true)} data-testid="fix-agent">
        Fix the key or agent
      </Button>
      <Modal opened={open} onClose={() => setOpen(false)} title="Agents and keys" size={640}>
        <div className="stack">
          <CurrentAgents />
          <div className="row end">
            <Button variant="amber" onClick={() => setOpen(false)} data-testid="fix-agent-done">
              Done
            </Button>
          </div>
        </div>
      </Modal>
    </>
  );
}
