import { useWindowEvent } from "@mantine/hooks";

const TAKES_KEYS = "textarea, select, input:not([type=checkbox], [type=radio]), [contenteditable], [role=menu]";

/** Whether a key was pressed alone, and not in a field. */
export function isPlainKey(event: KeyboardEvent): boolean {
  const [target] = event.composedPath();
  const typed = target instanceof Element && target.closest(TAKES_KEYS) !== null;
  return !(typed || event.ctrlKey || event.metaKey || event.altKey);
}

/** Single keys for a whole screen. They are off while a dialog is open. */
export function useShortcuts(actions: Record<string, (() => unknown) | false>): void {
  useWindowEvent("keydown", (event) => {
    const action = actions[event.key];
    if (!action || !isPlainKey(event) || document.querySelector("[role=dialog]")) return;
    event.preventDefault();
    action();
  });
}
