import type { Terminal } from "@xterm/xterm";
import { use, useEffect, useRef, useState } from "react";
import type { ReactNode } from "react";
import { FailureNotice } from "../components/Notice";
import { usePages } from "../executor/sessionHooks";
import { t } from "../i18n/catalogue";
import type { SessionId } from "../protocol";
import { fontLoaded, openTerminal } from "./terminal";

export default function OutputTerminal({ session }: { session: SessionId }): ReactNode {
  use(fontLoaded);
  const host = useRef<HTMLDivElement>(null);
  const terminal = useRef<Terminal>(null);
  const [blank, setBlank] = useState(false);
  useEffect(() => {
    if (!host.current) return undefined;
    // Output that came through a pipe ends its lines with a bare \n.
    const opened = openTerminal(host.current, { convertEol: true, disableStdin: true, cursorInactiveStyle: "none" });
    // It takes no input, so Tab and the copy shortcut belong to the page. Shift with Page Up or Down scrolls.
    opened.terminal.attachCustomKeyEventHandler((event) => event.key.startsWith("Page"));
    terminal.current = opened.terminal;
    return opened.close;
  }, []);
  const failure = usePages("output", session, ({ text, next }) => {
    setBlank(next === 0);
    terminal.current?.write(text);
  });
  return (
    <div className="output fill" data-testid="terminal">
      <FailureNotice failure={failure} />
      {blank && <p className="muted">{t("ui-session-no-output")}</p>}
      <div ref={host} className="terminal-host" />
    </div>
  );
}
