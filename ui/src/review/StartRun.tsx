import { Button } from "@mantine/core";
import type { ReactNode } from "react";
import { useNavigate } from "../app/route";
import type { RequestState } from "../executor/useRequest";
import { rerun } from "../project/rerun";
import { activeRun } from "../project/selectors";
import type { FeatureId, ProjectView } from "../protocol";

interface StartRunProps {
  project: ProjectView;
  /** The run builds these and no others. */
  only: FeatureId[];
  /** It is the screen's main action. */
  primary?: boolean;
  size?: "xs" | "sm";
  request: RequestState;
  children: string;
}

export function StartRun({ project, only, primary = false, size = "xs", request, children }: StartRunProps): ReactNode {
  const navigate = useNavigate();
  if (activeRun(project)) return null;
  const start = async (): Promise<void> => {
    await rerun(project, { type: "build", only });
    navigate({ screen: "board" });
  };
  return (
    <Button
      size={size}
      variant={primary ? "amber" : "default"}
      loading={request.busy !== null}
      onClick={() => request.run("run", start)}
      data-testid="rework"
    >
      {children}
    </Button>
  );
}
