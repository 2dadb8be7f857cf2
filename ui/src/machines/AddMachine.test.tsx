import { MantineProvider } from "@mantine/core";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { setShared } from "../hooks/sharedState";
import { AddMachine } from "./AddMachine";

test("the form for a new machine opens with what was typed before its screen was left", () => {
  setShared("new machine", { isSsh: false, typedName: "attic", typed: "wsl -d Debian --" });
  const page = renderToStaticMarkup(
    <MantineProvider>
      <AddMachine taken={[]} onAdded={() => Promise.resolve()} onCancel={() => {}} />
    </MantineProvider>,
  );
  expect(page).toContain('value="attic"');
  expect(page).toContain('value="wsl -d Debian --"');
});
