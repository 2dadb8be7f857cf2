import { MantineProvider } from "@mantine/core";
import { renderToStaticMarkup } from "react-dom/server";
import { afterEach, expect, test } from "vitest";
import { remedy } from "../agent/remedy";
import { NavigateContext } from "../app/route";
import { MachineContext } from "../executor/machine";
import { loadCatalogue } from "../i18n/catalogue";
import english from "../i18n/en";
import { FolderContext } from "../project/folder";
import type { Coded, Failure } from "../protocol";
import { commandIn } from "./CopyCommand";
import { FailureNotice } from "./Notice";

const NOWHERE = (): void => {};

function shown(hint: Failure["hint"], machine: string | null = null): string {
  return renderToStaticMarkup(
    <MantineProvider>
      <NavigateContext value={NOWHERE}>
        <MachineContext value={machine}>
          <FolderContext value="/shop">
            <FailureNotice failure={{ code: "io", message: "it failed", place: null, hint }} onRetry={NOWHERE} />
          </FolderContext>
        </MachineContext>
      </NavigateContext>
    </MantineProvider>,
  );
}

const RAISE_LIMIT: Coded = {
  code: "sessions-raise-limit",
  args: { setting: "monthly_budget" },
  text: "raise `monthly_budget` under [limits] in config.toml",
};

afterEach(() => loadCatalogue("en"));

test("every remedy in the catalogue is a button", () => {
  const entries = Object.values(english).flatMap((source) => source.match(/^\S+ =.*(?:\n .*)*/gm) ?? []);
  const codes = entries.filter((entry) => entry.includes(".remedy =")).map((entry) => entry.split(" ")[0] ?? "");
  expect(codes.length).toBeGreaterThan(50);
  expect(codes.filter((code) => !shown({ code, args: {}, text: "" }).includes("<button"))).toEqual([]);
});

test("a hint that names a setting has the app's wording and a button, also inside another message", async () => {
  const nested = { code: "failure-hint", args: { hint: RAISE_LIMIT }, text: `hint: ${RAISE_LIMIT.text}` };
  for (const page of [shown(RAISE_LIMIT), shown(nested)]) {
    expect(page).toMatch(/aise that limit in Settings.*<button.*Open Settings/);
    expect(page).not.toContain("config.toml");
  }
  await loadCatalogue("es");
  expect(shown(nested)).toContain("sube ese límite en Ajustes");
});

test("a hint with no remedy has no button", () => {
  expect(shown({ code: "plan-missing-hint", args: {}, text: "check the path" })).not.toContain("<button");
});

function coded(code: string, args: Coded["args"] = {}): Coded {
  return { code, args, text: "" };
}

const NAMESPACES_OFF = coded("execution-bubblewrap-fails-hint", {
  remedy: coded("execution-enable-namespaces", { setting: "user.max_user_namespaces=15000" }),
});

test.each([
  [coded("execution-no-bubblewrap-hint"), "sudo apt install bubblewrap"],
  [NAMESPACES_OFF, "sudo sysctl user.max_user_namespaces=15000"],
  [coded("machines-cannot-start-at-boot-hint"), "sudo loginctl enable-linger $USER"],
  [coded("host-no-git-for-windows-hint"), "winget install Git.Git"],
])("a command that needs root can be copied, and then checked again (%#)", async (hint, command) => {
  // In English the text would be the one that was sent, which these lack.
  await loadCatalogue("es");
  const alone = remedy(coded("execution-allow-unconfined", { hint }));
  expect(commandIn(alone)).toBe(command);
  expect(shown(alone)).toMatch(/Copiar el comando.*Comprobar de nuevo/);
});

test("the restart is of the machine that the hint is about", () => {
  expect(shown(coded("execution-program-missing-hint"), "box")).toContain(">Restart the background process on box<");
  expect(shown(coded("client-unexpected-hint"), "box")).toContain(">Restart the background process<");
});
