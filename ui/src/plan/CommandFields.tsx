import { ActionIcon, Input, TagsInput, Textarea } from "@mantine/core";
import { ShieldOff, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Commands } from "../protocol";

// Commands wrap and grow, so that none of what is approved lies out of sight.
const COMMAND = { className: "mono grow", autosize: true, spellCheck: false, placeholder: "None" };

export function CommandFields({
  commands,
  onChange,
}: {
  commands: Commands;
  onChange(commands: Commands): void;
}): ReactNode {
  const set = (part: Partial<Commands>): void => onChange({ ...commands, ...part });
  const { verify } = commands;
  const outside = (
    <span className="row">
      Services
      <span className={`chip ${commands.services ? "red" : "muted"}`}>
        <ShieldOff size={12} aria-hidden />
        Outside the sandbox
      </span>
    </span>
  );
  return (
    <div className="stack" style={{ gap: 16 }} data-testid="commands">
      <Textarea
        {...COMMAND}
        label="Setup"
        description="Prepares each work tree."
        value={commands.setup ?? ""}
        onChange={(event) => set({ setup: event.currentTarget.value || null })}
        data-testid="command-setup"
      />
      <Input.Wrapper label="Project checks" labelElement="div" description="Must pass after every feature.">
        <div className="stack tight" style={{ marginTop: 5 }}>
          {verify.map((command, at) => (
            <div key={at} className="row" style={{ gap: 2 }}>
              <Textarea
                {...COMMAND}
                aria-label={`Project check ${at + 1}`}
                value={command}
                onChange={(event) => set({ verify: verify.with(at, event.currentTarget.value) })}
                data-testid="command-verify"
              />
              <ActionIcon
                aria-label={`Remove project check ${at + 1}`}
                onClick={() => set({ verify: verify.toSpliced(at, 1) })}
              >
                <X size={14} />
              </ActionIcon>
            </div>
          ))}
          <button type="button" className="link small" onClick={() => set({ verify: [...verify, ""] })}>
            Add a check
          </button>
        </div>
      </Input.Wrapper>
      <TagsInput
        label="Hosts"
        description="Reachable besides those that your package managers use."
        placeholder="Add a host"
        splitChars={[",", " "]}
        value={commands.hosts}
        onChange={(hosts) => set({ hosts })}
        data-testid="command-hosts"
      />
      <Textarea
        {...COMMAND}
        label={outside}
        description="Starts before a run, with all your rights."
        value={commands.services ?? ""}
        onChange={(event) => set({ services: event.currentTarget.value || null })}
        data-testid="command-services"
      />
      <details open={commands.tests.length > 0 || commands.junit !== null || undefined}>
        <summary className="muted small">How tests are found</summary>
        <div className="stack" style={{ marginTop: 10 }}>
          <TagsInput
            label="Test files"
            description="Globs, in place of the usual conventions."
            placeholder="Add a glob"
            splitChars={[]}
            value={commands.tests}
            onChange={(tests) => set({ tests })}
          />
          <Textarea
            {...COMMAND}
            label="JUnit XML"
            description="A glob for the reports that checks write."
            value={commands.junit ?? ""}
            onChange={(event) => set({ junit: event.currentTarget.value || null })}
          />
        </div>
      </details>
    </div>
  );
}
