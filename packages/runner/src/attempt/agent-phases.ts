import type { EnvironmentSession } from "@paddock/core";
import type { Agent } from "../harness/agent.js";
import type { AgentStatus } from "../output/records.js";
import type { RunSettings } from "../run-context.js";
import type { Task } from "../task/load-task.js";
import { TaskError } from "../task-error.js";
import { withTimeLimit } from "../time-limit.js";
import type { AttemptRecorder } from "./attempt-recorder.js";
import { runCollectHooks } from "./collect.js";
import { waitUntilHealthy } from "./healthcheck.js";
import type { AttemptPlan } from "./plan-attempt.js";
import { runStep } from "./step.js";
import { TaskSandbox } from "./task-sandbox.js";

const MAX_LISTED_PROCESSES = 100;

export async function prepareSandbox(
  session: EnvironmentSession,
  task: Task,
  recorder: AttemptRecorder,
  table = "environment",
): Promise<TaskSandbox> {
  const sandbox = await runStep("Preparing the sandbox", recorder.signal, (signal) =>
    TaskSandbox.prepare(session, task, signal),
  );
  const { workdir } = task.config.environment;
  if (workdir && !session.capabilities.isolated) {
    const reason = "the provider has no file system of its own";
    recorder.result.differences.push({
      field: `${table}.workdir`,
      task: workdir,
      used: sandbox.dirs.workspace,
      reason,
    });
  }
  return sandbox;
}

export function setUpAgent(
  sandbox: TaskSandbox,
  { task, agent: { setup } }: AttemptPlan,
  recorder: AttemptRecorder,
  { harness: { setupTimeoutSeconds: seconds } }: RunSettings,
): Promise<void> {
  const { healthcheck } = task.config.environment;
  return recorder.withLog("setup", async (log) => {
    if (healthcheck) await waitUntilHealthy(sandbox, healthcheck, log, recorder.signal);
    const onTimeout = (): Error =>
      new TaskError(
        "harness_setup_failed",
        `The harness's setup passed its time-out of ${seconds} s. ${log.excerpt()}`,
      );
    if (setup)
      await withTimeLimit(recorder.signal, { seconds, onTimeout }, (signal) => setup({ sandbox, log, signal }));
  });
}

async function killAgent({ session }: TaskSandbox, agent: Agent): Promise<void> {
  await Promise.all([session.killProcesses({ phase: "run" }), agent.killDriven?.()]);
}

/** An agent that times out is stopped, with all that it started. That is an outcome, not an error. */
export async function runAgent(
  sandbox: TaskSandbox,
  { task, agent }: AttemptPlan,
  recorder: AttemptRecorder,
): Promise<AgentStatus> {
  const seconds = task.config.agent.timeout_sec;
  const timeout = new DOMException(`The agent passed agent.timeout_sec (${seconds} s)`, "TimeoutError");
  try {
    return await recorder.withLog("agent", (log) =>
      withTimeLimit(recorder.signal, { seconds, onTimeout: () => timeout }, (signal) =>
        agent.run({ sandbox, log, signal }),
      ),
    );
  } catch (error) {
    if (error !== timeout) throw error;
    await runStep("Stopping the agent", recorder.signal, () => killAgent(sandbox, agent));
    return { outcome: "timeout", exitCode: null };
  }
}

/** All that happens between the agent's end and the saving of artifacts, while the run policy is still in force. */
export async function handOver(
  sandbox: TaskSandbox,
  { agent }: AttemptPlan,
  recorder: AttemptRecorder,
  { killAgentProcesses }: RunSettings,
): Promise<void> {
  const { session } = sandbox;
  const { signal, result } = recorder;
  const alive = await runStep("Listing the agent's processes", signal, () => session.processes());
  const left = alive.filter(({ phase }) => phase === "run");
  const processes = left.slice(0, MAX_LISTED_PROCESSES).map(({ pid, command }) => ({ pid, command }));
  result.agentProcesses = { count: left.length, killed: killAgentProcesses, processes };

  await recorder.withLog("collect", (log) => runCollectHooks(sandbox, log, recorder));
  if (killAgentProcesses) {
    await runStep("Killing the agent's processes", signal, () => killAgent(sandbox, agent));
  }
}
