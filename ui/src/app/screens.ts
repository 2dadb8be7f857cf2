import { Columns3, FileText, GitCompareArrows, History, Inbox, Plus, Settings, Zap } from "lucide-react";
import type { LucideIcon } from "lucide-react";
import { t } from "../i18n/catalogue";
import type { ProjectView } from "../protocol";
import type { Screen } from "./route";

/** `key` opens the screen, with Ctrl or ⌘. */
export const SCREENS: Record<Screen, { name: string; icon: LucideIcon; key: string }> = {
  spec: { name: t("ui-common-spec"), icon: FileText, key: "1" },
  board: { name: t("ui-app-board"), icon: Columns3, key: "2" },
  review: { name: t("ui-common-review"), icon: GitCompareArrows, key: "3" },
  runs: { name: t("ui-common-runs"), icon: History, key: "4" },
  task: { name: t("ui-app-task"), icon: Zap, key: "5" },
  start: { name: t("ui-app-new-plan"), icon: Plus, key: "6" },
  inbox: { name: t("ui-common-inbox"), icon: Inbox, key: "7" },
  settings: { name: t("ui-common-settings"), icon: Settings, key: "8" },
};

export function screensOf(project: ProjectView | null): Screen[] {
  const always: Screen[] = ["start", "inbox", "settings"];
  if (!project) return always;
  const { plan } = project.summary;
  if (!plan) return ["task", ...always];
  return [...(plan.only_errands ? [] : ["spec" as const]), "board", "review", "runs", "task", ...always];
}

export function shortcutText(key: string): string {
  return navigator.userAgent.includes("Mac") ? `⌘${key}` : `Ctrl ${key}`;
}
