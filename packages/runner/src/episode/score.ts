import { isPaddockError } from "@paddock/core";
import { hasLaterSteps } from "../task/load-steps.js";
import { recordAgentProcesses, runCollectHooks } from "./agent/after-agent.js";
import { downloadArtifacts, downloadArtifactsToVerify, type Handover } from "./artifacts/save-artifacts.js";
import type { SandboxPlan } from "./plan/plan-episode.js";
import { runStep } from "./sandbox/step.js";
import { collectFromServices, collectsFromServices } from "./services/collect-from-services.js";
import { warnAboutExitedServices } from "./services/exited-services.js";
import type { EpisodeParts, ReadySandbox } from "./set-up.js";
import type { DamageCheck } from "./verifier/damage.js";
import { verifyInFreshSandbox } from "./verifier/fresh-verifier.js";
import { verifyInPlace, warnAboutRemovedFiles } from "./verifier/shared-verifier.js";

type Rewards = Record<string, number>;

/** The steps between the agent's end and the saving of artifacts. The run policy is still in force. */
async function endAgentTurn({ sandbox, turn, folders }: ReadySandbox, { recorder, run }: EpisodeParts): Promise<void> {
  const { signal } = recorder;
  await runStep("Stopping the agent", signal, () => turn.end());
  // Without isolation, the agent's processes could reach a fresh verifier that runs while their sandbox is open.
  const isExposed = !folders && hasLaterSteps(sandbox.task) && !sandbox.session.capabilities.isolated;
  const killsProcesses = run.killAgentProcesses || isExposed;
  await recordAgentProcesses(sandbox, recorder, killsProcesses);
  if (sandbox.task.config.verifier.collect.length > 0) {
    // What the task's own commands write for the verifier has to stay.
    if (folders)
      warnAboutRemovedFiles(await runStep("Clearing the logs", signal, (own) => folders.clearLogs(own)), recorder);
    await recorder.withLog("collect", (log) => runCollectHooks(sandbox, "main", log, recorder));
    if (folders) await runStep("Listing the logs", signal, (own) => folders.keepLogs(own));
  }
  if (killsProcesses) await runStep("Killing the agent's processes", signal, () => turn.killProcesses());
}

/** Resolves to the rewards, or to what a fresh verifier needs in order to give them. */
async function finishInAgentsSandbox(
  ready: ReadySandbox,
  parts: EpisodeParts,
): Promise<{ rewards: Rewards } | Handover> {
  const { sandbox, plan, folders, obstacles } = ready;
  const { recorder } = parts;
  await endAgentTurn(ready, parts);
  if (obstacles) await runStep("Checking the later steps", recorder.signal, (signal) => obstacles.afterTurn(signal));
  if (!folders) return downloadArtifactsToVerify(sandbox, recorder);
  await downloadArtifacts(sandbox, recorder);
  await collectFromServices(sandbox, recorder, "shared");
  recorder.startStage("verify");
  return { rewards: await verifyInPlace({ ...ready, folders, spec: plan.spec, recorder }) };
}

/** Resolves to a reward of 0 if the agent caused the error by breaking the sandbox, and otherwise throws it. */
export async function scoreDamage(
  error: unknown,
  check: Pick<DamageCheck, "explain">,
  { recorder, holder }: EpisodeParts,
): Promise<Rewards> {
  const damage = await runStep("Looking for the cause", recorder.signal, (signal) => check.explain(error, signal));
  if (damage === undefined) throw error;
  holder.isLost = isPaddockError(error, "session_lost");
  recorder.warnAboutScore("sandbox_broken", `The agent broke its sandbox, so it scores 0: ${damage}`);
  return { reward: 0 };
}

/** Verifies the agent's work. If the agent broke the sandbox, the reward is 0. Any other error is thrown. */
export async function score(ready: ReadySandbox, parts: EpisodeParts): Promise<Rewards> {
  const { recorder, secondHolder } = parts;
  const outcome = await finishInAgentsSandbox(ready, parts).catch(async (error: unknown) => ({
    rewards: await scoreDamage(error, ready.damage, parts),
  }));
  if ("rewards" in outcome) return outcome.rewards;
  const isLast = !hasLaterSteps(ready.plan.task);
  try {
    // What the agent left running must not change the side services while they are read. A later step still needs main.
    if (isLast && collectsFromServices(ready.sandbox)) await parts.holder.stopMain();
    outcome.artifacts.push(...(await collectFromServices(ready.sandbox, recorder, "fresh")));
    await warnAboutExitedServices(ready.sandbox.session, recorder, "before the fresh verifier started");
  } catch (error) {
    // Other causes are looked for with commands in main, which has stopped.
    if (isPaddockError(error) && error.fromInside) return scoreDamage(error, ready.damage, parts);
    throw error;
  }
  recorder.startStage("verify");
  const holder = isLast ? parts.holder : secondHolder;
  const rewards = await verifyInFreshSandbox(ready.plan.verifier as SandboxPlan, outcome, { ...parts, holder });
  await secondHolder.release();
  return rewards;
}
