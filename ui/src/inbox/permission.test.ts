import { expect, test } from "vitest";
import { verbAndObject } from "./permission";

test("a command is shown with nothing hidden or reordered", () => {
  const command = "echo ok\r\u202erm -r x\n\tls";
  expect(verbAndObject({ type: "action", action: { type: "run", command } })).toEqual([
    "Run the command",
    "echo ok\\u{d}\\u{202e}rm -r x\n\tls",
  ]);
});
