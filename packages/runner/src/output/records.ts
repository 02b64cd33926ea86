import type {
  KeptSandbox,
  NetworkEvents,
  Outcome,
  PaddockErrorCode,
  Phase,
  SessionProcess,
  Usage,
} from "@paddock/core";
import type { ModelPrice, ModelUsage } from "@paddock/model-gateway";
import type { TaskErrorCode } from "../task-error.js";
import type { TimeoutMultipliers } from "../timeout-multipliers.js";

/**
 * The format version of the output folder. Fields and files may be added within a version, but never change meaning.
 */
export const FORMAT_VERSION = 1;

/** The options for the model that can change a score. One that the user did not set is absent. */
export interface ModelIdentity {
  mode: "gateway" | "direct";
  baseUrl?: string;
  allowModels?: string[];
  allowVendorTools?: true;
  maxTokensPerAttempt?: number;
  maxCostPerAttemptUsd?: number;
  /** Set only with a cost budget, since prices affect no score otherwise. */
  prices?: Record<string, ModelPrice>;
}

/** Everything, beside the tasks' contents, that two runs must share for their scores to be comparable. */
export interface RunIdentity {
  /** `digest` is the SHA-256 of a module that was named by its path. */
  harness: { name: string; params: unknown; digest?: string; version?: string };
  model: string | null;
  /** Absent if Paddock gives the agent no model. */
  modelAccess?: ModelIdentity;
  /** The user's params, merged and redacted, without the provider's defaults or any task's hints. */
  environment: { id: string; params: Record<string, unknown> };
  passEnv: string[];
  killAgentProcesses: boolean;
  /** Absent if every one is 1. */
  timeoutMultipliers?: TimeoutMultipliers;
}

/** Where a run's tasks were fetched from. No URL in it has credentials. */
export interface DatasetRecord {
  /** `<git-url>[#ref][:folder]`, or `<name>[@<version>]` in `registry`. */
  source: string;
  /** Absent if a registry's tasks do not all come from one commit. */
  commit?: string;
  /** An absolute path, or a URL without its query. */
  registry?: string;
  version?: string;
  /** The registry's entries, with each ref replaced by its commit. */
  tasks?: { name: string; path: string; git_url?: string; git_commit_id?: string }[];
}

/** `run.json`, written before the first task starts. Resuming updates all but `createdAt` and `identity`. */
export interface RunRecord {
  formatVersion: typeof FORMAT_VERSION;
  /** ISO 8601. */
  createdAt: string;
  /** An absolute path. For a dataset from a registry, whose tasks have no common folder, it is the dataset's name. */
  benchmark: string;
  /** Absent for a folder on this machine. */
  dataset?: DatasetRecord;
  /** Set if this folder has new scores for the attempts of another run. */
  regradeOf?: { outputDir: string; createdAt: string };
  taskCount: number;
  attemptsPerTask: number;
  identity: RunIdentity;
  /** Lets a resumed run detect a changed secret without storing it. Folders of the first release have none. */
  secretDigests?: { salt: string; digests: Record<string, string> };
}

export type RunOrigin = Pick<RunRecord, "benchmark" | "dataset" | "regradeOf">;

/** An attempt's stages, in order. `open` includes the wait for a slot, and pulls and builds. */
export type Stage = "open" | Phase | "close";

export interface AgentStatus {
  /** `failed`: a harness module threw. `budget`: it reached its limit of tokens or cost. */
  outcome: Outcome | "failed" | "budget";
  exitCode: number | null;
  /** What the module threw, or the budget that was reached. */
  message?: string;
}

export interface AttemptError {
  code: PaddockErrorCode | TaskErrorCode | "internal";
  /** `setup` covers all that comes before the agent starts. */
  phase: Phase;
  message: string;
  /** The service that failed to build, to start or to become healthy. */
  service?: string;
}

/** One way in which an attempt departs from the task's own settings. */
export interface Difference {
  /** A dotted field of the params or of `task.toml`, or a file of the task. */
  field: string;
  /** Null where the task says nothing. */
  task: unknown;
  /** Null if the setting was dropped. */
  used: unknown;
  reason: string;
}

/** A reason why a low score may not be the agent's fault. Its message is also in the result's `warnings`. */
export interface ScoreWarning {
  code: /** The agent left the sandbox unable to run the tests, and got a 0 for that. */
    | "sandbox_broken"
    | "verifier_out_of_memory"
    | "verifier_process_limit"
    | "verifier_network_blocked"
    | "verifier_files_removed"
    | "disk_full"
    | "service_exited"
    | "provider_fault"
    | "model_fault"
    | "model_call_refused"
    | "agent_lacks_tools"
    | "lfs_pointer"
    | "line_endings";
  message: string;
}

/** A try that a retry or a resumed run replaced. */
export interface EarlierTry {
  /** `killed`: the run died, and left no result. */
  status: "error" | "cancelled" | "killed";
  error: AttemptError | null;
  logDir: string;
}

/** One line of `results.jsonl`. What the attempt did not reach, or the provider cannot tell, is null. */
export interface AttemptResult {
  task: string;
  /** From 1. */
  attempt: number;
  harness: string;
  /** Null if the harness declares none. */
  harnessVersion: string | null;
  model: string | null;
  /** How the agent reached its model. Null if Paddock gave it no access. */
  modelAccess: "gateway" | "direct" | null;
  /** Null unless the gateway carried the agent's calls. */
  modelUsage: ModelUsage | null;
  status: "completed" | "error" | "cancelled";
  /** Set exactly when the status is `completed`. */
  rewards: Record<string, number> | null;
  agent: AgentStatus | null;
  error: AttemptError | null;
  startedAt: string;
  durationMs: number;
  timings: Partial<Record<Stage, { startedAt: string; durationMs: number }>>;
  taskDigest: string | null;
  /** Resolved and redacted. */
  params: Record<string, unknown> | null;
  differences: Difference[];
  warnings: string[];
  /** Empty unless the attempt was scored. */
  scoreWarnings: ScoreWarning[];
  blockedTraffic: NetworkEvents | null;
  usage: Usage | null;
  /** What the agent left alive when it ended. The list is cut at 100; `count` is not. */
  agentProcesses: { count: number; killed: boolean; processes: Omit<SessionProcess, "phase">[] } | null;
  kept: KeptSandbox | null;
  /**
   * Whether this attempt started from a snapshot of another's setup. `reason` says why the setup could not be shared.
   */
  setup: { fromSnapshot: boolean; reason: string | null } | null;
  /** Set if the verifier has its own sandbox. The result's `params`, `usage` and `kept` then describe the agent's. */
  freshVerifier: { params: Record<string, unknown>; usage: Usage | null; kept: KeptSandbox | null } | null;
  /** Every step of the task, also those that never began. Absent for a task without steps. */
  steps?: StepResult[];
  /** How `rewards` is derived from the steps' rewards. Absent for a task without steps. */
  rewardStrategy?: "mean" | "final";
  /** Oldest first. */
  earlierTries: EarlierTry[];
  /** The attempt's logs and artifacts, relative to the output folder. */
  logDir: string;
}

/** One step of an attempt. Its `logDir` is laid out like an attempt's. */
export interface StepResult
  extends Pick<
    AttemptResult,
    | "rewards"
    | "agent"
    | "error"
    | "modelUsage"
    | "scoreWarnings"
    | "timings"
    | "agentProcesses"
    | "freshVerifier"
    | "logDir"
  > {
  name: string;
  /** `skipped`: it never began. */
  status: AttemptResult["status"] | "skipped";
  /** The task's thresholds for this step, by the name of the reward. */
  minReward: Record<string, number> | null;
  /** If true, no later step began. */
  belowMinReward: boolean;
}

/** The chance that at least one of `k` attempts at a task passes, as a mean over tasks. */
export interface PassAtK {
  k: number;
  /** From scored attempts alone, over the `tasks` that have at least `k`. Null if none has. */
  value: number | null;
  tasks: number;
  /** Over every task, with each unscored attempt as a failure. */
  lowerBound: number;
}

/** `summary.json`. `scored + unscored = attempts`, and `unscored = errors + cancelled + notStarted`. */
export interface RunSummary {
  outputDir: string;
  interrupted: boolean;
  tasks: number;
  attemptsPerTask: number;
  attempts: number;
  /** Results that were in the folder before, and count here. */
  resumed: number;
  /** Attempts that were retried after an error, and how many of those errors came after the agent had started. */
  retried: number;
  retriedAfterStart: number;
  scored: number;
  unscored: number;
  errors: number;
  cancelled: number;
  notStarted: number;
  /** Agents that exited with a code other than 0, died or threw. */
  agentErrors: number;
  agentTimeouts: number;
  /** Agents that were stopped at their budget of tokens or cost. */
  agentBudgetStops: number;
  /** The sum over the results that have one, scored or not. Null if none has. */
  modelUsage: ModelUsage | null;
  errorCodes: Partial<Record<AttemptError["code"], number>>;
  /** Scored attempts that have a score warning, and how many have each code. */
  scoreWarnings: number;
  scoreWarningCodes: Partial<Record<ScoreWarning["code"], number>>;
  /**
   * By name, over the `count` scored attempts that have that reward. The standard error is clustered by task, and is
   * null for a single task.
   */
  rewards: Record<string, { mean: number; count: number; standardError: number | null }>;
  /** Empty for one attempt at each task. */
  passAtK: PassAtK[];
}
