import { Component } from "react";
import type { ReactNode } from "react";
import { failureOf } from "../executor/failure";
import { FailureNotice } from "../parts/Notice";
import type { Failure } from "../protocol";

interface Caught {
  failure: Failure | null;
}

/** Keeps a screen that cannot be drawn from taking the window with it. */
export class Boundary extends Component<{ children: ReactNode }, Caught> {
  override state: Caught = { failure: null };

  static getDerivedStateFromError(thrown: unknown): Caught {
    return { failure: failureOf(thrown) };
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
