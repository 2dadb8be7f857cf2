import "@xterm/xterm/css/xterm.css";

import { FitAddon } from "@xterm/addon-fit";
import { Terminal } from "@xterm/xterm";
import type { ITheme } from "@xterm/xterm";
import { use, useEffect, useRef, useState } from "react";
import type { ReactNode } from "react";
import { usePages } from "../executor/hooks";
import { FailureNotice } from "../parts/Notice";
import type { SessionId } from "../protocol";

// The terminal measures its cells once, so its font has to be there first.
const fontLoaded = Promise.allSettled([document.fonts.load('12px "JetBrains Mono"')]);

function colours(): ITheme {
  const style = getComputedStyle(document.documentElement);
  const colour = (name: string): string => style.getPropertyValue(`--${name}`).trim();
  return {
    background: colour("ground"),
    foreground: colour("text"),
    selectionBackground: colour("edge"),
    red: colour("red"),
    green: colour("green"),
    yellow: colour("amber"),
    blue: colour("blue"),
  };
}

function openTerminal(host: HTMLElement): { terminal: Terminal; close(): void } {
  const terminal = new Terminal({
    // Output that came through a pipe ends its lines with a bare \n.
    convertEol: true,
    disableStdin: true,
    cursorInactiveStyle: "none",
    fontFamily: '"JetBrains Mono", monospace',
    fontSize: 12,
    lineHeight: 1.2,
    scrollback: 10_000,
    minimumContrastRatio: 4.5,
    // Without a handler, a link that a program prints would open on a click.
    linkHandler: { activate: () => undefined },
    theme: colours(),
  });
  // It takes no input, so Tab and the copy shortcut belong to the page. Shift with Page Up or Down scrolls.
  terminal.attachCustomKeyEventHandler((event) => event.key.startsWith("Page"));
  const fit = new FitAddon();
  terminal.loadAddon(fit);
  terminal.open(host);
  fit.fit();
  const resizes = new ResizeObserver(() => fit.fit());
  resizes.observe(host);
  const scheme = matchMedia("(prefers-color-scheme: light)");
  const recolour = (): void => void (terminal.options.theme = colours());
  scheme.addEventListener("change", recolour);
  return {
    terminal,
    close() {
      scheme.removeEventListener("change", recolour);
      resizes.disconnect();
      terminal.dispose();
    },
  };
}

export default function Screen({ session }: { session: SessionId }): ReactNode {
  use(fontLoaded);
  const host = useRef<HTMLDivElement>(null);
  const terminal = useRef<Terminal>(null);
  const [blank, setBlank] = useState(false);
  useEffect(() => {
    if (!host.current) return undefined;
    const opened = openTerminal(host.current);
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
      {blank && <p className="muted">No output.</p>}
      <div ref={host} className="cells" />
    </div>
  );
}
