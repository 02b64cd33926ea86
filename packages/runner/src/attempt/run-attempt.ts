import { mkdir } from "node:fs/promises";
import { type EnvironmentSession, messageOf } from "@paddock/core";
import type { AttemptResult } from "../output/records.js";
import type { RunContext } from "../run-context.js";
import type { TaskLocation } from "../task/find-tasks.js";
import { loadTask } from "../task/load-task.js";
import { digestTask } from "../task/task-files.js";
import { handOver, prepareSandbox, runAgent, setUpAgent } from "./agent-phases.js";
import { AttemptRecorder } from "./attempt-recorder.js";
import { downloadLogs, orWarn } from "./collect.js";
import { droppedDifferences } from "./differences.js";
import { type AttemptPlan, planAttempt } from "./plan-attempt.js";
import { runStep } from "./step.js";
import type { TaskSandbox } from "./task-sandbox.js";
import { verify } from "./verify.js";

function open({ spec }: AttemptPlan, recorder: AttemptRecorder, run: RunContext): Promise<EnvironmentSession> {
  return recorder.withLog("open", (log) =>
    run.pool.open(run.provider, spec, {
      signal: run.signal,
      onProgress(event) {
        log.write(`${event.message}\n`);
        recorder.report(event);
      },
    }),
  );
}

/** Also after a fault, when what the sandbox logged and what was blocked explain the most. */
async function close(
  session: EnvironmentSession,
  sandbox: TaskSandbox | undefined,
  recorder: AttemptRecorder,
): Promise<void> {
  const { result, signal } = recorder;
  const isReachable = !["session_lost", "session_expired", "phase_failed"].includes(result.error?.code ?? "");
  if (sandbox && isReachable) await downloadLogs(sandbox, recorder);
  if (session.capabilities.usage && isReachable) {
    await orWarn("Reading the usage", recorder, async () => {
      result.usage = await runStep("The call", signal, () => session.usage());
    });
  }
  await session.close().catch((error: unknown) => {
    recorder.warn(`The sandbox may still exist; "paddock gc" removes it after this run: ${messageOf(error)}`);
  });
  if (session.capabilities.networkEvents) {
    await orWarn("Reading the blocked traffic", recorder, async () => {
      result.blockedTraffic = await session.networkEvents();
    });
  }
}

/** One attempt, from the task's folder to a closed sandbox. A fault becomes its result, so this never rejects. */
export async function runAttempt(location: TaskLocation, attempt: number, run: RunContext): Promise<AttemptResult> {
  const recorder = new AttemptRecorder(location.name, attempt, run);
  const { result } = recorder;
  const live: { session?: EnvironmentSession; sandbox?: TaskSandbox } = {};
  try {
    const task = await loadTask(location);
    result.taskDigest = await digestTask(task.dir, run.signal);
    const plan = await planAttempt(task, attempt, run);
    recorder.addSecrets(plan.spec.secrets);
    result.params = plan.spec.redactedParams;
    result.differences.push(...plan.differences);
    plan.warnings.forEach(recorder.warn);
    await mkdir(recorder.dir, { recursive: true });

    const session = await recorder.stage("open", async () => {
      live.session = await open(plan, recorder, run);
      return live.session;
    });
    result.kept = session.kept ?? null;
    result.differences.push(...droppedDifferences(plan.recipe, session.droppedHints));
    for (const { field, reason } of session.droppedHints) recorder.warn(`Dropped the task's ${field}: ${reason}`);

    const sandbox = await recorder.stage("setup", async () => {
      live.sandbox = await prepareSandbox(session, plan, recorder);
      await setUpAgent(live.sandbox, plan, recorder, run);
      return live.sandbox;
    });
    await recorder.stage("run", async () => {
      await session.enterPhase("run");
      result.agent = await runAgent(sandbox, plan, recorder);
      await handOver(sandbox, recorder, run);
    });
    await recorder.stage("verify", async () => {
      await session.enterPhase("verify");
      recorder.score(await recorder.withLog("verifier", (log) => verify(sandbox, log, recorder)));
    });
  } catch (error) {
    recorder.fail(error);
  }
  const { session, sandbox } = live;
  if (session) await recorder.stage("close", () => close(session, sandbox, recorder));
  return recorder.finish();
}
