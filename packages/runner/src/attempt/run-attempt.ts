import type { AttemptResult } from "../output/records.js";
import { beginTry, saveReplacedResult } from "../output/tries.js";
import type { RunContext } from "../run-context.js";
import { AttemptRecorder } from "./attempt-recorder.js";
import { deservesRetry, pauseBeforeRetry } from "./retries.js";
import { runTry } from "./run-try.js";
import type { TaskJob } from "./task-job.js";

/** Tries until a result stands. Rejects only if the output folder cannot be written. */
export async function runAttempt(job: TaskJob, attempt: number, run: RunContext): Promise<AttemptResult> {
  const task = job.location.name;
  for (let retries = 0; ; retries++) {
    const recorder = new AttemptRecorder(task, attempt, run);
    recorder.result.earlierTries = await beginTry(run.outputDir, recorder.result.logDir);
    await runTry(job, recorder, run);
    const result = recorder.finish();
    if (!result.error || retries >= run.retries || !deservesRetry(result, recorder.fault, run)) return result;
    run.emit({ type: "attempt-retried", task, attempt, error: result.error });
    await pauseBeforeRetry(retries, run.signal);
    if (run.signal.aborted) return result;
    await saveReplacedResult(run.outputDir, result);
  }
}
