import { MantineProvider } from "@mantine/core";
import { renderToStaticMarkup } from "react-dom/server";
import { afterEach, expect, test } from "vitest";
import { NavigateContext } from "../app/route";
import { loadCatalogue } from "../i18n/catalogue";
import english from "../i18n/en";
import type { Coded, Failure } from "../protocol";
import { FailureNotice } from "./Notice";

const NOWHERE = (): void => {};

function shown(hint: Failure["hint"]): string {
  return renderToStaticMarkup(
    <MantineProvider>
      <NavigateContext value={NOWHERE}>
        <FailureNotice failure={{ code: "io", message: "it failed", place: null, hint }} />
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
