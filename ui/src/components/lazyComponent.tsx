import { useEffect, useState } from "react";
import type { ComponentType, ReactNode } from "react";

/**
 * A component whose code is fetched when it is first shown. `lazy` would do, but React holds back what has suspended
 * for 300 ms, and code comes from the app's own binary in a fraction of that.
 */
export function lazyComponent<Props extends object>(load: () => Promise<ComponentType<Props>>): ComponentType<Props> {
  let loaded: ComponentType<Props> | null = null;
  return function LazyComponent(props: Props): ReactNode {
    const [Component, setComponent] = useState(() => loaded);
    useEffect(() => {
      load().then(
        (found) => setComponent(() => (loaded = found)),
        // Thrown in an update, it reaches the screen's error boundary.
        (thrown: unknown) =>
          setComponent(() => {
            throw thrown;
          }),
      );
    }, []);
    return Component && <Component {...props} />;
  };
}
