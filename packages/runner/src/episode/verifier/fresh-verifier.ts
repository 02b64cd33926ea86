import { type EnvironmentSession, PaddockError } from "@paddock/core";
import { messageOf } from "@paddock/core/internal";
import { isTransient, pauseBeforeRetry } from "../../run/retries.js";
import type { RunContext } from "../../run-context.js";
import { restoreArtifacts } from "../artifacts/restore-artifacts.js";
import type { Handover } from "../artifacts/save-artifacts.js";
import type { SandboxPlan } from "../plan/plan-episode.js";
import type { AttemptRecorder } from "../recorder.js";
import { waitUntilHealthy } from "../sandbox/healthcheck.js";
import { prepareSandbox } from "../sandbox/prepare-sandbox.js";
import type { SandboxHolder, SandboxUse } from "../sandbox/sandbox-holder.js";
import { runTests } from "./run-tests.js";

interface Attempt {
  holder: SandboxHolder;
  recorder: AttemptRecorder;
  run: RunContext;
}

/** Retrying is safe here: the agent has not touched this sandbox, and does not run again. */
async function openWithRetries(
  { spec }: SandboxPlan,
  use: SandboxUse,
  { holder, recorder, run }: Attempt,
): Promise<EnvironmentSession> {
  for (let failures = 0; ; failures++) {
    try {
      return await holder.open(spec, use, failures >= run.retries);
    } catch (error) {
      if (failures >= run.retries || !isTransient(error)) throw error;
      recorder.warn(`Retried the open of the fresh verifier: ${messageOf(error)}`);
      await pauseBeforeRetry(failures, run.signal);
    }
  }
}

/** Closes the agent's sandbox and then opens the verifier's, which receives only the artifacts. */
export async function verifyInFreshSandbox(
  plan: SandboxPlan,
  handover: Handover,
  attempt: Attempt,
): Promise<Record<string, number>> {
  const { holder, recorder, run } = attempt;
  const { result } = recorder;
  const isGone = await holder.release();
  if (!isGone && !run.provider.capabilities.isolated) {
    throw new PaddockError("close_failed", "The agent's processes may still run, and could reach a fresh verifier");
  }
  result.freshVerifier = { params: plan.spec.redactedParams, usage: null, kept: null };
  const use = { logName: "verifier-open", logsFolder: "verifier", record: result.freshVerifier };
  const session = await openWithRetries(plan, use, attempt);
  const sandbox = holder.adopt(await prepareSandbox(session, plan, recorder, { role: "verifier" }));
  const { healthcheck } = plan.task.config.environment;
  if (healthcheck)
    await recorder.withLog("verifier-setup", (log) => waitUntilHealthy(sandbox, healthcheck, log, run.signal));
  // Before the agent's files arrive, since the image's services may run them.
  await session.enterPhase("verify");
  await restoreArtifacts(sandbox, handover, plan.spec, recorder);
  return recorder.withLog("verifier", (log) => runTests({ sandbox, spec: plan.spec, recorder, log }));
}
