import { t } from "../i18n/catalogue";

/** Spells out the spec's references to lines of the PRD, such as `(PRD 4-6)`. */
export function withCitationsInWords(text: string): string {
  return text.replaceAll(/\(PRD:? (\d[\d,; –-]*)\)/g, (_, lines: string) =>
    /^\d+$/.test(lines) ? t("ui-common-prd-line", { line: lines }) : t("ui-common-prd-lines", { lines }),
  );
}
