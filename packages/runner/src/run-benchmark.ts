import { setMaxListeners } from "node:events";
import { resolve } from "node:path";
import { createPool, messageOf } from "@paddock/core";
import { onAbort } from "@paddock/core/provider";
import pMap from "p-map";
import { runAttempt } from "./attempt/run-attempt.js";
import type { RunEvent } from "./events.js";
import { FORMAT_VERSION, type RunSummary } from "./output/records.js";
import { defaultOutputDir, RunFolder } from "./output/run-folder.js";
import { Tally } from "./output/tally.js";
import type { RunContext } from "./run-context.js";
import { identityOf, type RunOptions, settingsOf } from "./run-options.js";
import { findTasks, type TaskLocation } from "./task/find-tasks.js";

const DEFAULT_TASK_CONCURRENCY = 4;
const MAX_NAMED_FOLDERS = 10;

function skippedWarning(folders: readonly string[]): RunEvent {
  const names = folders.slice(0, MAX_NAMED_FOLDERS).join(", ") + (folders.length > MAX_NAMED_FOLDERS ? ", …" : "");
  return { type: "warning", message: `Skipped ${folders.length} folder(s) with no task.toml: ${names}` };
}

/**
 * Runs and scores every task, each in a sandbox of its own. A task's failure is its result. It rejects for options that
 * no task could run with, before anything is created, and when a result cannot be saved, after closing every sandbox.
 */
export async function runBenchmark(options: RunOptions): Promise<RunSummary> {
  const settings = await settingsOf(options);
  const { tasks, skipped } = await findTasks(options.benchmark);
  const pool = createPool({ limit: options.providerLimit, opensPerSecond: options.envOpenQps || undefined });
  const folder = await RunFolder.create(options.outputDir ?? defaultOutputDir(), {
    formatVersion: FORMAT_VERSION,
    createdAt: new Date().toISOString(),
    benchmark: resolve(options.benchmark),
    taskCount: tasks.length,
    attemptsPerTask: 1,
    identity: identityOf(settings, options.harnessParams),
  });

  const controller = new AbortController();
  const { signal } = controller;
  setMaxListeners(0, signal);
  const stopListening = onAbort(options.signal, (reason) => controller.abort(reason));
  let fault: { error: unknown } | undefined;
  const stopFor = (error: unknown): void => {
    fault ??= { error };
    controller.abort(error);
  };
  const emit = (event: RunEvent): void => {
    try {
      options.onEvent?.(event);
    } catch (error) {
      stopFor(error);
    }
  };
  const run: RunContext = { ...settings, pool, outputDir: folder.dir, signal, emit };
  const tally = new Tally();
  const runAndSave = async (task: TaskLocation): Promise<void> => {
    if (signal.aborted) return;
    const result = await runAttempt(task, 1, run);
    await folder.append(result);
    tally.add(result);
    emit({ type: "attempt-finished", result });
  };

  emit({ type: "run-started", outputDir: folder.dir, attempts: tasks.length });
  if (skipped.length > 0) emit(skippedWarning(skipped));
  const concurrency = options.taskConcurrency ?? DEFAULT_TASK_CONCURRENCY;
  await pMap(tasks, (task) => runAndSave(task).catch(stopFor), { concurrency });
  stopListening();
  await pool.close().catch((error: unknown) => emit({ type: "warning", message: messageOf(error) }));
  await folder.close();
  if (fault) throw fault.error;

  const summary = tally.summarise({ outputDir: folder.dir, interrupted: signal.aborted, attempts: tasks.length });
  await folder.writeSummary(summary);
  return summary;
}
