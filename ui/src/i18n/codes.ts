import type { Argument } from "../protocol";

/** The executor's messages that change what the UI draws. A test checks that the catalogue has each. */
export const CODES = {
  startsLater: ["events-starts-later"],
  machineProblem: ["engine-run-git-locked", "engine-run-machine-problem"],
  baseBranchFails: ["branches-fix-base"],
};

/** Also true if such a message is an argument of this one, as a wait's reason is. */
export function isMessage(message: Argument | null, kind: keyof typeof CODES): boolean {
  if (message === null || typeof message !== "object" || !("code" in message)) return false;
  return CODES[kind].includes(message.code) || Object.values(message.args).some((inner) => isMessage(inner, kind));
}
