import { Button } from "@mantine/core";
import { use } from "react";
import type { ReactNode } from "react";
import { AgentsButton } from "../agent/FixAgent";
import { NavigateContext } from "../app/route";
import type { Navigate } from "../app/route";
import { requestOnBoard } from "../board/boardRequest";
import type { BoardRequest } from "../board/boardRequest";
import { useMachine } from "../executor/machine";
import { remedyOf, t } from "../i18n/catalogue";
import { isMessage } from "../i18n/codes";
import type { Message } from "../protocol";
import { CopyCommand } from "./CopyCommand";
import { RepairCommandsButton } from "./RepairCommandsButton";
import { RestartButton } from "./RestartButton";

type Link = [label: string, to: Parameters<Navigate>[0], onBoard?: BoardRequest];

const OPEN_SETTINGS = t("ui-common-open-settings");

/** The remedies that lead to a screen, by their names in the catalogue. */
const LINKS: Record<string, Link> = {
  board: [t("ui-common-go-to-the-board"), { screen: "board" }],
  "edit-plan": [t("ui-board-edit-plan"), { screen: "board" }, "edit plan"],
  "start-run": [t("ui-common-start-a-run"), { screen: "board" }, "start run"],
  inbox: [t("ui-common-open-inbox"), { screen: "inbox" }],
  "new-plan": [t("ui-app-start-a-plan"), { screen: "start" }],
  review: [t("ui-common-open-review"), { screen: "review" }],
  spec: [t("ui-board-go-to-the-spec"), { screen: "spec" }],
  "settings-app": [t("ui-common-open-diagnostics"), { screen: "settings", section: "app" }],
  "settings-browser": [OPEN_SETTINGS, { screen: "settings", section: "browser" }],
  "settings-file": [t("ui-settings-repair"), { screen: "settings", section: "file" }],
  "settings-limits": [OPEN_SETTINGS, { screen: "settings", section: "limits" }],
  "settings-machines": [OPEN_SETTINGS, { screen: "settings", section: "machines" }],
  "settings-mcp": [OPEN_SETTINGS, { screen: "settings", section: "mcp" }],
  "settings-notifications": [OPEN_SETTINGS, { screen: "settings", section: "notifications" }],
  "settings-prices": [OPEN_SETTINGS, { screen: "settings", section: "prices" }],
  "settings-sandbox": [OPEN_SETTINGS, { screen: "settings", section: "sandbox" }],
};

interface RemedyProps {
  message: Message | null;
  /** Of the failure that the message belongs to. */
  place?: string | null;
  /** Repeats what failed. Without it, the screen must have a button of its own for that. */
  onRetry?: (() => void) | undefined;
}

/** The next step that the catalogue gives a message, if it gives one. */
export function RemedyButton({ message, place = null, onRetry }: RemedyProps): ReactNode {
  // A failure to start is shown before there is a screen to go to.
  const navigate = use(NavigateContext);
  const machine = useMachine();
  const remedy = remedyOf(message);
  if (message === null || remedy === null) return null;
  const retry = onRetry && (
    <Button size="xs" onClick={onRetry} data-testid="try-again">
      {remedy === "command" ? t("ui-common-check-again") : t("ui-common-try-again")}
    </Button>
  );
  switch (remedy) {
    case "try-again":
      return retry;
    case "command":
      return (
        <>
          <CopyCommand message={message} />
          {retry}
        </>
      );
    case "commands-file":
    case "draft-file":
      return (
        <>
          <RepairCommandsButton place={place} isDraft={remedy === "draft-file"} />
          {retry}
        </>
      );
    case "restart":
      return (
        <>
          <RestartButton machine={isMessage(message, "aboutOwnExecutor") ? null : machine} />
          {retry}
        </>
      );
    case "agents":
      return (
        <AgentsButton size="xs" data-testid="fix-agent">
          {t("ui-common-fix-agent")}
        </AgentsButton>
      );
  }
  const link = LINKS[remedy];
  if (!link || !navigate) return null;
  const [label, to, onBoard] = link;
  const follow = (): void => {
    if (onBoard) requestOnBoard(onBoard);
    navigate(to);
  };
  return (
    <Button size="xs" onClick={follow} data-testid="remedy">
      {label}
    </Button>
  );
}
