import { Visitor, parseSync } from "vite";
import { expect, test } from "vitest";

const sources = Object.entries(
  import.meta.glob<string>(["../**/*.tsx", "!../**/*.test.*", "!**/ExplainedButton.tsx"], {
    eager: true,
    query: "?raw",
    import: "default",
  }),
);

const BUTTONS = new Set(["Button", "ActionButton", "ActionIcon", "Menu.Item"]);

test("no button is greyed out but by the components that say why", () => {
  const buttons: { file: string; isDisabled: boolean }[] = [];
  for (const [file, source] of sources) {
    const visitor = new Visitor({
      JSXOpeningElement({ name, attributes }) {
        if (!BUTTONS.has(source.slice(name.start, name.end))) return;
        const isDisabled = attributes.some((one) => one.type === "JSXAttribute" && one.name.name === "disabled");
        buttons.push({ file, isDisabled });
      },
    });
    visitor.visit(parseSync(file, source).program);
  }
  expect(buttons.length).toBeGreaterThan(100);
  expect(buttons.filter(({ isDisabled }) => isDisabled)).toEqual([]);
});
