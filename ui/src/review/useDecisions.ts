import { useState } from "react";
import { useTask } from "../executor/hooks";
import type { Task } from "../executor/hooks";
import { change } from "../executor/link";
import { tags } from "../model/words";
import type { Command, FeatureId, ProjectId, Shown } from "../protocol";

export interface Decisions {
  task: Task<"accept" | "accept all" | "undo">;
  /** What the last decision did. */
  done: string | null;
  accept(name: "accept" | "accept all", features: Shown[]): void;
  reject(feature: FeatureId, note: string | null): Promise<void>;
  undo(): void;
}

export function useDecisions(project: ProjectId, base: string, onDecided: () => void): Decisions {
  const task = useTask<"accept" | "accept all" | "undo">();
  const [done, setDone] = useState<string | null>(null);
  async function decide(command: Command, words: (features: string) => string): Promise<void> {
    setDone(null);
    task.clear();
    setDone(words(tags(await change(command, "features"))));
    onDecided();
  }
  return {
    task,
    done,
    accept: (name, features) =>
      task.run(name, () => decide({ type: "accept", project, features }, (ids) => `Accepted ${ids} into ${base}`)),
    reject: (feature, note) => decide({ type: "reject", project, feature, note, comments: [] }, (ids) => `Sent back ${ids}`),
    undo: () => task.run("undo", () => decide({ type: "undo", project }, (ids) => `Put back ${ids}`)),
  };
}
