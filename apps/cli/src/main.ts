#!/usr/bin/env node
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Command, CommanderError } from "commander";
import { EXIT_CODES, reportFailure } from "./exit-codes.js";
import { INSTALL_DIR } from "./install-dir.js";
import { flushOutput } from "./output/print.js";

/** In the order of the help. A call loads only its own command, so that a light one starts as fast as Node does. */
const COMMANDS = new Map<string, () => Promise<{ register(program: Command): void }>>([
  ["run", () => import("./commands/run.js")],
  ["report", () => import("./commands/report.js")],
  ["compare", () => import("./commands/compare.js")],
  ["regrade", () => import("./commands/regrade.js")],
  ["task", () => import("./commands/task.js")],
  ["exec", () => import("./commands/exec.js")],
  ["shell", () => import("./commands/shell.js")],
  ["serve", () => import("./commands/serve.js")],
  ["list", () => import("./commands/list.js")],
  ["config", () => import("./commands/config.js")],
  ["conformance", () => import("./commands/conformance.js")],
  ["doctor", () => import("./commands/doctor.js")],
  ["ps", () => import("./commands/ps.js")],
  ["gc", () => import("./commands/gc.js")],
  ["create-provider", () => import("./commands/create-provider.js")],
]);

const HELP = `
Examples:
  paddock run examples/benchmark oracle
  paddock exec --env docker --env-params '{"image": "python:3.13-slim"}' -- python -V
  paddock config docs env docker

Exit codes: 0 done, 1 a failure, 2 a usage error or invalid params, 130 interrupted.`;

async function main(): Promise<void> {
  const { version } = JSON.parse(readFileSync(join(INSTALL_DIR, "package.json"), "utf8"));
  const program = new Command("paddock")
    .description("Runs agents and benchmarks in sandboxes, on any provider.")
    .version(version)
    .showHelpAfterError("Add --help for the usage and examples.")
    .addHelpText("after", HELP)
    .exitOverride();
  const named = COMMANDS.get(process.argv[2] ?? "");
  for (const load of named ? [named] : COMMANDS.values()) (await load()).register(program);
  await program.parseAsync();
}

// A closed pipe, as after `| head`, must not stop the clean-up.
process.stderr.on("error", () => {});
let stdoutFault: Error | undefined;
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") stdoutFault = error;
});

try {
  await main();
} catch (error) {
  if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? 0 : EXIT_CODES.usageError;
  else await reportFailure(error);
}
await flushOutput();
if (stdoutFault) await reportFailure(stdoutFault);
// A harness module that ignored its time-out may still hold the event loop.
process.exit();
