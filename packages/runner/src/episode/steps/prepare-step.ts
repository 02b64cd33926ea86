import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { PaddockError } from "@paddock/core";
import type { Step } from "../../task/load-steps.js";
import { listNames } from "../../task/select-tasks.js";
import { TaskError } from "../../task-error.js";
import { listMounts, touchesMount } from "../artifacts/mounts.js";
import { describeExit } from "../sandbox/describe-exit.js";
import { enterPhase } from "../sandbox/enter-phase.js";
import { waitUntilHealthy } from "../sandbox/healthcheck.js";
import { runStep } from "../sandbox/step.js";
import { runLogged, type TaskSandbox } from "../sandbox/task-sandbox.js";
import { type EpisodeParts, makeReady, type OpenSandbox, type ReadySandbox } from "../set-up.js";
import { isFailedStep } from "../verifier/damage.js";
import FOLDER_FUNCTIONS from "../verifier/folder-functions.sh";
import { findStartObstacles, findUploadObstacles } from "./obstacles.js";
import RESET_STEP_FOLDERS from "./reset-step-folders.sh";

/** The step before the one that is being prepared. */
export interface PreviousStep extends ReadySandbox {
  hasLeftProcesses: boolean;
}

/** Removes the tests of the step before, and their output. */
async function leave({ folders, damage }: ReadySandbox, signal: AbortSignal): Promise<void> {
  // A shared verifier has recorded them before its tests ran.
  if (!folders) return damage.recordPrograms(signal);
  await folders.clearTests(signal);
  await folders.clearTestOutput(signal);
}

async function resetFolders(sandbox: TaskSandbox, signal: AbortSignal): Promise<void> {
  const { logs, workspace } = sandbox.dirs;
  const keepsLogs = touchesMount(`${logs}/agent`, await listMounts(sandbox, signal));
  const script = `${FOLDER_FUNCTIONS}\n${RESET_STEP_FOLDERS}`;
  await sandbox.runAdminScript("Making the step's folders", script, signal, [logs, workspace, keepsLogs ? "yes" : ""]);
}

/** Throws if there are any: as the agent's damage if it made one of them, and otherwise as the task's fault. */
function refuseObstacles(found: readonly string[], step: Step, { obstacles, hasLeftProcesses }: PreviousStep): void {
  if (found.length === 0) return;
  const agents = found.filter((obstacle) => obstacles?.isAgents(obstacle, hasLeftProcesses));
  const start = `The step ${step.name} cannot begin`;
  if (agents.length > 0) throw new PaddockError("io_error", `${start}: ${listNames(agents)}`, { fromInside: true });
  throw new TaskError("invalid_task", `${start}: ${listNames(found)}. The agent did not cause that. Fix the task`);
}

/** Resets the folders in `/logs`, and adds a step's files to the workspace. */
export async function layOutStep(
  { sandbox, plan }: OpenSandbox,
  { recorder, holder }: EpisodeParts,
  previous?: PreviousStep,
): Promise<void> {
  const step = plan.task.step as Step;
  holder.adopt(sandbox, { logsFolder: plan.verifier ? "agent" : "" });
  await runStep(`Preparing the step ${step.name}`, recorder.signal, async (signal) => {
    if (previous) await leave(previous, signal);
    await resetFolders(sandbox, signal);
    if (previous) refuseObstacles(await findStartObstacles(sandbox, signal), step, previous);
    if (!step.workdirDir) return;
    if (previous && !previous.hasLeftProcesses) await previous.damage.recordDiskUse(signal);
    try {
      await sandbox.uploadToWorkspace(step.workdirDir, signal);
    } catch (error) {
      if (previous && isFailedStep(error)) refuseObstacles(await findUploadObstacles(sandbox, signal), step, previous);
      throw error;
    }
  });
}

/** Resolves to what the agent did to make `setUpStep` fail, or to undefined if nothing shows that it did. */
export async function explainSetupError(
  error: unknown,
  { hasSetup, workdirDir, healthcheck }: Step,
  { damage, hasLeftProcesses }: PreviousStep,
  signal: AbortSignal,
): Promise<string | undefined> {
  if (!hasSetup && !healthcheck) return damage.explain(error, signal);
  const readSetup = async (): Promise<string> =>
    hasSetup ? readFile(join(workdirDir as string, "setup.sh"), "latin1") : "";
  const isUnhealthy = error instanceof TaskError && error.code === "healthcheck_failed";
  // A health check often waits for what setup.sh started.
  const script = `${await readSetup()}\n${isUnhealthy ? healthcheck?.command : ""}`;
  const byProcesses = hasLeftProcesses ? await damage.explain(error, signal) : undefined;
  return byProcesses ?? damage.explainSetup(error, script, signal);
}

/** Runs a step's `setup.sh` and its health check, and applies its run policy. */
export async function setUpStep(
  open: OpenSandbox,
  parts: EpisodeParts,
  previous?: ReadySandbox,
): Promise<ReadySandbox> {
  const { sandbox, plan } = open;
  const { recorder } = parts;
  const { signal } = recorder;
  const step = plan.task.step as Step;
  // The setup policy may be wider than the agent's, so it applies only if something needs it.
  if (step.hasSetup || step.healthcheck) await enterPhase(sandbox, "setup", plan.spec);
  await recorder.withLog("setup", async (log) => {
    if (step.hasSetup) {
      // As in Harbor, it has no time-out.
      const command = [sandbox.shell, `${sandbox.dirs.workspace}/setup.sh`];
      const status = await runLogged(sandbox, command, log, { user: plan.task.config.agent.user, signal });
      if (status.exitCode !== 0) {
        const message = `The setup.sh of the step ${step.name} ${describeExit(status)}. ${log.excerpt()}`;
        throw new TaskError("step_setup_failed", message);
      }
    }
    if (step.healthcheck) await waitUntilHealthy(sandbox, step.healthcheck, log, signal, plan.task.config.agent.user);
  });
  return makeReady(open, parts, previous?.damage);
}
