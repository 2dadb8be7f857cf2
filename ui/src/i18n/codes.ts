import type { Argument, Coded } from "../protocol";

/** The executor's messages that change what the UI draws. A test checks that the catalogue has each. */
export const CODES = {
  startsLater: ["events-starts-later"],
  machineProblem: ["engine-run-git-locked", "engine-run-machine-problem"],
  mutantsNoticed: ["checks-strength-noticed"],
  filesNotMutated: ["checks-strength-unmeasured"],
  wouldOverwrite: ["repo-would-overwrite"],
  noTestForNote: ["pipeline-tester-no-complaint-test", "pipeline-tester-complaint-not-red"],
  noMoreTests: ["pipeline-tester-more-tests-dropped", "pipeline-tester-no-money-for-more-tests"],
  aboutOwnExecutor: ["client-unexpected-hint"],
  unreadableDraft: ["planning-fix-draft-file"],
  baseBranchFails: ["branches-fix-base"],
};

/** The message itself if it is of this kind, or else the first such among its arguments. */
export function findMessage(message: Argument | null, kind: keyof typeof CODES): Coded | undefined {
  if (message === null || typeof message !== "object") return undefined;
  if ("code" in message && CODES[kind].includes(message.code)) return message;
  const parts = "code" in message ? Object.values(message.args) : message.items;
  return parts.map((part) => findMessage(part, kind)).find(Boolean);
}

/** Also true if such a message is an argument of this one, as a wait's reason is. */
export function isMessage(message: Argument | null, kind: keyof typeof CODES): boolean {
  return findMessage(message, kind) !== undefined;
}
