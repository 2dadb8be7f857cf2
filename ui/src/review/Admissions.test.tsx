import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import type { Flag } from "../protocol";
import { ImplementerClaims } from "./Admissions";

function words(simulated: string | null, flags: Flag[]): string {
  const page = renderToStaticMarkup(
    <ImplementerClaims report={{ works: "fees", simulated, missing: null }} flags={flags} />,
  );
  return page.replaceAll(/(<[^>]*>)+/g, "|");
}

test("an admission that the latest implementer did not repeat still shows", () => {
  expect(words(null, [{ kind: "simulated", text: "the bank" }])).toContain(
    "|Simulated|the bank|Missing|Nothing reported|",
  );
});

test("an admission that no longer stands shows as withdrawn", () => {
  expect(words("the bank", [{ kind: "flaky", text: "the bank" }])).toContain("|Simulated|Withdrawn: the bank|");
});
