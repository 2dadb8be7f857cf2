import type { Message } from "../protocol";

/** The executor's messages that change what the UI draws. A test checks that the catalogue has each. */
export const CODES = {
  startsLater: ["events-starts-later"],
  machineProblem: ["run-git-locked", "run-machine-problem"],
  baseBranchFails: ["branches-fix-base"],
};

export function isMessage(message: Message | null, kind: keyof typeof CODES): boolean {
  return message !== null && typeof message !== "string" && CODES[kind].includes(message.code);
}
