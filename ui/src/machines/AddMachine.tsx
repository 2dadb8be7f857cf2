import { Button, SegmentedControl, TextInput } from "@mantine/core";
import { useState } from "react";
import type { ReactNode } from "react";
import { ExplainedButton } from "../components/ExplainedButton";
import { FailureNotice } from "../components/Notice";
import { send } from "../executor/client";
import { useRequest } from "../executor/useRequest";
import { t } from "../i18n/catalogue";
import type { RemoteAddress } from "../protocol";
import { wordsOf } from "./address";

interface Props {
  /** The names that are in use. Saving under one replaces its address. */
  taken: string[];
  onAdded(name: string): Promise<void>;
  onCancel(): void;
}

export function AddMachine({ taken, onAdded, onCancel }: Props): ReactNode {
  const [isSsh, setIsSsh] = useState(true);
  const [typedName, setName] = useState("");
  const [typed, setTyped] = useState("");
  const request = useRequest();
  const name = typedName.trim();
  const address: RemoteAddress = isSsh
    ? { type: "ssh", destination: typed.trim() }
    : { type: "command", words: wordsOf(typed) };
  return (
    <form
      className="panel stack"
      onSubmit={(event) => {
        event.preventDefault();
        request.run("add", () => send({ type: "add_remote", name, address }).then(() => onAdded(name)));
      }}
    >
      <SegmentedControl<RemoteAddress["type"]>
        size="xs"
        aria-label={t("ui-machines-reached-by")}
        value={address.type}
        onChange={(type) => setIsSsh(type === "ssh")}
        data={[
          { value: "ssh", label: t("ui-machines-by-ssh") },
          { value: "command", label: t("ui-machines-by-command") },
        ]}
      />
      <div className="two-fields">
        <TextInput
          label={t("ui-machines-name")}
          description={t("ui-machines-name-help")}
          placeholder="box"
          spellCheck={false}
          value={typedName}
          onChange={(event) => setName(event.currentTarget.value)}
          data-testid="machine-name"
        />
        <TextInput
          label={isSsh ? t("ui-machines-destination") : t("ui-machines-command")}
          description={isSsh ? t("ui-machines-destination-help") : t("ui-machines-command-help")}
          placeholder={isSsh ? "me@box" : "wsl --"}
          spellCheck={false}
          value={typed}
          onChange={(event) => setTyped(event.currentTarget.value)}
          data-testid="machine-address"
        />
      </div>
      <FailureNotice failure={request.failure} />
      <div className="row end">
        <Button variant="subtle" onClick={onCancel}>
          {t("ui-common-cancel")}
        </Button>
        <ExplainedButton
          type="submit"
          disabledReason={!(name && typed.trim()) && t("ui-machines-fill-in-both")}
          loading={request.busy !== null}
          data-testid="save-machine"
        >
          {taken.includes(name) ? t("ui-machines-replace", { name }) : t("ui-machines-add-and-check")}
        </ExplainedButton>
      </div>
    </form>
  );
}
