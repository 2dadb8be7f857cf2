import { Columns3, FileText, GitCompareArrows, History, Inbox, Plus, Settings, Zap } from "lucide-react";
import type { LucideIcon } from "lucide-react";
import { t } from "../language";
import type { ProjectView } from "../protocol";
import type { Screen } from "./route";

/** `key` opens the screen, with Ctrl or ⌘. */
export const SCREENS: Record<Screen, { name: string; icon: LucideIcon; key: string }> = {
  spec: { name: t("Spec"), icon: FileText, key: "1" },
  board: { name: t("Board"), icon: Columns3, key: "2" },
  review: { name: t("Review"), icon: GitCompareArrows, key: "3" },
  runs: { name: t("Runs"), icon: History, key: "4" },
  task: { name: t("Task"), icon: Zap, key: "5" },
  start: { name: t("New plan"), icon: Plus, key: "6" },
  inbox: { name: t("Inbox"), icon: Inbox, key: "7" },
  settings: { name: t("Settings"), icon: Settings, key: "8" },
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
