import { type Command, InvalidArgumentError } from "commander";
import { selectEnvironment } from "../input/environment-options.js";
import { parseAmount } from "../input/flag-values.js";
import { addSandboxOptions, inOneSandbox, type SandboxOptions } from "../one-sandbox.js";
import { relay } from "../relay.js";

const HELP = `
The command runs under the run phase's policy. Its words are taken literally: use sh -c for pipes.
The exit code is the command's, 124 after a time-out, or 137 if it was killed.

Examples:
  paddock exec -- sh -c 'echo hello | wc -c'
  paddock exec --env docker --env-params '{"image": "python:3.13-slim", "network_policy": "no-network"}' -- python - < main.py`;

function parseTimeoutMs(text: string): number {
  const seconds = parseAmount(text);
  if (seconds === 0) throw new InvalidArgumentError("Leave it out for no time-out.");
  return Math.ceil(seconds * 1000);
}

async function exec(argv: string[], options: SandboxOptions & { timeout?: number }): Promise<void> {
  const { cwd, user, timeout: timeoutMs } = options;
  await inOneSandbox(await selectEnvironment(options), async (session, signal) =>
    relay(await session.spawn(argv, { cwd, user, timeoutMs, signal }), { isRaw: false }),
  );
}

export function register(program: Command): void {
  addSandboxOptions(program.command("exec"))
    .description("run one command in a fresh sandbox")
    .usage("[options] -- <command...>")
    .argument("<command...>", "the program and its arguments")
    .option("--timeout <seconds>", "kill the command after this long", parseTimeoutMs)
    .addHelpText("after", HELP)
    .action(exec);
}
