import "./start.css";

import { Button } from "@mantine/core";
import { CirclePlay } from "lucide-react";
import type { ReactNode } from "react";
import { routeFor, useNavigate } from "../app/route";
import { FailureNotice } from "../components/Notice";
import { Section } from "../components/Section";
import { sendAndSync } from "../executor/client";
import { useRequest } from "../executor/useRequest";
import { setShared } from "../hooks/sharedState";
import { t } from "../i18n/catalogue";
import { MachineTag } from "../machines/MachineTag";
import { projectStatus } from "../project/selectors";
import type { ProjectView } from "../protocol";
import { NewPlan } from "./NewPlan";

const RECENT = 6;

export function Start({ projects }: { projects: ProjectView[] }): ReactNode {
  const navigate = useNavigate();
  const request = useRequest();
  const demo = (): void => request.run("demo", async () => navigate(routeFor(await sendAndSync({ type: "demo" }))));
  const open = (project: ProjectView): void => {
    if (!project.summary.plan) setShared("repository", project.summary.root);
    navigate(routeFor(project));
  };
  return (
    <div className="scroll">
      <div className="start">
        <header>
          <h1>{t("ui-start-what-shall-we-build")}</h1>
          <p className="muted">{t("ui-start-tagline")}</p>
        </header>
        <NewPlan projects={projects} />
        <aside className="stack loose">
          <div className="panel stack">
            <div>
              <h3>{t("ui-start-see-it-work-first")}</h3>
              <p className="muted small">{t("ui-start-demo-help")}</p>
            </div>
            <Button
              leftSection={<CirclePlay size={15} />}
              loading={request.busy !== null}
              onClick={demo}
              data-testid="demo"
            >
              {t("ui-start-try-the-demo")}
            </Button>
            <FailureNotice failure={request.failure} />
          </div>
          {projects.length > 0 && (
            <Section title={t("ui-start-recent-projects")}>
              <ul className="recent">
                {projects
                  .slice(-RECENT)
                  .toReversed()
                  .map((project) => (
                    <li key={project.summary.id}>
                      <button
                        type="button"
                        title={project.summary.root}
                        onClick={() => open(project)}
                        data-testid={`recent-${project.summary.id}`}
                      >
                        <strong className="truncate">{project.summary.name}</strong>
                        <span className="truncate muted small">
                          {projectStatus(project)} · {project.summary.root}
                        </span>
                        <MachineTag project={project} among={projects} />
                      </button>
                    </li>
                  ))}
              </ul>
            </Section>
          )}
        </aside>
      </div>
    </div>
  );
}
