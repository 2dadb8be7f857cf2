import type { RemoteAddress } from "../protocol";

/** The words of a typed command. Quotes keep spaces; a backslash is itself, as in a Windows path. */
export function wordsOf(line: string): string[] {
  const words = line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replaceAll(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}

export function addressText(address: RemoteAddress): string {
  if (address.type === "ssh") return `ssh ${address.destination}`;
  return address.words.map((word) => (/\s|^$/.test(word) ? `"${word}"` : word)).join(" ");
}
