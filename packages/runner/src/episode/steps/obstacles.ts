import { readdir } from "node:fs/promises";
import { join, posix } from "node:path";
import { isPaddockError } from "@paddock/core";
import { listMounts } from "../artifacts/mounts.js";
import type { TaskSandbox } from "../sandbox/task-sandbox.js";
import { isFailedStep } from "../verifier/damage.js";

const START_TIMEOUT_MS = 60_000;
const LIST_READ_ONLY = `for folder; do [ -w "$folder" ] || printf '%s\\0' "$folder"; done`;

/** Whether the step's user and shell can start a command. */
export async function findStartObstacles(sandbox: TaskSandbox, signal: AbortSignal): Promise<string[]> {
  const { step, config } = sandbox.task;
  const { user } = config.agent;
  const needsShell = Boolean(step?.hasSetup || step?.healthcheck);
  if (!needsShell && user === undefined) return [];
  // The workspace may be missing until the step makes it again.
  const options = { user, signal, cwd: sandbox.session.rootDir, timeoutMs: START_TIMEOUT_MS, maxOutputBytes: 0 };
  const starts = await sandbox.session.exec(needsShell ? [sandbox.shell, "-c", ":"] : ":", options).then(
    ({ exitCode }) => exitCode === 0,
    (error: unknown) => {
      if (isPaddockError(error) && !error.retryable && error.code !== "session_lost" && !signal.aborted) return false;
      throw error;
    },
  );
  const asUser = user === undefined ? "" : ` as the agent.user ${user}`;
  return starts ? [] : [`${needsShell ? sandbox.shell : "a command"} cannot start${asUser}`];
}

/** What is in the way of the step's `workdir/`. The sandbox sees only names that it has already, so none leaks. */
export async function findUploadObstacles(sandbox: TaskSandbox, signal: AbortSignal): Promise<string[]> {
  const workdirDir = sandbox.task.step?.workdirDir;
  if (!workdirDir) return [];
  const obstacles: string[] = [];
  const folders: string[] = [];
  const replaced: string[] = [];
  const compare = async (hostDir: string, folder: string): Promise<void> => {
    const present = await sandbox.session.list(folder, { user: sandbox.adminUser, signal });
    const types = new Map(present.map(({ name, type }) => [name, type]));
    folders.push(folder);
    for (const entry of await readdir(hostDir, { withFileTypes: true })) {
      const [path, type] = [posix.join(folder, entry.name), types.get(entry.name)];
      if (type === undefined) continue;
      if (!entry.isDirectory()) {
        if (type === "directory") obstacles.push(`${path} is a folder`);
        else replaced.push(path);
      } else if (type === "directory") await compare(join(hostDir, entry.name), path);
      else obstacles.push(`${path} is not a folder`);
    }
  };
  try {
    await compare(workdirDir, sandbox.dirs.workspace);
    const readOnly = await sandbox.runAdminScript("Looking at the workspace", LIST_READ_ONLY, signal, folders);
    const mounted = new Set(replaced.length > 0 ? (await listMounts(sandbox, signal)).values() : []);
    return [
      ...obstacles,
      ...readOnly.split("\0").flatMap((path) => (path ? `${path} is read-only` : [])),
      ...replaced.flatMap((path) => (mounted.has(path) ? `${path} is mounted` : [])),
    ];
  } catch (error) {
    if (!isFailedStep(error)) throw error;
    return [...obstacles, "the workspace cannot be read"];
  }
}

/**
 * Tells the agent's obstacles to later steps from the task's own, by looking before and after each turn. An obstacle is
 * no error until its step begins, because a step before that one may remove it.
 */
export class ObstacleWatch {
  #later: readonly TaskSandbox[] = [];
  #beforeTurn = new Set<string>();
  #agents = new Set<string>();

  async beforeTurn(later: readonly TaskSandbox[], signal: AbortSignal): Promise<void> {
    this.#later = later;
    this.#beforeTurn = await this.#find(signal);
    this.#agents = new Set([...this.#agents].filter((obstacle) => this.#beforeTurn.has(obstacle)));
  }

  async afterTurn(signal: AbortSignal): Promise<void> {
    for (const obstacle of await this.#find(signal)) if (!this.#beforeTurn.has(obstacle)) this.#agents.add(obstacle);
  }

  /** A process that the agent left running can make an obstacle at any time. */
  isAgents(obstacle: string, hasLeftProcesses: boolean): boolean {
    return this.#agents.has(obstacle) || (hasLeftProcesses && !this.#beforeTurn.has(obstacle));
  }

  async #find(signal: AbortSignal): Promise<Set<string>> {
    const found: string[] = [];
    for (const step of this.#later) {
      found.push(...(await findStartObstacles(step, signal)), ...(await findUploadObstacles(step, signal)));
    }
    return new Set(found);
  }
}
