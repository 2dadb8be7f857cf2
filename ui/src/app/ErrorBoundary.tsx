import { Component } from "react";
import type { ReactNode } from "react";
import { toFailure } from "../executor/failure";
import { FailureNotice } from "../components/Notice";
import type { Failure } from "../protocol";

interface Caught {
  failure: Failure | null;
}

/** Keeps a screen that cannot be drawn from taking the window with it. */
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
