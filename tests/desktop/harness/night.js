/** A night from a PRD to two features, for the scripted model. */
import { VERIFY, feature, source, testSource } from "./fees.js";
import { finish, jobOf } from "./model.js";

export const FEES_PRD = "# Fees\n\nAdd a fee of one to a price.\nAdd a fee of two as well.\n";

const SPEC = `# Fees

## Requirements

### RF-1 A fee of one

When fee1.total is given a price, the system shall return it plus 1. (PRD 3)

- A price of 100 totals 101.

### RF-2 A fee of two

When fee2.total is given a price, the system shall return it plus 2. (PRD 4)
`;

/**
 * The model's script. The second feature's implementer waits in its terminal until `user.releaseAgent()`. The
 * implementers say `words`, and the agent that uses the product sees them.
 */
export function feesNight({ notes }, words = "101") {
  return (prompt) => {
    const [role, n] = jobOf(prompt).split(" ");
    if (role === "planner" && prompt.includes("## The PRD")) return [finish({ spec: SPEC, questions: [] })];
    if (role === "spec_review") return [finish({ questions: [] })];
    if (role === "qa") return [finish({ journeys: [{ name: "Pay both fees", works: true, saw: words }] })];
    if (role === "planner") {
      const features = [feature(1, [], { requirements: ["RF-1"] }), feature(2, [1], { requirements: ["RF-2"] })];
      return [finish({ features, verify: [VERIFY], hosts: [] })];
    }
    if (role === "tester") {
      const input = { path: `tests/test_fee${n}.py`, content: testSource(Number(n)) };
      return [{ tool: "write", input }, finish(n === "1" ? { covers: { "RF-1.1": ["test_adds_the_fee"] } } : {})];
    }
    if (role !== "implementer") return [finish({ verdict: "approve", works: "yes" })];
    const wait = `echo "waiting-$((40 + 2))"; until [ -e ${notes}/go ]; do sleep 0.2; done`;
    return [
      { say: `Adding the fee ${words}`, tool: "write", input: { path: `fee${n}.py`, content: source(n) } },
      { tool: "run", input: { command: n === "2" ? wait : "true" } },
      finish({ works: "the fee" }),
    ];
  };
}
