import { existsSync, realpathSync } from "node:fs";
import { copyFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { type AttemptPlan, planAttempt } from "../episode/plan/plan-episode.js";
import { AttemptRecorder } from "../episode/recorder.js";
import { orWarn } from "../episode/sandbox/or-warn.js";
import { SandboxHolder } from "../episode/sandbox/sandbox-holder.js";
import { verifyInFreshSandbox } from "../episode/verifier/fresh-verifier.js";
import { logDirOf, TRAJECTORY_FILE } from "../output/layout.js";
import type { AttemptResult, Difference, ScoreWarning } from "../output/records.js";
import { beginTry } from "../output/tries.js";
import { findRunFile } from "../report/run-file.js";
import type { TaskJob } from "../run/task-job.js";
import type { RunContext } from "../run-context.js";
import type { Task } from "../task/load-task.js";
import { stageTask } from "../task/stage-task.js";
import { TaskError } from "../task-error.js";
import { findHandover } from "./find-handover.js";
import { notRegradable } from "./not-regradable.js";
import type { OriginalRun } from "./original-run.js";

const AGENT_FILES = ["setup.log", "agent.log", "collect.log", TRAJECTORY_FILE];
/** These say that the agent had no fair chance, which new tests do not change. */
const AGENT_ERRORS: readonly string[] = ["model_unavailable", "model_auth", "agent_not_started"];
const AGENT_WARNINGS: readonly ScoreWarning["code"][] = [
  "provider_fault",
  "model_fault",
  "model_call_refused",
  "agent_lacks_tools",
  "service_exited",
];

export interface RegradeSource {
  run: OriginalRun;
  isTrusted: boolean;
  /** The tasks that today's benchmark has. */
  present: ReadonlySet<string>;
}

function isOfVerifier({ field }: Difference): boolean {
  return /^(verifier|evaluation_|tests\/|environment\.build_timeout_sec)/.test(field);
}

/** What the agent did and cost is the same under any tests. */
async function copyAgentsPart(original: AttemptResult, { dir }: OriginalRun, recorder: AttemptRecorder): Promise<void> {
  const { harness, harnessVersion, model, modelAccess, modelUsage, agent, agentProcesses, params, usage, setup } =
    original;
  const { result } = recorder;
  Object.assign(result, {
    harness,
    harnessVersion,
    model,
    modelAccess,
    modelUsage,
    agent,
    agentProcesses,
    params,
    usage,
    setup,
  });
  result.differences.push(...original.differences.filter((difference) => !isOfVerifier(difference)));
  result.blockedTraffic = original.blockedTraffic && {
    ...original.blockedTraffic,
    events: original.blockedTraffic.events.filter(({ phase }) => phase !== "verify"),
  };
  for (const { code, message } of original.scoreWarnings)
    if (AGENT_WARNINGS.includes(code)) recorder.warnAboutScore(code, message);
  for (const name of AGENT_FILES) {
    const file = findRunFile(dir, result.logDir, name);
    if (file) await copyFile(file.path, join(recorder.dir, name));
  }
}

async function planRegrade(task: Task, recorder: AttemptRecorder, run: RunContext): Promise<AttemptPlan> {
  const plan = await planAttempt(await stageTask(task, recorder.scratchDir), recorder.result.attempt, run);
  recorder.addSecrets([...plan.spec.secrets, ...(plan.verifier?.spec.secrets ?? [])]);
  recorder.result.differences.push(...plan.differences.filter(isOfVerifier));
  task.config.warnings.forEach(recorder.warn);
  for (const { code, message } of plan.scoreWarnings) recorder.warnAboutScore(code, message);
  return plan;
}

async function rescore(
  job: TaskJob,
  source: RegradeSource,
  parts: { holder: SandboxHolder; recorder: AttemptRecorder; run: RunContext },
): Promise<Record<string, number>> {
  const { recorder, run } = parts;
  const { result } = recorder;
  const original = source.run.results.get(result.logDir);
  if (!original) throw notRegradable("The run has no result for this attempt");
  await copyAgentsPart(original, source.run, recorder);
  if (!source.present.has(result.task)) throw notRegradable("The benchmark no longer has this task");
  const { task, digest } = await job.load();
  result.taskDigest = digest;
  if (original.steps || task.config.steps.length > 0) throw notRegradable("A multi-step task cannot be regraded");

  // The stage `verify` starts once the artifacts are saved.
  if (!original.timings.verify || AGENT_ERRORS.includes(original.error?.code ?? "")) {
    const damage = original.scoreWarnings.find(({ code }) => code === "sandbox_broken");
    if (!damage)
      throw notRegradable(
        `The agent's work was never handed to the tests (${original.error?.code ?? original.status})`,
      );
    // No test could change this 0, and leaving the attempt out would raise the agent's mean.
    recorder.warnAboutScore(damage.code, damage.message);
    return { reward: 0 };
  }
  const plan = await planRegrade(task, recorder, run);
  if (!plan.verifier) {
    throw notRegradable(
      task.config.artifacts.length === 0
        ? "The tests run in the agent's sandbox, which is gone, and the task declares no artifacts"
        : "The tests run in the agent's sandbox, which is gone. If they need only the task's artifacts, add --trust-artifacts",
    );
  }
  const dir = join(source.run.dir, result.logDir);
  if (!existsSync(dir) || realpathSync(dir) !== dir)
    throw notRegradable(`${dir} is missing, or is reached through a link`);
  const handover = await findHandover(plan, { dir, original, isTrusted: source.isTrusted }, recorder).catch(
    (error: unknown) => {
      throw error instanceof TaskError ? notRegradable(error.message) : error;
    },
  );
  recorder.startStage("verify");
  return verifyInFreshSandbox(plan.verifier, handover, parts);
}

/** Runs today's tests on one saved attempt. Rejects only if the output folder cannot be written. */
export async function regradeAttempt(
  job: TaskJob,
  attempt: number,
  run: RunContext,
  source: RegradeSource,
): Promise<AttemptResult> {
  const task = job.location.name;
  const recorder = new AttemptRecorder({ task, attempt, logDir: logDirOf(task, attempt) }, run);
  recorder.result.harness = source.run.record.identity.harness.name;
  recorder.result.earlierTries = await beginTry(run.outputDir, recorder.result.logDir);
  const holder = new SandboxHolder(recorder, run);
  await rescore(job, source, { holder, recorder, run }).then(
    (rewards) => recorder.score(rewards),
    (error: unknown) => recorder.fail(error),
  );
  if (holder.isHolding) {
    recorder.startStage("close");
    await holder.release();
  }
  await orWarn("Removing temporary files", recorder, () => rm(recorder.scratchDir, { recursive: true, force: true }));
  return recorder.finish();
}
