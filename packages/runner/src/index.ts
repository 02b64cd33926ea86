export type { ModelPrice, ModelUsage } from "@paddock/model-gateway";
export { type CheckTasksOptions, checkTasks, type TaskSoundness, type TasksCheck } from "./authoring/check-tasks.js";
export type { TaskFinding } from "./authoring/findings.js";
export { initTask } from "./authoring/init-task.js";
export { type BenchmarkCheck, checkBenchmark, type TaskCheck } from "./check-benchmark.js";
export { type CompareOptions, compareRuns } from "./compare/compare-runs.js";
export type {
  ComparedAttempt,
  ComparedRun,
  ComparedTask,
  Comparison,
  ComparisonWarning,
  MeanDifference,
  RunPair,
  Significance,
  Spending,
  TaskChange,
  TaskSide,
} from "./compare/comparison.js";
export { writeComparison } from "./compare/write-comparison.js";
export type { Verdict } from "./episode/episode.js";
export { type Episode, type OpenTaskOptions, openTask } from "./episode/open-task.js";
export type { RunEvent } from "./events.js";
export type { AgentTools, McpServer, ToolKind } from "./harness/agent-tools.js";
export type { AgentSession, Harness, HarnessContext, ModelAccess, ModelApi } from "./harness/harness.js";
export type { ModelOptions } from "./model/model-options.js";
export { formatReward } from "./output/format-reward.js";
export { readResults, readRunRecord } from "./output/read-results.js";
export type {
  AgentStatus,
  AttemptError,
  AttemptResult,
  DatasetRecord,
  Difference,
  EarlierTry,
  ModelIdentity,
  PassAtK,
  RunIdentity,
  RunRecord,
  RunSummary,
  ScoreWarning,
  Stage,
  StepResult,
} from "./output/records.js";
export { type RegradeOptions, regradeRun } from "./regrade/regrade-run.js";
export { writeReport } from "./report/write-report.js";
export { runBenchmark } from "./run-benchmark.js";
export type { RunOptions } from "./run-options.js";
export type { StepPosition } from "./task/load-steps.js";
export { type OpenEnvironment, type OpenEnvironmentOptions, openEnvironment } from "./task/open-environment.js";
export { TaskError, type TaskErrorCode } from "./task-error.js";
export type { TimeoutMultipliers, TimeoutOptions } from "./timeout-multipliers.js";
