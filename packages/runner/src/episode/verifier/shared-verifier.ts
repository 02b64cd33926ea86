import { PaddockError, type ResolvedSpec } from "@paddock/core";
import { messageOf } from "@paddock/core/internal";
import { listNames } from "../../task/select-tasks.js";
import type { AgentTurn } from "../agent/agent-turn.js";
import type { AttemptRecorder } from "../recorder.js";
import { enterPhase } from "../sandbox/enter-phase.js";
import { runStep } from "../sandbox/step.js";
import type { TaskSandbox } from "../sandbox/task-sandbox.js";
import { type DamageCheck, gaveNoReward } from "./damage.js";
import { runTests } from "./run-tests.js";
import type { VerifierFolders } from "./verifier-folders.js";

export interface SharedVerifier {
  sandbox: TaskSandbox;
  spec: ResolvedSpec;
  recorder: AttemptRecorder;
  turn: AgentTurn;
  folders: VerifierFolders;
  damage: DamageCheck;
}

export function warnAboutRemovedFiles(paths: readonly string[], { warnAboutScore }: AttemptRecorder): void {
  const notable = paths.filter((path) => !/\/verifier\/reward\.(txt|json)$/.test(path));
  if (notable.length === 0) return;
  warnAboutScore(
    "verifier_files_removed",
    `What the agent wrote in the verifier's folders was undone: ${listNames(notable)}`,
  );
}

async function runOnce(verifier: SharedVerifier, logName: string): Promise<Record<string, number>> {
  const { folders, recorder, damage } = verifier;
  const removed = await runStep("Clearing the verifier's folders", recorder.signal, async (signal) => [
    ...(await folders.clearLogs(signal)),
    ...(await folders.clearTests(signal)),
  ]);
  await runStep("Listing the logs", recorder.signal, (signal) => folders.recordSharedLogs(signal));
  if (logName === "verifier") warnAboutRemovedFiles(removed, recorder);
  // The agent's files and processes are gone, so a failure to install the tests comes from the image or a mount.
  const onInstallError = (error: unknown): void => {
    if (folders.restoresTests && !recorder.result.agentProcesses?.count) damage.recordUnrelatedError(error);
  };
  const { checkDiagnostics } = damage;
  return recorder.withLog(logName, (log) => runTests({ ...verifier, log, checkDiagnostics, onInstallError }));
}

/** True if the tests again give no reward while the agent's processes run, and give one without them. */
async function isBlockedByAgentProcesses(verifier: SharedVerifier): Promise<boolean> {
  const { recorder, turn } = verifier;
  const { agentProcesses } = recorder.result;
  if (!agentProcesses?.count || agentProcesses.killed) return false;
  const givesReward = (): Promise<boolean> =>
    runOnce(verifier, "verifier-recheck").then(
      () => true,
      (error: unknown) => (gaveNoReward(error) ? false : Promise.reject(error)),
    );
  if (await givesReward()) return false;
  await runStep("Killing the agent's processes", recorder.signal, () => turn.killProcesses());
  return givesReward();
}

/** Runs the tests in the agent's own sandbox. */
export async function verifyInPlace(verifier: SharedVerifier): Promise<Record<string, number>> {
  const { sandbox, recorder, damage } = verifier;
  await enterPhase(sandbox, "verify", verifier.spec);
  await runStep("Listing the programs", recorder.signal, (signal) => damage.recordPrograms(signal));
  try {
    return await runOnce(verifier, "verifier");
  } catch (error) {
    if (!gaveNoReward(error) || !(await isBlockedByAgentProcesses(verifier))) throw error;
    const message = `A process that the agent left running prevents the tests from writing a reward. ${messageOf(error)}`;
    throw new PaddockError("io_error", message, { fromInside: true });
  }
}
