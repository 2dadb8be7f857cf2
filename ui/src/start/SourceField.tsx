import { Button, Textarea } from "@mantine/core";
import { useDebouncedValue, useWindowEvent } from "@mantine/hooks";
import { FileDown, FileText, ListChecks } from "lucide-react";
import type { ReactNode } from "react";
import { Mark } from "../components/Marks";
import { FailureNotice, Notice } from "../components/Notice";
import { useReply } from "../executor/query";
import { useRequest } from "../executor/useRequest";
import { t, translate } from "../i18n/catalogue";
import type { Failure, Inspection } from "../protocol";
import { pickFile, pickFolder } from "../tauri/shell";
import { setPlanSource } from "./planSource";
import type { PlanSource } from "./planSource";

const TEMPLATE = [
  `# ${t("ui-start-name-of-the-project")}`,
  `## ${t("ui-start-purpose")}\n\n${t("ui-start-template-purpose")}`,
  `## ${t("ui-start-what-it-must-do")}\n\n- ${t("ui-start-template-behaviour")}`,
  `## ${t("ui-start-constraints")}\n\n${t("ui-start-template-constraints")}`,
  `## ${t("ui-start-out-of-scope")}\n`,
].join("\n\n");

export interface Inspected {
  value: Inspection | null;
  failure: Failure | null;
}

export function useInspection(planSource: PlanSource | null): Inspected {
  const [paused] = useDebouncedValue(planSource, 350);
  const asked = planSource?.source.type === "text" && paused?.source.type === "text" ? paused : planSource;
  const blank = !asked || (asked.source.type === "text" && !asked.source.text.trim());
  return useReply(blank ? null : { type: "inspect", source: asked.source }, asked?.serial);
}

function kindText({ features, words }: Inspection): string {
  return features === null ? t("ui-start-prd-words", { n: words }) : t("ui-start-plan-features", { n: features });
}

function OtherFiles({ inspection: { included = [], left_out = [] } }: { inspection: Inspection }): ReactNode {
  return (
    <>
      {included.length > 0 && (
        <p className="muted small" data-testid="included-files">
          {t("ui-start-included", { files: included.join(", ") })}
        </p>
      )}
      {left_out.length > 0 && (
        <Notice tone="amber" title={t("ui-start-left-out")} testId="left-out-files">
          {left_out.map(translate).map((file) => (
            <p key={file}>{file}</p>
          ))}
        </Notice>
      )}
    </>
  );
}

export function SourceField({
  planSource,
  inspected,
}: {
  planSource: PlanSource | null;
  inspected: Inspected;
}): ReactNode {
  const request = useRequest();
  const source = planSource?.source;
  const { value: inspection } = inspected;
  const pickWith = (dialog: typeof pickFile) => (): void =>
    request.run("pick", async () => {
      const path = await dialog();
      if (path) setPlanSource({ type: "file", path });
    });
  const pick = pickWith(pickFile);
  useWindowEvent("paste", (event) => {
    const text = event.clipboardData?.getData("text/plain");
    const inField = event.target instanceof HTMLInputElement || event.target instanceof HTMLTextAreaElement;
    if (!text || source || inField) return;
    event.preventDefault();
    setPlanSource({ type: "text", text });
  });

  return (
    <div className="stack tight">
      {!source && (
        <div className="drop-zone" data-testid="drop-zone">
          <span className="icon-circle amber">
            <FileDown size={20} aria-hidden />
          </span>
          <strong>{t("ui-start-drop-a-prd-here")}</strong>
          <p className="muted small">{t("ui-start-formats")}</p>
          <div className="row wrap">
            <Button size="xs" onClick={pick} data-testid="pick-file">
              {t("ui-start-choose-a-file")}
            </Button>
            <Button size="xs" onClick={pickWith(pickFolder)} data-testid="pick-prd-folder">
              {t("ui-start-choose-a-prd-folder")}
            </Button>
            <Button size="xs" onClick={() => setPlanSource({ type: "text", text: "" })} data-testid="type-prd">
              {t("ui-start-paste-or-type")}
            </Button>
            <Button size="xs" onClick={() => setPlanSource({ type: "text", text: TEMPLATE })} data-testid="template">
              {t("ui-start-use-a-template")}
            </Button>
          </div>
        </div>
      )}
      {source?.type === "file" && (
        <div className="panel row source" data-testid="drop-zone">
          <span className="icon-circle">
            {inspection?.features ? <ListChecks size={20} aria-hidden /> : <FileText size={20} aria-hidden />}
          </span>
          <div className="grow">
            {inspection && (
              <div data-testid="inspection">
                <h3 className="truncate">{inspection.title}</h3>
                <p className="muted small">{kindText(inspection)}</p>
              </div>
            )}
            {!inspection && <h3>{inspected.failure ? t("ui-start-unusable-file") : t("ui-start-reading")}</h3>}
            <code className="muted prose">{source.path}</code>
          </div>
          <Button size="xs" onClick={() => setPlanSource(null)} data-testid="clear-source">
            {t("ui-start-change")}
          </Button>
        </div>
      )}
      {source?.type === "text" && (
        <>
          <Textarea
            aria-label="PRD"
            placeholder={t("ui-start-prd-placeholder")}
            autosize
            minRows={7}
            maxRows={14}
            autoFocus
            value={source.text}
            onChange={(event) => setPlanSource({ type: "text", text: event.currentTarget.value })}
            data-testid="prd-text"
          />
          <div className="row small">
            {inspection && (
              <span className="row muted" data-testid="inspection">
                <Mark state="passed" />
                <span className="truncate">
                  {inspection.title} · {kindText(inspection)}
                </span>
              </span>
            )}
            <Button ml="auto" size="xs" variant="subtle" onClick={pick}>
              {t("ui-start-choose-a-file-instead")}
            </Button>
          </div>
        </>
      )}
      {source && inspection && <OtherFiles inspection={inspection} />}
      {planSource && planSource.others > 0 && (
        <Notice tone="amber" title={t("ui-start-dropped-several", { n: planSource.others + 1 })}>
          {t("ui-start-dropped-several-help")}
        </Notice>
      )}
      <FailureNotice failure={request.failure ?? inspected.failure} />
    </div>
  );
}
