import { Component } from "react";
import type { ReactNode } from "react";
import { FailureNotice } from "../components/Notice";
import { toFailure } from "../executor/failure";
import type { Failure } from "../protocol";

interface Caught {
  failure: Failure | null;
}

/** Shows a screen's rendering error, and keeps the rest of the window working. */
export class ErrorBoundary extends Component<{ children: ReactNode }, Caught> {
  override state: Caught = { failure: null };

  static getDerivedStateFromError(thrown: unknown): Caught {
    return { failure: toFailure(thrown) };
  }

  override render(): ReactNode {
    if (!this.state.failure) return this.props.children;
    return (
      <div className="notices">
        <FailureNotice failure={this.state.failure} />
      </div>
    );
  }
}
