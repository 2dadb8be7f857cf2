import { createInstance } from "i18next";
import { reload } from "./hooks/sharedState";

export type Language = "en" | "es";

const STORAGE_KEY = "language";
/** Each folder's `es.json` maps its English texts to Spanish. */
const spanish = import.meta.glob<Record<string, string>>("./**/es.json", { eager: true, import: "default" });

/** The user's choice, else the system's. */
export function language(): Language {
  const wanted = globalThis.localStorage?.getItem(STORAGE_KEY) ?? globalThis.navigator?.language ?? "en";
  return wanted.startsWith("es") ? "es" : "en";
}

/** Reloads the page, so that texts can be plain values. */
export function chooseLanguage(chosen: Language): void {
  localStorage.setItem(STORAGE_KEY, chosen);
  reload();
}

const texts = createInstance({
  lng: language(),
  resources: { es: { translation: Object.assign({}, ...Object.values(spanish)) } },
  fallbackLng: false,
  keySeparator: false,
  nsSeparator: false,
  initAsync: false,
  // React escapes what it renders.
  interpolation: { escapeValue: false },
});
void texts.init();

/** `english` in the user's language, with each `{{name}}` filled from `values`. */
export function t(english: string, values: Record<string, string | number> = {}): string {
  return texts.t(english, { replace: values });
}

/** As `t`, by the number, which fills `{{n}}`. */
export function plural(n: number, one: string, many: string, values: Record<string, string | number> = {}): string {
  return t(n === 1 ? one : many, { n, ...values });
}
