/** @import { Figure } from "../figure.js" */
import assert from "node:assert/strict";
import path from "node:path";
import { feature } from "../../tests/desktop/harness/fees.js";
import { write } from "../../tests/desktop/harness/user.js";
import { medians, timed } from "../figure.js";
import { inProject } from "./project.js";

const REQUIREMENTS_A_PAGE = 8;
/** Features come in layers of this many, and each needs two earlier ones. */
const LAYER = 50;
const BUILT = 4;
const BUILD = "A feature's build";

/** @type {(n: number) => string} */
function requirement(n) {
  return (
    `### RF-${n}: Fee of ${n}\n\nWhen an order is totalled, the system shall add the fee of ${n} to its price, ` +
    `and show it on the receipt.\n\n- A price of 0 gives ${n}.\n- A negative price is refused with a message.\n` +
    "- The fee appears once on the receipt.\n\n"
  );
}

/** About 3 KB a page. @type {(pages: number) => string} */
function prd(pages) {
  const introduction = "The shop charges a **fee** on each order, which the buyer sees before paying. ".repeat(10);
  const page = (_, at) => {
    const own = Array.from({ length: REQUIREMENTS_A_PAGE }, (__, n) => requirement(at * REQUIREMENTS_A_PAGE + n + 1));
    return `## Area ${at + 1}\n\n${introduction}\n\n${own.join("")}`;
  };
  return `# Shop\n\n${Array.from({ length: pages }, page).join("")}`;
}

/**
 * One answer that serves the planner for the spec, its review and the plan.
 * @type {(pages: number, features: number) => string}
 */
function plannersAnswer(pages, features) {
  const planned = (_, at) =>
    feature(at + 1, at >= LAYER ? [at - LAYER + 1, at - LAYER + 2] : [], {
      files: [`fee${at + 1}.py`, `tests/test_fee${at + 1}.py`],
      requirements: [`RF-${(at % (pages * REQUIREMENTS_A_PAGE)) + 1}`],
    });
  return JSON.stringify({ spec: prd(pages), questions: [], features: Array.from({ length: features }, planned) });
}

/**
 * Takes a PRD through both gates, a run and the review. Gives each step's milliseconds.
 * @type {(programs: string, pages: number, features: number) => Promise<Record<string, number>>}
 */
function timeSteps(programs, pages, features) {
  return inProject(programs, 100, async (project) => {
    const answer = write(path.join(project.notes, "answer.json"), plannersAnswer(pages, features));
    project.hire(`[ "$SERENO_ROLE" != planner ] || exec cp "${answer}" "$SERENO_RESULT"`, "[qa]\nenabled = false\n");
    const once = (...args) => timed(() => project.sereno(...args));
    const often = async (...args) => (await medians(5, () => once(...args)))[0];
    await project.sereno("status");
    const took = {
      "`sereno new`": await once("new", write(path.join(project.root, "prd.md"), prd(pages))),
      "`sereno approve spec`": await once("approve", "spec"),
      "`sereno show plan`": await often("show", "plan"),
      "`sereno approve plan`": await once("approve", "plan"),
      "`sereno skip`": await once("skip", "9"),
      [BUILD]: (await once("run", "--unattended", "--jobs", "1", "--max-features", `${BUILT}`)) / BUILT,
      "`sereno status`": await often("status"),
      "`sereno validate`": await often("validate"),
      "`sereno reject`": await once("reject", `${BUILT}`),
      "`sereno accept`": await once("accept"),
    };
    const status = await project.status();
    assert.equal(status.features.length, features);
    assert.equal(status.features.filter(({ proven, accepted }) => proven && accepted).length, BUILT - 1);
    return took;
  });
}

/** @type {(programs: string) => Promise<Figure[]>} */
export async function largePlan(programs) {
  const [small, large] = [await timeSteps(programs, 2, 20), await timeSteps(programs, 200, 5000)];
  const figure = (step, target) => ({
    work: `${step}: 200 pages and 5,000 features, against 2 and 20`,
    value: large[step],
    baseline: small[step],
    unit: "ms",
    ...target,
  });
  return Object.keys(large).map((step) => figure(step, step === BUILD ? { most: 1.5 } : { under: 1000 }));
}
