import { type RunOptions, type RunSummary, runBenchmark } from "@paddock/runner";
import type { Command } from "commander";
import { EXIT_CODES, isWrongCall } from "../exit-codes.js";
import { entryFor } from "../input/config-file.js";
import {
  addEnvironmentOptions,
  type EnvironmentOptions,
  KEEP_OPTION,
  type SelectedEnvironment,
  selectEnvironment,
} from "../input/environment-options.js";
import { collect, type PerProvider, parseAmount, parseCount, perProvider } from "../input/flag-values.js";
import { readParamsFlag } from "../input/read-document.js";
import { withInterruption } from "../interruption.js";
import { printJson } from "../output/print.js";
import { createProgressPrinter } from "../output/run-progress.js";
import { printSummary } from "../output/run-summary.js";

interface RunFlags extends EnvironmentOptions {
  harnessParams?: string;
  taskConcurrency?: number;
  providerLimit?: PerProvider;
  envOpenQps?: PerProvider;
  output?: string;
  passEnv?: string[];
  killAgentProcesses?: boolean;
  json?: boolean;
}

const HELP = `
The exit code is 0 when every task was scored, whatever its reward.

Examples:
  paddock run examples/benchmark oracle
  paddock run ./tasks oracle --env docker --task-concurrency 8 --output runs/oracle
  paddock run ./tasks command my-model --env docker --env-params '{"run_network_policy": "no-network"}' \\
    --harness-params '{"setup": "pip install my-agent", "command": "my-agent < $PADDOCK_INSTRUCTION_FILE"}'
  paddock run ./tasks ./agent.mjs my-model --config paddock.yaml`;

/** A flag wins over the config files, and a later file over an earlier one. */
function pacingOf(
  flags: RunFlags,
  { provider: { id }, configs, installedIds }: SelectedEnvironment,
): Pick<RunOptions, "taskConcurrency" | "providerLimit" | "envOpenQps"> {
  const ids = { id, installedIds };
  const last = (values: (number | null | undefined)[]): number | undefined =>
    values.findLast((value) => value != null) ?? undefined;
  const forProvider = (flag: string, given: PerProvider | undefined, key: "provider_limits" | "env_open_qps") =>
    last([
      ...configs.map(({ path, runtime }) => entryFor(runtime?.[key], `${path}: runtime.${key}`, ids)),
      given?.any,
      entryFor(given?.byId, flag, ids),
    ]);
  return {
    taskConcurrency: last([...configs.map(({ execution }) => execution?.task_concurrency), flags.taskConcurrency]),
    providerLimit: forProvider("--provider-limit", flags.providerLimit, "provider_limits"),
    envOpenQps: forProvider("--env-open-qps", flags.envOpenQps, "env_open_qps"),
  };
}

/** When the params suit none of the tasks, the call itself was wrong. */
function exitCodeOf({ unscored, scored, errorCodes }: RunSummary): number {
  if (unscored === 0) return 0;
  return scored === 0 && Object.keys(errorCodes).every(isWrongCall) ? EXIT_CODES.wrongCall : EXIT_CODES.failure;
}

async function run(benchmark: string, harness: string, model: string | undefined, flags: RunFlags): Promise<void> {
  const environment = await selectEnvironment(flags);
  const { params } = await readParamsFlag("--harness-params", flags.harnessParams ?? "{}");
  await withInterruption(async (signal) => {
    const summary = await runBenchmark({
      benchmark,
      harness,
      harnessParams: params as RunOptions["harnessParams"],
      model,
      env: environment.provider,
      envParams: environment.layers,
      passEnv: flags.passEnv?.flatMap((names) => names.split(",")),
      killAgentProcesses: flags.killAgentProcesses,
      ...pacingOf(flags, environment),
      outputDir: flags.output,
      signal,
      onEvent: createProgressPrinter(),
    });
    if (flags.json) printJson(summary);
    else printSummary(summary);
    process.exitCode = exitCodeOf(summary);
  });
}

export function register(program: Command): void {
  addEnvironmentOptions(program.command("run"))
    .description("run and score a benchmark's tasks, each in a sandbox of its own")
    .argument("<benchmark>", "a Harbor task folder, or a folder of them")
    .argument("<harness>", "oracle, nop, command, or a module that exports { setup?, run }")
    .argument("[model]", "given to the harness, and recorded")
    .option("--harness-params <json|@file>", "the harness's params")
    .option("--task-concurrency <n>", "tasks in flight (default: 4)", parseCount)
    .option("--provider-limit <n|id=n>", "live sandboxes; repeatable", perProvider(parseCount))
    .option(
      "--env-open-qps <n|id=n>",
      "sandboxes opened a second, 0 for no pacing; repeatable",
      perProvider(parseAmount),
    )
    .option("--output <dir>", "a new or empty folder (default: a new one in paddock-runs)")
    .option("--pass-env <name>", "let tasks read this host variable as ${name}; repeatable", collect)
    .option("--kill-agent-processes", "kill what the agent left running before the verifier starts")
    .option(...KEEP_OPTION)
    .option("--json", "print the summary as JSON")
    .addHelpText("after", HELP)
    .action(run);
}
