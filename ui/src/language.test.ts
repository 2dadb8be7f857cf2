import { afterEach, expect, test, vi } from "vitest";

const sources = import.meta.glob<string>(["./**/*.{ts,tsx}", "!./**/*.test.*"], {
  eager: true,
  query: "?raw",
  import: "default",
});
const dictionaries = import.meta.glob<Record<string, string>>("./**/es.json", { eager: true, import: "default" });

const LITERAL = String.raw`"(?:[^"\\\n]|\\.)*"`;
const CALLS = new RegExp(String.raw`\bt\(\s*(${LITERAL})|\bplural\([^"]*(${LITERAL}),\s*(${LITERAL})`, "g");
/** Words between two tags, or in an attribute that people read. */
const BARE =
  /(?<![=\s])>\s*([A-Za-z][^<>{}=;()]* [^<>{}=;()]*|[A-Z][a-z]+)<\/|\b(?:label|title|placeholder|description)="([A-Z][a-z][^"]*)"/g;

const texts = Object.values(sources).flatMap((source) =>
  [...source.matchAll(CALLS)].flatMap((call) =>
    call.slice(1).flatMap((text) => (text ? [JSON.parse(text) as string] : [])),
  ),
);
const translations = Object.values(dictionaries).flatMap((dictionary) => Object.entries(dictionary));

function blanks(text: string): string {
  return [...new Set(text.match(/\{\{(?!n\}\})\w+\}\}/g))].toSorted().join();
}

afterEach(() => vi.unstubAllGlobals());

test("every text has its Spanish, with the same blanks to fill, and no Spanish is left over", () => {
  const [used, known] = [new Set(texts), new Map(translations)];
  expect(used.size).toBeGreaterThan(300);
  expect([...used].filter((text) => !known.get(text))).toEqual([]);
  expect([...known.keys()].filter((text) => !used.has(text))).toEqual([]);
  expect(translations.filter(([english, spanish]) => blanks(english) !== blanks(spanish))).toEqual([]);
});

test("no component holds a text that bypasses translation", () => {
  const components = Object.entries(sources).filter(([file]) => file.endsWith(".tsx"));
  const bare = components.flatMap(([file, source]) =>
    [...source.matchAll(BARE)].map(([, a, b]) => `${file}: ${a ?? b}`),
  );
  expect(bare).toEqual(["./shell/Sidebar.tsx: Sereno"]);
});

test("a Spanish system gets Spanish, and a value is filled in as it is", async () => {
  vi.stubGlobal("navigator", { language: "es-MX" });
  vi.resetModules();
  const { plural, t } = await import("./language");
  expect(plural(2, "1 test", "{{n}} tests")).toBe("2 pruebas");
  expect(t("API key for {{name}}", { name: "<b> $t(Stop) {{n}} $&" })).toBe("Clave de API de <b> $t(Stop) {{n}} $&");
});
