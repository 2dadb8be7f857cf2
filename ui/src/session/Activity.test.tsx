import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { loadCatalogue } from "../i18n/catalogue";
import type { Activity } from "../protocol";
import { ActivityLine } from "./Activity";

await loadCatalogue("es");

const html = (activity: Activity): string => renderToStaticMarkup(<ActivityLine item={{ at: 0, activity }} />);

test("in Spanish, a tool's output is kept while the executor's note is translated", () => {
  expect(html({ type: "returned", ok: true, summary: "tests" })).toContain(">tests<");
  expect(html({ type: "note", text: { code: "label-stop-budget", args: {}, text: "" } })).toContain("el presupuesto");
});
