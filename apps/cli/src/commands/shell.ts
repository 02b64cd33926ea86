import { type EnvironmentSession, PaddockError, type SpawnOptions, type TerminalSize } from "@paddock/core";
import type { Command } from "commander";
import { selectEnvironment } from "../input/environment-options.js";
import { addSandboxOptions, inOneSandbox, type SandboxOptions } from "../one-sandbox.js";
import { relay } from "../relay.js";

const BEST_SHELL = "if command -v bash >/dev/null; then exec bash; else exec sh; fi";
const HELP = `
It starts bash, or else sh, under the run phase's policy. Without a terminal, it reads commands from stdin.

Example:
  paddock shell --env docker --env-params '{"image": "debian:12", "network_policy": "no-network"}'`;

function terminalSize(): TerminalSize {
  return { columns: process.stdout.columns || 80, rows: process.stdout.rows || 24 };
}

async function runOnTerminal(session: EnvironmentSession, options: SpawnOptions): Promise<number> {
  const env = { TERM: process.env.TERM || "xterm" };
  const handle = await session.spawn(BEST_SHELL, { ...options, env, pty: terminalSize() });
  // A resize fails only when the shell has ended, which `relay` reports.
  const resize = (): void => void handle.resize(terminalSize()).catch(() => {});
  process.stdout.on("resize", resize);
  process.stdin.setRawMode(true);
  try {
    return await relay(handle, { isRaw: true });
  } finally {
    process.stdout.off("resize", resize);
    process.stdin.setRawMode(false);
  }
}

async function shell(options: SandboxOptions): Promise<void> {
  const environment = await selectEnvironment(options);
  const { id, capabilities } = environment.provider;
  const isInteractive = process.stdin.isTTY;
  if (isInteractive && !capabilities.pty) {
    throw new PaddockError(
      "unsupported",
      `${id} has no terminal. Use "paddock exec -- sh -i", or choose a provider with --env`,
    );
  }
  await inOneSandbox(environment, async (session, signal) => {
    const spawnOptions = { cwd: options.cwd, user: options.user, signal };
    if (isInteractive) return runOnTerminal(session, spawnOptions);
    return relay(await session.spawn(BEST_SHELL, spawnOptions), { isRaw: false });
  });
}

export function register(program: Command): void {
  addSandboxOptions(program.command("shell"))
    .description("open an interactive shell in a fresh sandbox")
    .addHelpText("after", HELP)
    .action(shell);
}
