/** What the user leaves on a diff. It outlasts the window, since a review can take more than one sitting. */
import { useLocalStorage } from "@mantine/hooks";
import { useMemo } from "react";
import type { FileDiff, Finding } from "../protocol";

/** Line 0 stands for the file as a whole. */
export interface Spot {
  file: string;
  side: "additions" | "deletions";
  line: number;
}

export interface Comment extends Spot {
  text: string;
}

export function head(file: string): Spot {
  return { file, side: "additions", line: 0 };
}

export function spotKey({ file, side, line }: Spot): string {
  return `${side} ${line} ${file}`;
}

/** For the agent, whose lines are those of the file as it now is. */
export function asFindings(comments: Comment[]): Finding[] {
  return comments
    .filter(({ text }) => text.trim())
    .map(({ file, side, line, text }) =>
      side === "deletions"
        ? { file, line: null, text: `On removed line ${line}: ${text.trim()}` }
        : { file, line: line || null, text: text.trim() },
    );
}

export interface Notes {
  comments: Comment[];
  /** Null removes it. */
  comment(spot: Spot, text: string | null): void;
  viewed: ReadonlySet<string>;
  view(file: FileDiff, viewed: boolean): void;
  clearComments(): void;
}

const NONE: never[] = [];

export function useNotes(key: string, files: FileDiff[] = NONE, commit: string | null = null): Notes {
  const [comments, setComments] = useLocalStorage<Comment[]>({
    key: `comments ${key}`,
    defaultValue: NONE,
    getInitialValueInEffect: false,
  });
  const [seen, setSeen] = useLocalStorage<string[]>({
    key: `viewed ${key}`,
    defaultValue: NONE,
    getInitialValueInEffect: false,
  });
  const viewed = useMemo(
    () => new Set(files.filter((file) => seen.includes(version(file, commit))).map(({ path }) => path)),
    [files, seen, commit],
  );
  return {
    comments,
    viewed,
    comment: (spot, text) =>
      setComments((all) => [
        ...all.filter((other) => spotKey(other) !== spotKey(spot)),
        ...(text === null ? [] : [{ ...spot, text }]),
      ]),
    view(file, now) {
      const mark = version(file, commit);
      setSeen((all) => (now ? [...all, mark] : all.filter((other) => other !== mark)));
    },
    clearComments: () => setComments(NONE),
  };
}

/** A viewed mark holds for one content of the file, so it lapses when the agent changes that. */
function version({ path, patch }: FileDiff, commit: string | null): string {
  return `${/^index \S+/m.exec(patch ?? "")?.[0] ?? commit} ${path}`;
}
