import { expect, test, vi } from "vitest";
import { BLANK } from "./phrasebook";

vi.stubGlobal("navigator", { language: "es-ES" });
const { flagText, said, saidByLine } = await import("./said");
const { FLAGS, STOP_REASONS } = await import("../model/format");

const sentences = Object.values(
  import.meta.glob<Record<string, string>>("./sentences/*.json", { eager: true, import: "default" }),
).flatMap((file) => Object.entries(file));
const rust = import.meta.glob<string>(["../../../crates/*/src/**/*.rs", "../../../src-tauri/src/*.rs"], {
  eager: true,
  query: "?raw",
  import: "default",
});

/** The runs of words between a template's blanks. Numbers and plural endings are filled in, so they do not count. */
function runs(template: string): string[] {
  return template
    .split(/\{[^{}]*\}|\\n| \| /)
    .map((run) => (run.toLowerCase().match(/[a-z]+/g) ?? []).map((word) => word.replace(/s$/, "")).join(" "))
    .filter(Boolean);
}

const written = new Set(
  Object.values(rust).flatMap((source) => {
    const code = source.split("#[cfg(test)]")[0] ?? "";
    const literals = code.matchAll(/\/\/.*|'\\?.'|r(#*)"[^]*?"\1|"((?:[^"\\]|\\[^])*)"/g);
    return [...literals].flatMap(([, , literal = ""]) => [literal, ...literal.split(/(?<=\.) /)].flatMap(runs));
  }),
);

/** The executor joins some sentences from a few strings. Any number would let a sentence be spelled from single words. */
function isWritten(words: string[], strings = 3): boolean {
  const startsWritten = (_: string, at: number): boolean =>
    written.has(words.slice(0, at + 1).join(" ")) && isWritten(words.slice(at + 1), strings - 1);
  return words.length === 0 || (strings > 0 && words.some(startsWritten));
}

function blanks(template: string): string {
  return (template.match(BLANK) ?? []).toSorted().join();
}

test("every catalogued sentence is still in the Rust source", () => {
  expect(sentences.length).toBeGreaterThan(500);
  const gone = sentences.filter(([english]) => !runs(english).every((run) => isWritten(run.split(" "))));
  expect(gone.map(([english]) => english)).toEqual([]);
});

test("every sentence is listed once, has the same blanks in Spanish, and is not hidden by another", () => {
  const samples = { n: "7", word: "w", text: "t u", list: "l, m", own: "cost unknown", said: "s v" };
  const filled = (template: string, own: string): string =>
    template.replaceAll(BLANK, (_, name: string) => ({ ...samples, own })[name.replace(/\d/, "")] ?? "");
  expect(new Map(sentences).size).toBe(sentences.length);
  expect(sentences.filter(([english, spanish]) => blanks(english) !== blanks(spanish))).toEqual([]);
  // An opening blank takes in whatever came before the sentence, so it must stay in front.
  const opening = /^\{(?:own|said|text|list)\}/;
  expect(sentences.filter(([english, spanish]) => !spanish.startsWith(opening.exec(english)?.[0] ?? ""))).toEqual([]);
  expect(sentences.map(([english]) => said(filled(english, samples.own)))).toEqual(
    sentences.map(([, spanish]) => filled(spanish, "coste desconocido")),
  );
});

test("sentences within sentences are translated, and commands and agents' words are kept", () => {
  expect(said("It failed 3 times. The verification failed: `echo passed` exited with 1 (2 failed, 4 passed).")).toBe(
    "Falló 3 veces. La verificación falló: `echo passed` terminó con el código 1 (fallan: 2, pasan: 4).",
  );
  expect(said("It failed once. The reviewer asked for changes: Nothing was changed, $& {n}")).toBe(
    "Falló una vez. El revisor pidió cambios: Nothing was changed, $& {n}",
  );
  expect(said("before any change: `make` exited with 2\nblocked\nhint: try again")).toBe(
    "antes de cambiar nada: `make` terminó con el código 2\nblocked\nconsejo: inténtalo de nuevo",
  );
  expect(said("Before the code, `make` exited with 1 (1 failed, 0 passed). 1 test ran: assert 2 == 4")).toBe(
    "Antes del código, `make` terminó con el código 1 (fallan: 1, pasan: 0). 1 prueba en total: assert 2 == 4",
  );
  expect(said("What if the list is empty")).toBe("What if the list is empty");
  expect(flagText({ kind: "simulated", text: "Tests" })).toBe("Tests");
});

test("only an error's own hint is translated as one", () => {
  expect(said("The reviewer asked for changes: Add a type hint: try again")).toBe(
    "El revisor pidió cambios: Add a type hint: try again",
  );
  expect(saidByLine("- a run is going hint: stop it first\n- Add a type hint: try again")).toBe(
    "- hay una ejecución en marcha; consejo: detenla primero\n- Add a type hint: try again",
  );
});

test("a path that is also one of the executor's words is kept", () => {
  expect(said("Agents will not see tests, secrets")).toBe("Los agentes no verán tests, secrets");
  expect(said("feature 2 conflicts with your newer commits in tests, merge and 3 more")).toBe(
    "la función 2 choca con tus commits más recientes en tests, merge y 3 más",
  );
  expect(said("secrets is over the limit of 20 MB")).toMatch(/^secrets supera/);
});

test("flags and reasons for stopping are named in the executor's words", () => {
  const known = new Set(sentences.map(([, spanish]) => spanish.toLowerCase()));
  const names = [...Object.values(FLAGS), ...Object.values(STOP_REASONS)];
  expect(names.filter((name) => !known.has(name.toLowerCase()))).toEqual([]);
});

test("a report keeps its Markdown and its features' names", () => {
  const report = [
    "The budget is used up. 1 feature built, 0 proven, 2 blocked. Started 2026-03-28T01:00:00Z, 3 min, at least $0.40. The work is on `sereno/shop`. **It ran without a sandbox.**",
    "- **#2 Tests, met**: not proven (simulated), 6 tests. `0a1b2c3d`, +4 −0, 2 attempts, $0.40",
    "  - Also held: tests, locks, secrets",
    "- #2 Tests, met, simulated: Nothing was changed",
    "| #2 Review | blocked | 3 min | 2 | Review × 1, Verification × 2 | cost unknown |",
  ];
  expect(saidByLine(report.join("\n")).split("\n")).toEqual([
    "Se agotó el presupuesto. 1 función construida, 0 demostradas, 2 bloqueadas. Inicio: 2026-03-28T01:00:00Z, 3 min, al menos $0.40. El trabajo está en `sereno/shop`. **Se ejecutó sin aislamiento.**",
    "- **#2 Tests, met**: sin demostrar (simulado), 6 pruebas. `0a1b2c3d`, +4 −0, 2 intentos, $0.40",
    "  - También en orden: pruebas, pruebas protegidas, secretos",
    "- #2 Tests, met, simulado: Nothing was changed",
    "| #2 Review | bloqueada | 3 min | 2 | Revisión × 1, Verificación × 2 | coste desconocido |",
  ]);
});

test("huge text, and text made to fit many templates in many ways, comes back whole", () => {
  for (const text of ["x hint: ".repeat(1e6), "a. b, c: d; ".repeat(400), `- #${"1, ".repeat(1600)}`]) {
    expect(said(text) === text).toBe(true);
  }
  expect(said(`It failed once. ${"a. b, ".repeat(500)}`)).toMatch(/^Falló una vez\. (a\. b, ){500}$/);
});
