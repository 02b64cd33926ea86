import type { Command, CommandOptions } from "../contract/commands.js";
import { argumentsOf } from "../shell/arguments.js";
import { checkCommandSize, checkVariables } from "../shell/command-limits.js";
import { resolvePath } from "./call-options.js";
import type { CommandHost } from "./command-host.js";
import type { ShellRequest } from "./shell-command.js";

export type PreparedCommand = Omit<ShellRequest, "stdin" | "outputs" | "framesStdout">;

/** Checks a caller's command, and resolves its options against the session. */
export function prepareCommand(host: CommandHost, command: Command, options: CommandOptions): PreparedCommand {
  const argv = argumentsOf(command, options.shell);
  const env = { ...host.phaseEnv, ...options.env };
  checkVariables(env);
  checkCommandSize(argv, env);
  return {
    argv,
    env,
    cwd: resolvePath(host.driver.workdir, options.cwd ?? "."),
    user: host.userOf(options.user),
    timeoutMs: options.timeoutMs,
    signal: options.signal,
  };
}
