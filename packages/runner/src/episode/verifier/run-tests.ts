import { posix } from "node:path";
import { type ExitStatus, quoteShell, type ResolvedSpec } from "@paddock/core";
import type { LogFile } from "../../output/log-file.js";
import { TaskError } from "../../task-error.js";
import type { AttemptRecorder } from "../recorder.js";
import { describeExit } from "../sandbox/describe-exit.js";
import { orWarn } from "../sandbox/or-warn.js";
import { TEST_OUTPUT } from "../sandbox/save-logs.js";
import { runStep } from "../sandbox/step.js";
import type { TaskSandbox } from "../sandbox/task-sandbox.js";
import { warnAboutExitedServices } from "../services/exited-services.js";
import { type Diagnostics, readDiagnostics } from "./diagnostics.js";
import { findScoreWarnings } from "./find-score-warnings.js";
import PREPARE_TESTS from "./prepare-tests.sh";
import { readReward } from "./read-reward.js";

export interface TestRequest {
  sandbox: TaskSandbox;
  spec: ResolvedSpec;
  recorder: AttemptRecorder;
  log: LogFile;
  /** Throws if the sandbox can no longer be trusted with the tests or the reward. */
  checkDiagnostics?(diagnostics: Diagnostics): void;
  onInstallError?(error: unknown): void;
}

/** Resolves to the command that runs the tests: the task's, or else those that a verifier's own image brought. */
async function installTests(sandbox: TaskSandbox, signal: AbortSignal): Promise<string[]> {
  const { dirs, task } = sandbox;
  const entry = `${dirs.tests}/test.sh`;
  await sandbox.runAdminScript("Finding the tests", PREPARE_TESTS, signal, [
    `${dirs.logs}/verifier`,
    task.tests ? "" : entry,
  ]);
  return task.tests ? sandbox.installScripts(task.tests, dirs.tests, signal) : [sandbox.shell, "-c", quoteShell(entry)];
}

/** As in Harbor, the output goes straight to a file, which the tests may read while they run. */
async function execute(command: string[], { sandbox, recorder, log }: TestRequest): Promise<ExitStatus> {
  const { user, timeout_sec } = sandbox.task.config.verifier;
  const outputPath = posix.join(sandbox.dirs.logs, TEST_OUTPUT);
  const onOutput = ({ text }: { text: string }): void => log.write(text);
  const options = { maxOutputBytes: 0, onOutput, signal: recorder.signal };
  try {
    return await sandbox.exec(command, { ...options, user, timeoutMs: timeout_sec * 1000, outputPath });
  } finally {
    const script = `p=${quoteShell(outputPath)}; [ -L "$p" ] || [ ! -f "$p" ] || cat "$p"`;
    await orWarn("Reading the tests' output", recorder, () =>
      runStep("The call", recorder.signal, (signal) =>
        sandbox.session.exec(script, { ...options, ownTools: true, user: sandbox.adminUser, signal }),
      ),
    );
  }
}

/** Runs the tests and reads the reward. Their exit code is ignored. */
export async function runTests(request: TestRequest): Promise<Record<string, number>> {
  const { sandbox, spec, recorder, log, checkDiagnostics } = request;
  const step = <T>(name: string, work: (signal: AbortSignal) => Promise<T>): Promise<T> =>
    runStep(name, recorder.signal, work);
  const takeDiagnostics = async (): Promise<Diagnostics> => {
    const diagnostics = await step("Reading the sandbox's state", (signal) => readDiagnostics(sandbox, signal));
    checkDiagnostics?.(diagnostics);
    return diagnostics;
  };
  const before = await takeDiagnostics();
  const command = await step("Installing the tests", (signal) => installTests(sandbox, signal)).catch(
    (error: unknown) => {
      request.onInstallError?.(error);
      throw error;
    },
  );
  const status = await execute(command, request);
  const after = await takeDiagnostics();
  const scoreWarnings = await step("Reading the blocked traffic", () =>
    findScoreWarnings({ sandbox, spec, before, after }),
  );
  for (const { code, message } of scoreWarnings) recorder.warnAboutScore(code, message);
  await warnAboutExitedServices(sandbox.session, recorder, "by the end of the tests");

  const causes = scoreWarnings.map(({ message }) => `${message}. `).join("");
  if (status.outcome === "timeout") {
    const limit = `verifier.timeout_sec (${sandbox.task.config.verifier.timeout_sec} s)`;
    throw new TaskError("verifier_timeout", `test.sh exceeded ${limit}. ${causes}${log.excerpt()}`);
  }
  const rewards = await step("Reading the reward", (signal) => readReward(sandbox, signal));
  if (!rewards) {
    const missing = "wrote no reward.txt or reward.json in $PADDOCK_LOGS_DIR/verifier";
    throw new TaskError("reward_missing", `test.sh ${describeExit(status)} and ${missing}. ${causes}${log.excerpt()}`);
  }
  if (status.outcome !== "exited") recorder.warn(`test.sh ${describeExit(status)} after it wrote a reward`);
  return rewards;
}
