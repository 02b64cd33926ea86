import type { ProgressEvent } from "@paddock/core";
import type { AttemptResult, Stage } from "./output/records.js";

interface AttemptId {
  task: string;
  attempt: number;
}

/** Messages and names come from tasks and sandboxes: escape them for a terminal. More types may be added. */
export type RunEvent =
  | { type: "run-started"; outputDir: string; attempts: number }
  /** About the whole run. Those about one attempt are `progress` events of the kind `warning`. */
  | { type: "warning"; message: string }
  | ({ type: "stage-started"; stage: Stage } & AttemptId)
  | ({ type: "progress" } & AttemptId & ProgressEvent)
  /** The result is on disk, and the sandbox is closed. */
  | { type: "attempt-finished"; result: AttemptResult };
