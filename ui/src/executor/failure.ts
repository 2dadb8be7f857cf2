import { t, translate } from "../i18n/catalogue";
import type { ErrorCode, Failure } from "../protocol";

/** Carries a `Failure` through `throw`. */
export class FailureError extends Error {
  readonly failure: Failure;

  constructor(failure: Failure) {
    super(translate(failure.message));
    this.failure = failure;
  }
}

export function failureError(code: ErrorCode, message: string, hint: string): FailureError {
  return new FailureError({ code, message, place: null, hint });
}

export function toFailure(thrown: unknown): Failure {
  if (thrown instanceof FailureError) return thrown.failure;
  const message = thrown instanceof Error ? thrown.message : String(thrown);
  return { code: "io", message, place: null, hint: t("ui-common-restart-hint") };
}
