import { send } from "../executor/client";
import { toFailure } from "../executor/failure";
import { setShared, useSharedState } from "../hooks/sharedState";
import type { Failure, RemoteCheck } from "../protocol";

export type Step = "check" | "install-sereno" | "enable-service" | "disable-service";

export interface CheckState {
  busy?: Step;
  check?: RemoteCheck;
  failure?: Failure;
}

const NOT_CHECKED = (): CheckState => ({});

function keyOf(name: string): string {
  return `check of machine ${name}`;
}

/** It outlasts the screen, since installing takes a while and each check may have ssh ask again. */
export function useCheck(name: string): CheckState {
  return useSharedState(keyOf(name), NOT_CHECKED)[0]();
}

export function forgetCheck(name: string): void {
  setShared(keyOf(name), undefined);
}

async function after(step: Step, name: string, before: RemoteCheck | undefined): Promise<RemoteCheck> {
  if (before && (step === "enable-service" || step === "disable-service")) {
    const { probes, can_enable_service } = await send({ type: "set_service", on: step === "enable-service" }, name);
    const [reboot] = probes;
    const merged = before.probes.map((probe) => (probe.subject === reboot?.subject ? reboot : probe));
    return { ...before, probes: merged, can_enable_service };
  }
  if (step === "install-sereno") await send({ type: "install_on_remote", name });
  return send({ type: "check_remote", name });
}

export function runStep(step: Step, name: string, before?: RemoteCheck): void {
  // As a function it is not stored, so a reload does not leave it busy for ever.
  const show = (state: CheckState): void => setShared(keyOf(name), () => state);
  const kept = step === "check" || !before ? {} : { check: before };
  show({ busy: step, ...kept });
  after(step, name, before).then(
    (check) => show({ check }),
    (thrown: unknown) => show({ failure: toFailure(thrown), ...kept }),
  );
}
