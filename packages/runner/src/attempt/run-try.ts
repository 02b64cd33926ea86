import type { RunContext } from "../run-context.js";
import { handOver, prepareSandbox, runAgent, setUpAgent } from "./agent-phases.js";
import type { AttemptRecorder } from "./attempt-recorder.js";
import { downloadArtifacts, downloadArtifactsToVerify } from "./collect.js";
import { droppedDifferences } from "./differences.js";
import { moveToFreshVerifier } from "./fresh-verifier.js";
import { type AttemptPlan, planAttempt } from "./plan-attempt.js";
import { SandboxHolder } from "./sandbox-holder.js";
import type { TaskJob } from "./task-job.js";
import type { TaskSandbox } from "./task-sandbox.js";
import { verify } from "./verify.js";

interface Try {
  job: TaskJob;
  holder: SandboxHolder;
  recorder: AttemptRecorder;
  run: RunContext;
}

async function plan({ job, recorder, run }: Try): Promise<AttemptPlan> {
  const { result } = recorder;
  const { task, digest } = await job.load();
  result.taskDigest = digest;
  const planned = await planAttempt(task, result.attempt, run);
  recorder.addSecrets([...planned.spec.secrets, ...(planned.verifier?.spec.secrets ?? [])]);
  result.params = planned.spec.redactedParams;
  result.differences.push(...planned.differences);
  planned.warnings.forEach(recorder.warn);
  return planned;
}

/** Ends with the run policy in force. */
async function setUp(planned: AttemptPlan, { job, holder, recorder, run }: Try): Promise<TaskSandbox> {
  const { result } = recorder;
  const use = { logName: "open", logsFolder: planned.verifier ? "agent" : "", record: result };
  const { fork, session } = await recorder.stage("open", async () => {
    const fork = await job.setup.fork(planned, holder, use, recorder);
    return { fork, session: fork?.session ?? (await holder.open(planned.spec, use)) };
  });
  result.differences.push(...droppedDifferences(planned.recipe, session.droppedHints));
  for (const { field, reason } of session.droppedHints) recorder.warn(`Dropped the task's ${field}: ${reason}`);

  return recorder.stage("setup", async () => {
    const sandbox = holder.adopt(fork ?? (await prepareSandbox(session, planned.task, recorder)));
    if (!fork) {
      await setUpAgent(sandbox, planned, recorder, run);
      await job.setup.offer(sandbox, planned, recorder);
    }
    await session.enterPhase("run");
    return sandbox;
  });
}

async function runAndVerify(planned: AttemptPlan, sandbox: TaskSandbox, current: Try): Promise<void> {
  const { recorder, run } = current;
  const artifacts = await recorder.stage("run", async () => {
    recorder.result.agent = await runAgent(sandbox, planned, recorder);
    await handOver(sandbox, planned, recorder, run);
    if (planned.verifier) return downloadArtifactsToVerify(sandbox, recorder);
    await downloadArtifacts(sandbox, recorder);
    return [];
  });
  await recorder.stage("verify", async () => {
    const fresh = planned.verifier && (await moveToFreshVerifier(planned.verifier, artifacts, current));
    if (!fresh) await sandbox.session.enterPhase("verify");
    recorder.score(await recorder.withLog("verifier", (log) => verify(fresh ?? sandbox, log, recorder)));
  });
}

/** One try, from the task's folder to a closed sandbox. A fault becomes its result, so this never rejects. */
export async function runTry(job: TaskJob, recorder: AttemptRecorder, run: RunContext): Promise<void> {
  const holder = new SandboxHolder(recorder, run);
  const current = { job, holder, recorder, run };
  try {
    const planned = await plan(current);
    await runAndVerify(planned, await setUp(planned, current), current);
  } catch (error) {
    recorder.fail(error);
  }
  job.setup.leave(recorder);
  if (holder.isHolding) await recorder.stage("close", () => holder.release());
}
