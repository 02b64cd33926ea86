import { readFile } from "node:fs/promises";
import { join, posix } from "node:path";
import { isPaddockError, PaddockError, quoteShell } from "@paddock/core";
import { messageOf } from "@paddock/core/internal";
import { listNames } from "../../task/select-tasks.js";
import { TaskError } from "../../task-error.js";
import type { TaskSandbox } from "../sandbox/task-sandbox.js";
import { type Diagnostics, isDiskFull, readDiagnostics } from "./diagnostics.js";
import LIST_NEW_FILES from "./list-new-files.sh";

const USUAL_PROGRAM_DIRS = ["/bin", "/usr/bin", "/usr/local/bin"];
const FILE_FAULTS = [
  "file_not_found",
  "permission_denied",
  "is_directory",
  "not_directory",
  "too_large",
  "unsafe_archive",
  "io_error",
];
const FAILED_SETUP = ["step_setup_failed", "healthcheck_failed"];
const NO_REWARD = ["reward_missing", "reward_empty", "reward_invalid"];

export function gaveNoReward(error: unknown): boolean {
  return error instanceof TaskError && NO_REWARD.includes(error.code);
}

export function isHostsFault(error: unknown): boolean {
  return error instanceof Error && ("syscall" in error || isHostsFault(error.cause));
}

export function isFailedStep(error: unknown): boolean {
  if (error instanceof TaskError) return error.code === "step_failed" && !error.timedOut;
  return isPaddockError(error) && FILE_FAULTS.includes(error.code) && !isHostsFault(error);
}

/** A line for each program on the PATH: its size, time and mode, and its path. */
async function listPrograms(sandbox: TaskSandbox, signal: AbortSignal): Promise<string[]> {
  if (!sandbox.session.capabilities.isolated) return [];
  const dirs = [...new Set([...sandbox.image.programDirs, ...USUAL_PROGRAM_DIRS])].map(quoteShell).join(" ");
  const script = `for dir in ${dirs}; do stat -L -c '%s:%Y:%a %n' "$dir"/* 2>/dev/null; done; :`;
  return (await sandbox.runAdminScript("Listing the image's programs", script, signal)).split("\n");
}

/** Whether the runner could install and start the tests now. If not, no later failure is blamed on the agent. */
async function canVerify(sandbox: TaskSandbox, signal: AbortSignal): Promise<boolean> {
  const { session, dirs } = sandbox;
  const [tests, root] = [dirs.tests, session.rootDir].map(quoteShell);
  const script = `if [ -e ${tests} ]; then [ -d ${tests} ] && [ -w ${tests} ]; else [ -w ${root} ]; fi && echo yes; :`;
  if (!(await sandbox.runAdminScript("Looking at the tests' folder", script, signal))) return false;
  return hasVerifierUser(sandbox, signal);
}

async function hasVerifierUser(sandbox: TaskSandbox, signal: AbortSignal): Promise<boolean> {
  const { user } = sandbox.task.config.verifier;
  if (user === undefined) return true;
  return sandbox.exec(":", { user, signal }).then(
    () => true,
    (error: unknown) => (isPaddockError(error) && !error.retryable ? false : Promise.reject(error)),
  );
}

/**
 * Decides whether the agent caused an error, by comparing the sandbox with its state before the agent started. If it
 * did, the attempt scores 0, because leaving it unscored would raise the agent's mean.
 */
export class DamageCheck {
  #programsAfterAgent: ReadonlySet<string> | undefined;
  #unrelatedError: unknown;
  #hadFilledDisk: boolean | undefined;

  private constructor(
    private readonly sandbox: TaskSandbox,
    private readonly original: { diagnostics: Diagnostics; programs: string[]; wasVerifiable: boolean },
  ) {}

  static async record(sandbox: TaskSandbox, runsTests: boolean, signal: AbortSignal): Promise<DamageCheck> {
    const diagnostics = await readDiagnostics(sandbox, signal);
    const programs = runsTests || sandbox.task.step ? await listPrograms(sandbox, signal) : [];
    const wasVerifiable = !isDiskFull(diagnostics) && (!runsTests || (await canVerify(sandbox, signal)));
    return new DamageCheck(sandbox, { diagnostics, programs, wasVerifiable });
  }

  /**
   * The check for a later step. What the agent did in the earlier steps still counts as its doing, and what their tests
   * and set-ups did does not.
   */
  async forStep(sandbox: TaskSandbox, runsTests: boolean, signal: AbortSignal): Promise<DamageCheck> {
    const changed = this.original.programs.filter((line) => this.#programsAfterAgent?.has(line) === false);
    const programs = [...changed, ...(await listPrograms(sandbox, signal))];
    const wasVerifiable = this.original.wasVerifiable && (!runsTests || (await hasVerifierUser(sandbox, signal)));
    return new DamageCheck(sandbox, { ...this.original, programs, wasVerifiable });
  }

  /** To be called before the tests run, since they often install or upgrade programs themselves. */
  async recordPrograms(signal: AbortSignal): Promise<void> {
    this.#programsAfterAgent = new Set(await listPrograms(this.sandbox, signal));
  }

  /** To be called before a later step writes its own files, which must not count as the agent's. */
  async recordDiskUse(signal: AbortSignal): Promise<void> {
    if (this.sandbox.session.capabilities.isolated) this.#hadFilledDisk = await this.#hasFilledDisk(signal);
  }

  /** Records that the agent did not cause this error, unless it has filled the disk. */
  recordUnrelatedError(error: unknown): void {
    this.#unrelatedError = error;
  }

  readonly checkDiagnostics = ({ toolsFingerprint }: Diagnostics): void => {
    if (toolsFingerprint === this.original.diagnostics.toolsFingerprint) return;
    throw new PaddockError("io_error", "Paddock's own programs in the sandbox were changed", { fromInside: true });
  };

  /** Resolves to what the agent did, or to undefined if nothing shows that it caused the error. */
  async explain(error: unknown, signal: AbortSignal): Promise<string | undefined> {
    if (!this.original.wasVerifiable) return undefined;
    if (isPaddockError(error) && error.fromInside) return error.message;
    if (!isFailedStep(error) && !gaveNoReward(error)) return undefined;
    try {
      if (isDiskFull(await readDiagnostics(this.sandbox, signal))) {
        return (await this.#hasFilledDisk(signal)) ? `It filled the disk. ${messageOf(error)}` : undefined;
      }
      if (isFailedStep(error)) return error === this.#unrelatedError ? undefined : messageOf(error);
      return this.#blameChangedPrograms(error, await this.#readTestScript());
    } catch (second) {
      if (isFailedStep(second) || (isPaddockError(second) && second.fromInside)) return messageOf(error);
      // The sandbox is gone or out of reach, which is the real cause.
      throw second;
    }
  }

  /** Like `explain`, for an error since the next step's set-up began. That can break the sandbox by itself. */
  async explainSetup(error: unknown, script: string, signal: AbortSignal): Promise<string | undefined> {
    const isFromInside = isPaddockError(error) && error.fromInside;
    const hasFailed = isFailedStep(error) || (error instanceof TaskError && FAILED_SETUP.includes(error.code));
    if (!this.original.wasVerifiable || !(isFromInside || hasFailed)) return undefined;
    const changed = this.#blameChangedPrograms(error, `${this.sandbox.shell} ${script}`);
    if (changed || isFromInside) return changed;
    const hasFilledDisk =
      isDiskFull(await readDiagnostics(this.sandbox, signal)) && (await this.#hasFilledDisk(signal));
    return hasFilledDisk ? `It filled the disk. ${messageOf(error)}` : undefined;
  }

  /** Sandboxes share a disk, so the agent is blamed only if its new files use half of the space that was free. */
  async #hasFilledDisk(signal: AbortSignal): Promise<boolean> {
    if (this.#hadFilledDisk !== undefined) return this.#hadFilledDisk;
    const { workspace, logs, tests } = this.sandbox.dirs;
    const dirs = [...new Set(["/tmp", "/var/tmp", "/root", "/home", workspace, logs, tests])];
    const output = await this.sandbox.runAdminScript("Measuring the agent's files", LIST_NEW_FILES, signal, dirs);
    const lines = new Set(output.split("\n"));
    const writtenBytes = [...lines].reduce((sum, line) => sum + 512 * Number(line.split(" ")[1] ?? 0), 0);
    return writtenBytes >= this.original.diagnostics.freeBytes / 2;
  }

  /** The text of `test.sh`, with its interpreter. */
  async #readTestScript(): Promise<string> {
    const { task, shell } = this.sandbox;
    if (!task.tests) return "";
    return `${task.tests.hasShebang ? "" : shell} ${await readFile(join(task.tests.hostDir, task.tests.entry), "latin1")}`;
  }

  /** Checks only the programs that the script names. */
  #blameChangedPrograms(error: unknown, script: string): string | undefined {
    const words = new Set(script.match(/[\w.+-]+/g));
    const changed = this.original.programs
      .filter((line) => this.#programsAfterAgent?.has(line) === false)
      .map((line) => line.slice(line.indexOf(" ") + 1))
      .filter((path) => words.has(posix.basename(path)));
    return changed.length > 0 ? `It deleted or changed ${listNames(changed)}. ${messageOf(error)}` : undefined;
  }
}
