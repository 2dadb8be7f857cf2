import { Visitor, parseSync } from "vite";
import { afterEach, expect, test } from "vitest";
import english from "./en";
import { labelOf, loadCatalogue, t, translate } from "./catalogue";
import { CODES } from "./codes";

const sources = Object.entries(
  import.meta.glob<string>(["../**/*.{ts,tsx}", "!../**/*.test.*"], { eager: true, query: "?raw", import: "default" }),
);

function signature(id: string | undefined, parameters: (string | undefined)[]): string {
  return `${id}(${[...new Set(parameters)].toSorted((a = "", b = "") => a.localeCompare(b)).join()})`;
}

/** Each call of `t`. An id or arguments that are not literals give a signature that no catalogue has. */
function usedSignatures(): Set<string> {
  const used = new Set<string>();
  const visitor = new Visitor({
    CallExpression({ callee, arguments: [id, args] }) {
      if (callee.type !== "Identifier" || callee.name !== "t") return;
      const properties = args?.type === "ObjectExpression" ? args.properties : [];
      const names = properties.map((one) => ("key" in one && one.key.type === "Identifier" ? one.key.name : "?"));
      used.add(signature(id?.type === "Literal" ? String(id.value) : "?", names));
    },
  });
  for (const [file, source] of sources) visitor.visit(parseSync(file, source).program);
  return used;
}

afterEach(() => loadCatalogue("en"));

test("the UI uses every ui- id of the catalogue, with its parameters, and no other", () => {
  const defined = Object.entries(english).flatMap(([file, source]) =>
    [...source.matchAll(/^((ui-\w+)\S*) =(.*(?:\n .*)*)/gm)].map(([, id, prefix, pattern = ""]) => {
      expect(file).toContain(`/${prefix}.ftl`);
      return signature(
        id,
        [...pattern.matchAll(/\{ ?\$(\w+)/g)].map(([, name]) => name),
      );
    }),
  );
  const used = usedSignatures();
  expect(used.size).toBeGreaterThan(300);
  expect([...used].filter((one) => !defined.includes(one))).toEqual([]);
  expect(defined.filter((one) => !used.has(one))).toEqual([]);
});

/** Words between two tags, or in an attribute that people read. */
const UNTRANSLATED =
  /(?<![=\s])>\s*([A-Za-z][^<>{}=;()]* [^<>{}=;()]*|[A-Z][a-z]+)<\/|\b(?:label|title|placeholder|description)="([A-Z][a-z][^"]*)"/g;

test("no component holds a text that bypasses the catalogue", () => {
  const components = sources.filter(([file]) => file.endsWith(".tsx"));
  const found = components.flatMap(([file, source]) =>
    [...source.matchAll(UNTRANSLATED)].map(([, a, b]) => `${file}: ${a ?? b}`),
  );
  expect(found).toEqual(["../app/Sidebar.tsx: Sereno"]);
});

test("Spanish has its plurals and labels, and an argument is filled in as it is", async () => {
  await loadCatalogue("es");
  expect([1, 20_000].map((n) => t("ui-board-test-count", { n }))).toEqual(["1 prueba", "20000 pruebas"]);
  expect(t("ui-agent-api-key-for", { name: "<b> { $n } $&" })).toBe("Clave de API de <b> { $n } $&");
  expect(labelOf("flag", "large_change")).toBe("Cambio grande");
});

test("a message is translated with the messages and lists in it, and is its own text in English", async () => {
  const items = { items: ["a.py", { code: "label-cost-unknown", args: {}, text: "cost unknown" }], separator: ", " };
  const message = { code: "common-list-and-more", args: { items, more: 12_345 }, text: "as it was stored" };
  expect(translate(message)).toBe("as it was stored");
  await loadCatalogue("es");
  expect(translate(message)).toBe("a.py, coste desconocido y 12345 más");
  expect(translate("cost unknown")).toBe("cost unknown");
});

test("the codes that the UI reacts to are in the catalogue", async () => {
  await loadCatalogue("es");
  const args = { caught: 1, n: 1, files: "", names: "", path: "", cause: "", base: "", branch: "" };
  expect(
    Object.values(CODES)
      .flat()
      .filter((code) => translate({ code, args, text: "" }) === ""),
  ).toEqual([]);
});

test("a message whose code or parameter the catalogue lacks is shown in English", async () => {
  await loadCatalogue("es");
  for (const code of ["gone-code", "common-gone", "common-list-and-more"]) {
    expect(translate({ code, args: { items: "a" }, text: "in English" })).toBe("in English");
  }
});
