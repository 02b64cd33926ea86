import { type EnvironmentSession, messageOf, PaddockError } from "@paddock/core";
import type { RunContext } from "../run-context.js";
import { prepareSandbox } from "./agent-phases.js";
import type { AttemptRecorder } from "./attempt-recorder.js";
import type { SavedArtifact } from "./collect.js";
import { droppedDifferences, ofVerifier } from "./differences.js";
import { waitUntilHealthy } from "./healthcheck.js";
import type { SandboxPlan } from "./plan-attempt.js";
import { restoreArtifacts } from "./restore-artifacts.js";
import { isPassingFault, pauseBeforeRetry } from "./retries.js";
import type { SandboxHolder, SandboxUse } from "./sandbox-holder.js";
import type { TaskSandbox } from "./task-sandbox.js";

interface Attempt {
  holder: SandboxHolder;
  recorder: AttemptRecorder;
  run: RunContext;
}

/** The agent has no part in this sandbox yet, so a retry earns it nothing. */
async function openWithRetries(
  { spec }: SandboxPlan,
  use: SandboxUse,
  { holder, recorder, run }: Attempt,
): Promise<EnvironmentSession> {
  for (let failures = 0; ; failures++) {
    try {
      return await holder.open(spec, use);
    } catch (error) {
      if (failures >= run.retries || !isPassingFault(error)) throw error;
      recorder.warn(`Retried the open of the fresh verifier: ${messageOf(error)}`);
      await pauseBeforeRetry(failures, run.signal);
    }
  }
}

/** Ends the agent's sandbox, and only then opens the verifier's, which gets nothing of it but the artifacts. */
export async function moveToFreshVerifier(
  plan: SandboxPlan,
  artifacts: readonly SavedArtifact[],
  attempt: Attempt,
): Promise<TaskSandbox> {
  const { holder, recorder, run } = attempt;
  const { result } = recorder;
  const isGone = await holder.release();
  if (!isGone && !run.provider.capabilities.isolated) {
    throw new PaddockError("close_failed", "The agent's processes may still run, and could reach a fresh verifier");
  }
  result.freshVerifier = { params: plan.spec.redactedParams, usage: null, kept: null };
  const use = { logName: "verifier-open", logsFolder: "verifier", record: result.freshVerifier };
  const session = await openWithRetries(plan, use, attempt);
  result.differences.push(...ofVerifier(droppedDifferences(plan.recipe, session.droppedHints)));

  const sandbox = holder.adopt(await prepareSandbox(session, plan.task, recorder, "verifier.environment"));
  const { healthcheck } = plan.task.config.environment;
  if (healthcheck)
    await recorder.withLog("verifier-setup", (log) => waitUntilHealthy(sandbox, healthcheck, log, run.signal));
  // Before the agent's files arrive, since the image's services may run them.
  await session.enterPhase("verify");
  await restoreArtifacts(sandbox, artifacts, recorder);
  return sandbox;
}
