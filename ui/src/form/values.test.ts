import { expect, test } from "vitest";
import type { FieldCondition, FormField } from "../protocol";
import { changedValues, freeName, shownFields, valuesOf } from "./values";

function line(key: string, value: string, ...shown_if: FieldCondition[]): FormField {
  return { key, input: "line", value, usual: "", choices: [], shown_if };
}

const isCli = { key: "kind", among: ["claude"] };
const fields: FormField[] = [
  line("kind", "claude"),
  {
    ...line("auth", "login"),
    input: "choice",
    choices: [
      { value: "login", shown_if: [isCli] },
      { value: "key", shown_if: [] },
    ],
  },
  line("key_name", "", { key: "auth", among: ["key"] }),
  line("hosts", "example.com", isCli),
];

const changed = (typed: Record<string, string>) => changedValues(fields, shownFields(fields, typed));

test("a choice that is no longer on offer gives way to the first, and later fields follow that", () => {
  expect(valuesOf(shownFields(fields, {}))).toEqual({ kind: "claude", auth: "login", hosts: "example.com" });
  expect(valuesOf(shownFields(fields, { kind: "builtin" }))).toEqual({ kind: "builtin", auth: "key", key_name: "" });
});

test("only what differs from the file is sent, and nothing of a field that is hidden again", () => {
  expect(changed({ hosts: "example.com", key_name: "left over" })).toEqual({});
  expect(changed({ hosts: "" })).toEqual({ hosts: "" });
  expect(changed({ kind: "builtin" })).toEqual({ kind: "builtin", auth: "key" });
});

test("a suggested name is never that of an agent", () => {
  const taken = [{ name: "claude" }, { name: "claude-2" }];
  expect(["claude", "codex"].map((name) => freeName(name, taken))).toEqual(["claude-3", "codex"]);
});
