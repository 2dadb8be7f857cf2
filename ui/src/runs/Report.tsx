import { Button, SegmentedControl } from "@mantine/core";
import { useMemo, useState } from "react";
import type { ReactNode } from "react";
import { Copy } from "../components/Copy";
import { Markdown } from "../components/Markdown";
import { FailureNotice, Notice } from "../components/Notice";
import { Loaded } from "../components/Placeholders";
import { useReply } from "../executor/query";
import { useRequest } from "../executor/useRequest";
import { t } from "../i18n/catalogue";
import { language } from "../i18n/language";
import type { ProjectId } from "../protocol";
import { saveText } from "../tauri/shell";
import { withLocalTimes } from "./localTime";

const FILES = { run: "overnight_report.md", plan: "HARNESS_REPORT.md" };

interface ReportProps {
  project: ProjectId;
  /** Null for the last run. */
  earlierRun: number | null;
  revision: string;
}

export function Report({ project, earlierRun, revision }: ReportProps): ReactNode {
  const [scope, setScope] = useState<keyof typeof FILES>("run");
  const [saved, setSaved] = useState<string | null>(null);
  const request = useRequest();
  const isEarlier = scope === "run" && earlierRun !== null;
  const report = useReply(
    isEarlier
      ? { type: "earlier_report", project, run: earlierRun, language: language(), interface: "app" }
      : { type: "report", project, whole: scope === "plan", language: language(), interface: "app" },
    isEarlier ? "" : revision,
  );
  const text = report.value;
  const shown = useMemo(() => withLocalTimes(text ?? ""), [text]);
  return (
    <section className="stack" style={{ gap: 9 }}>
      <div className="row">
        <h2 className="section-label grow">{t("ui-common-report")}</h2>
        <SegmentedControl<keyof typeof FILES>
          size="xs"
          aria-label={t("ui-common-report")}
          value={scope}
          onChange={setScope}
          data={[
            { value: "run", label: t("ui-runs-this-run") },
            { value: "plan", label: t("ui-runs-the-whole-plan") },
          ]}
          data-testid="report-scope"
        />
        {text !== null && (
          <>
            <Copy text={shown}>{t("ui-runs-copy")}</Copy>
            <Button
              size="xs"
              {...request.button("save", async () => setSaved(await saveText(FILES[scope], text)))}
              data-testid="save-report"
            >
              {t("ui-runs-save-as")}
            </Button>
          </>
        )}
      </div>
      <FailureNotice failure={request.failure} />
      {saved && <Notice tone="green" title={t("ui-runs-saved-as", { path: saved })} testId="saved" />}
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
