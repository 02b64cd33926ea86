import { quoteShell } from "@paddock/core";
import { checkTasks, initTask } from "@paddock/runner";
import type { Command } from "commander";
import { EXIT_CODES } from "../exit-codes.js";
import { refuseUnenforceable, selectEnvironment } from "../input/environment-options.js";
import { parseCount } from "../input/flag-values.js";
import { addTaskRunOptions, type TaskRunFlags, taskRunOptionsOf } from "../input/task-run-options.js";
import { addTimeoutOptions } from "../input/timeout-options.js";
import { withInterruption } from "../interruption.js";
import { printJson, printMessage, printText } from "../output/print.js";
import { createCheckProgressPrinter, printTasksCheck } from "../output/task-check.js";

const HELP = `
Examples:
  paddock task init my-task
  paddock task check my-task`;

const INIT_HELP = `
The task names no image and needs only a shell.

Example:
  paddock task init tasks/my-task && paddock task check tasks/my-task`;

const CHECK_HELP = `
The exit code is 0 if the oracle passes every attempt at every task, and nop passes none. A solution or tests that the
agent can read, and tests that need the network, are warnings.

Examples:
  paddock task check examples/benchmark
  paddock task check ./tasks --env docker --attempts 5`;

async function init(folder: string, { json }: { json?: boolean }): Promise<void> {
  const path = await initTask(folder);
  if (json) return printJson({ path });
  printText(path);
  printMessage(`Next: edit its files, and run: paddock task check ${quoteShell(folder)}`);
}

async function check(benchmark: string, flags: TaskRunFlags & { attempts?: number }): Promise<void> {
  const environment = await selectEnvironment(flags);
  refuseUnenforceable(environment);
  const options = { ...taskRunOptionsOf(flags, environment), benchmark, attempts: flags.attempts };
  await withInterruption(async (signal) => {
    const result = await checkTasks({ ...options, signal, onEvent: createCheckProgressPrinter() });
    (flags.json ? printJson : printTasksCheck)(result);
    if (result.unsound > 0) process.exitCode = EXIT_CODES.failure;
  });
}

export function register(program: Command): void {
  const task = program
    .command("task")
    .description("write a new task, or check that tasks are sound")
    .addHelpText("after", HELP);
  task
    .command("init")
    .description("write a small, working task to make your own")
    .argument("<folder>", "a new or empty folder, whose name is the task's")
    .option("--json", "print JSON")
    .addHelpText("after", INIT_HELP)
    .action(init);
  addTimeoutOptions(addTaskRunOptions(task.command("check")), ["environment-build", "agent", "verifier"])
    .description("check that the oracle always passes and nop never does")
    .argument("<tasks>", "a task's folder, a folder of them, or a dataset")
    .option("--attempts <n>", "attempts of the oracle, and of nop, at each task (default: 3)", parseCount)
    .option("--output <dir>", "a new folder for the runs (default: a new one in paddock-runs)")
    .option("--json", "print JSON")
    .addHelpText("after", CHECK_HELP)
    .action(check);
}
