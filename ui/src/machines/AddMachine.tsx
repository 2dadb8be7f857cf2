import { Button, SegmentedControl, TextInput } from "@mantine/core";
import type { ReactNode } from "react";
import { ExplainedButton } from "../components/ExplainedButton";
import { FailureNotice } from "../components/Notice";
import { send } from "../executor/client";
import { useRequest } from "../executor/useRequest";
import { useSharedState } from "../hooks/sharedState";
import { t } from "../i18n/catalogue";
import type { RemoteAddress } from "../protocol";
import { wordsOf } from "./address";

interface Props {
  /** The names that are in use. Saving under one replaces its address. */
  taken: string[];
  onAdded(name: string): Promise<void>;
  onCancel(): void;
}

const BLANK = { isSsh: true, typedName: "", typed: "" };

export function AddMachine({ taken, onAdded, onCancel }: Props): ReactNode {
  const [form, setForm] = useSharedState("new machine", BLANK);
  const { isSsh, typedName, typed } = form;
  const request = useRequest();
  const name = typedName.trim();
  const address: RemoteAddress = isSsh
    ? { type: "ssh", destination: typed.trim() }
    : { type: "command", words: wordsOf(typed) };
  const add = async (): Promise<void> => {
    await send({ type: "add_remote", name, address });
    await onAdded(name);
    setForm(BLANK);
  };
  const cancel = (): void => {
    setForm(BLANK);
    onCancel();
  };
  return (
    <form
      className="panel stack"
      onSubmit={(event) => {
        event.preventDefault();
        request.run("add", add);
      }}
    >
      <SegmentedControl<RemoteAddress["type"]>
        size="xs"
        aria-label={t("ui-machines-reached-by")}
        value={address.type}
        onChange={(type) => setForm({ ...form, isSsh: type === "ssh" })}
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
          onChange={(event) => setForm({ ...form, typedName: event.currentTarget.value })}
          data-testid="machine-name"
        />
        <TextInput
          label={isSsh ? t("ui-machines-destination") : t("ui-machines-command")}
          description={isSsh ? t("ui-machines-destination-help") : t("ui-machines-command-help")}
          placeholder={isSsh ? "me@box" : "wsl --"}
          spellCheck={false}
          value={typed}
          onChange={(event) => setForm({ ...form, typed: event.currentTarget.value })}
          data-testid="machine-address"
        />
      </div>
      <FailureNotice failure={request.failure} />
      <div className="row end">
        <Button variant="subtle" onClick={cancel}>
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
