import "./machines.css";

import { Button, PasswordInput } from "@mantine/core";
import { useEffect, useState } from "react";
import type { ReactNode } from "react";
import { Dialog } from "../components/Dialog";
import { send } from "../executor/client";
import { t } from "../i18n/catalogue";
import type { SshAnswer, SshPrompt } from "../protocol";

/** A prompt that is no longer open refuses its answer, and leaves the screen in any case. */
function answer({ id }: SshPrompt, given: SshAnswer): void {
  send({ type: "answer_ssh", prompt: id, answer: given }).catch(() => undefined);
}

/** Shows ssh's own words. What is typed is held only here, and goes straight to ssh. */
export function SshQuestion({ prompt, onRefuse }: { prompt: SshPrompt; onRefuse(): void }): ReactNode {
  const [secret, setSecret] = useState("");
  const { kind, text } = prompt;
  return (
    <form
      className="stack"
      data-testid="ssh-prompt"
      onSubmit={(event) => {
        event.preventDefault();
        answer(prompt, { type: "text", text: kind === "secret" ? secret : "yes" });
      }}
    >
      <p className="ssh-question">{text}</p>
      {kind === "secret" && (
        <PasswordInput
          aria-label={t("ui-machines-ssh-answer")}
          description={t("ui-machines-ssh-not-kept")}
          inputWrapperOrder={["input", "description"]}
          autoComplete="off"
          value={secret}
          onChange={(event) => setSecret(event.currentTarget.value)}
          data-autofocus
          data-testid="ssh-secret"
        />
      )}
      {kind !== "notice" && (
        <div className="row end">
          <Button onClick={onRefuse} data-autofocus={kind === "yes_or_no" || undefined} data-testid="ssh-refuse">
            {t("ui-common-cancel")}
          </Button>
          <Button type="submit" variant="amber" data-testid="ssh-answer">
            {kind === "secret" ? t("ui-machines-connect") : t("ui-machines-yes-connect")}
          </Button>
        </div>
      )}
    </form>
  );
}

/** One at a time. The others count as shown, so that they wait their turn. */
export function SshPromptDialog({ prompts }: { prompts: SshPrompt[] }): ReactNode {
  const [closed, setClosed] = useState<SshPrompt | null>(null);
  useEffect(() => prompts.forEach((prompt) => answer(prompt, { type: "shown" })), [prompts]);
  const prompt = prompts.find((each) => each !== closed);
  if (!prompt) return null;
  const refuse = (): void => {
    setClosed(prompt);
    answer(prompt, { type: "refused" });
  };
  return (
    <Dialog
      key={prompt.id}
      onClose={refuse}
      title={t("ui-machines-ssh-asks", { name: prompt.machine })}
      size={640}
      zIndex={400}
      closeOnClickOutside={false}
    >
      <SshQuestion prompt={prompt} onRefuse={refuse} />
    </Dialog>
  );
}
