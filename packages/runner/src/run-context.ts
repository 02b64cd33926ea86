import type { ParamsLayer, Provider, ResolvedSpec, SessionPool } from "@paddock/core";
import type { RunEvent } from "./events.js";
import type { LoadedHarness } from "./harness/agent.js";
import type { PassedVariables } from "./task/task-variables.js";

/** What the user asked for, checked. It is enough to plan any task, with nothing created. */
export interface RunSettings {
  provider: Provider;
  layers: readonly ParamsLayer[];
  /** Those layers merged, without any task's hints. */
  userSpec: ResolvedSpec;
  harness: LoadedHarness;
  model: string | undefined;
  passedVariables: PassedVariables;
  killAgentProcesses: boolean;
  attemptsPerTask: number;
  retries: number;
  retryAfterStart: boolean;
  secrets: readonly string[];
}

/** What the attempts of a run share. */
export interface RunContext extends RunSettings {
  pool: SessionPool;
  outputDir: string;
  signal: AbortSignal;
  emit(event: RunEvent): void;
  /** Cancels the run, which then rejects with this error. */
  stop(error: unknown): void;
}
