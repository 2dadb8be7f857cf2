import "@xterm/xterm/css/xterm.css";

import { FitAddon } from "@xterm/addon-fit";
import { Terminal } from "@xterm/xterm";
import type { ITerminalOptions, ITheme } from "@xterm/xterm";

// The terminal measures its cells once, so its font has to be there first.
export const fontLoaded = Promise.allSettled([document.fonts.load('12px "JetBrains Mono"')]);

function colours(): ITheme {
  const style = getComputedStyle(document.documentElement);
  const colour = (name: string): string => style.getPropertyValue(`--${name}`).trim();
  return {
    background: colour("ground"),
    foreground: colour("text"),
    cursor: colour("text"),
    selectionBackground: colour("edge"),
    red: colour("red"),
    green: colour("green"),
    yellow: colour("amber"),
    blue: colour("blue"),
  };
}

export function openTerminal(host: HTMLElement, options: ITerminalOptions): { terminal: Terminal; close(): void } {
  const terminal = new Terminal({
    ...options,
    fontFamily: '"JetBrains Mono", monospace',
    fontSize: 12,
    lineHeight: 1.2,
    scrollback: 10_000,
    minimumContrastRatio: 4.5,
    // Without a handler, a link that a program prints would open on a click.
    linkHandler: { activate: () => undefined },
    theme: colours(),
  });
  const fit = new FitAddon();
  terminal.loadAddon(fit);
  terminal.open(host);
  fit.fit();
  const resizes = new ResizeObserver(() => fit.fit());
  resizes.observe(host);
  const scheme = new MutationObserver(() => (terminal.options.theme = colours()));
  scheme.observe(document.documentElement, { attributeFilter: ["data-mantine-color-scheme"] });
  return {
    terminal,
    close() {
      scheme.disconnect();
      resizes.disconnect();
      terminal.dispose();
    },
  };
}
