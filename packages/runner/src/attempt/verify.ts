import { isPaddockError } from "@paddock/core";
import type { LogFile } from "../output/log-file.js";
import { TaskError } from "../task-error.js";
import { describeExit } from "./describe-exit.js";
import { parseReward } from "./parse-reward.js";
import { runStep } from "./step.js";
import type { TaskSandbox } from "./task-sandbox.js";

const MAX_REWARD_BYTES = 64 * 1024;

async function readReward(sandbox: TaskSandbox, signal: AbortSignal): Promise<Record<string, number> | undefined> {
  const { session, dirs, adminUser: user } = sandbox;
  const entries = await session.list(`${dirs.logs}/verifier`, { user, signal }).catch((error: unknown) => {
    if (isPaddockError(error, "file_not_found") || isPaddockError(error, "not_directory")) return [];
    throw error;
  });
  for (const name of ["reward.json", "reward.txt"] as const) {
    const type = entries.find((entry) => entry.name === name)?.type;
    if (type === undefined) continue;
    // A pipe would never end, and a link would be read with more rights than its maker had.
    if (type !== "file") throw new TaskError("reward_invalid", `${name} is not a regular file`);
    try {
      const path = `${dirs.logs}/verifier/${name}`;
      return parseReward(name, await session.readFile(path, { user, signal, maxBytes: MAX_REWARD_BYTES }));
    } catch (error) {
      if (!isPaddockError(error, "too_large")) throw error;
      throw new TaskError("reward_invalid", `${name} is larger than the limit of ${MAX_REWARD_BYTES / 1024} KiB`);
    }
  }
  return undefined;
}

/** Runs the tests and reads what they scored. Their exit code means nothing. */
export async function verify(
  sandbox: TaskSandbox,
  log: LogFile,
  { signal, warn }: { signal: AbortSignal; warn(message: string): void },
): Promise<Record<string, number>> {
  const { tests, config } = sandbox.task;
  const { user, timeout_sec } = config.verifier;
  const command = await runStep("Installing the tests", signal, async (stepSignal) => {
    if (!tests) return sandbox.adoptImageTests(stepSignal);
    await sandbox.clearForVerifier(stepSignal);
    return sandbox.installScripts(tests, sandbox.dirs.tests, stepSignal);
  });
  const status = await sandbox.runLogged(command, log, { user, timeoutMs: timeout_sec * 1000, signal });
  if (status.outcome === "timeout") {
    throw new TaskError("verifier_timeout", `test.sh passed verifier.timeout_sec (${timeout_sec} s). ${log.excerpt()}`);
  }
  const rewards = await runStep("Reading the reward", signal, (stepSignal) => readReward(sandbox, stepSignal));
  if (!rewards) {
    const missing = "wrote no reward.txt or reward.json in $PADDOCK_LOGS_DIR/verifier";
    throw new TaskError("reward_missing", `test.sh ${describeExit(status)} and ${missing}. ${log.excerpt()}`);
  }
  if (status.outcome !== "exited") warn(`test.sh ${describeExit(status)} after it wrote a reward`);
  return rewards;
}
