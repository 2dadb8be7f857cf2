import "./start.css";

import { Button } from "@mantine/core";
import { CirclePlay } from "lucide-react";
import type { ReactNode } from "react";
import { useTask } from "../executor/hooks";
import { change } from "../executor/link";
import { t } from "../language";
import { standing } from "../model/project";
import { keep } from "../parts/kept";
import { FailureNotice } from "../parts/Notice";
import { Section } from "../parts/Section";
import type { ProjectView } from "../protocol";
import { placeIn, useGo } from "../shell/place";
import { NewPlan } from "./NewPlan";

const RECENT = 6;

export function Start({ projects }: { projects: ProjectView[] }): ReactNode {
  const go = useGo();
  const task = useTask();
  const demo = (): void => task.run("demo", async () => go(placeIn(await change({ type: "demo" }, "project"))));
  const open = (project: ProjectView): void => {
    if (!project.summary.plan) keep("repository", project.summary.root);
    go(placeIn(project));
  };
  return (
    <div className="scroll">
      <div className="start">
        <header>
          <h1>{t("What shall we build?")}</h1>
          <p className="muted">{t("Approve a spec and a plan tonight. Wake to one tested commit for each feature.")}</p>
        </header>
        <NewPlan />
        <aside className="stack loose">
          <div className="panel stack">
            <div>
              <h3>{t("See it work first")}</h3>
              <p className="muted small">
                {t(
                  "A small project goes from PRD to accepted commits. It needs no key: the model's answers are recorded.",
                )}
              </p>
            </div>
            <Button
              leftSection={<CirclePlay size={15} />}
              loading={task.busy !== null}
              onClick={demo}
              data-testid="demo"
            >
              {t("Try the demo")}
            </Button>
            <FailureNotice failure={task.failure} />
          </div>
          {projects.length > 0 && (
            <Section title={t("Recent projects")}>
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
                        <strong className="clip">{project.summary.name}</strong>
                        <span className="clip muted small">
                          {standing(project)} · {project.summary.root}
                        </span>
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
