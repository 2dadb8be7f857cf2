import { Button, SegmentedControl } from "@mantine/core";
import { useMemo, useState } from "react";
import type { ReactNode } from "react";
import { useReply, useRequest } from "../executor/hooks";
import { saidByLine } from "../executor/said";
import { t } from "../language";
import { Copy } from "../components/Copy";
import { Markdown } from "../components/Markdown";
import { FailureNotice, Notice } from "../components/Notice";
import { Loaded } from "../components/Placeholders";
import type { ProjectId } from "../protocol";
import { saveText } from "../tauri/shell";
import { withLocalTimes } from "./localTime";

const FILES = { run: "overnight_report.md", plan: "HARNESS_REPORT.md" };

export function Report({ project, revision }: { project: ProjectId; revision: string }): ReactNode {
  const [scope, setScope] = useState<keyof typeof FILES>("run");
  const [saved, setSaved] = useState<string | null>(null);
  const request = useRequest();
  const report = useReply({ type: "report", project, whole: scope === "plan" }, "text", revision);
  const text = report.value;
  const shown = useMemo(() => withLocalTimes(saidByLine(text ?? "")), [text]);
  return (
    <section className="stack" style={{ gap: 9 }}>
      <div className="row">
        <h2 className="section-label grow">{t("Report")}</h2>
        <SegmentedControl<keyof typeof FILES>
          size="xs"
          aria-label={t("Report")}
          value={scope}
          onChange={setScope}
          data={[
            { value: "run", label: t("The last run") },
            { value: "plan", label: t("The whole plan") },
          ]}
          data-testid="report-scope"
        />
        {text !== null && (
          <>
            <Copy text={shown}>{t("Copy")}</Copy>
            <Button
              size="xs"
              loading={request.busy !== null}
              onClick={() => request.run("save", async () => setSaved(await saveText(FILES[scope], text)))}
              data-testid="save-report"
            >
              {t("Save…")}
            </Button>
          </>
        )}
      </div>
      <FailureNotice failure={request.failure} />
      {saved && <Notice tone="green" title={t("Saved as {{path}}", { path: saved })} testId="saved" />}
      <Loaded query={report}>
        {() => (
          <article className="panel report" data-testid="report">
            <Markdown text={shown} />
          </article>
        )}
      </Loaded>
    </section>
  );
}
