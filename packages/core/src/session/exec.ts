import { StringDecoder } from "node:string_decoder";
import type { Command, ExecOptions, ExecResult } from "../contract/commands.js";
import type { StreamName } from "../shell/resident-shell.js";
import { checkOptions, resolvePath } from "./call-options.js";
import type { CommandHost } from "./command-host.js";
import { openInput } from "./input.js";
import { OutputCollector, textOf } from "./output-collector.js";
import { prepareCommand, prepareOwnScript } from "./prepare-command.js";
import type { RunningCommand } from "./running-command.js";
import { startShellCommand } from "./shell-command.js";

const DEFAULT_MAX_OUTPUT_BYTES = 10 * 1024 * 1024;

export async function exec(host: CommandHost, command: Command, options: ExecOptions): Promise<ExecResult> {
  checkOptions("exec", options);
  const prepared = (options.ownTools ? prepareOwnScript : prepareCommand)(host, command, options);
  if (options.outputPath !== undefined) prepared.outputPath = resolvePath(host.driver.workdir, options.outputPath);
  const { maxOutputBytes = DEFAULT_MAX_OUTPUT_BYTES } = options;
  let { onOutput } = options;
  let running: RunningCommand | undefined;
  const collect = (stream: StreamName): OutputCollector => {
    if (!onOutput) return new OutputCollector(maxOutputBytes);
    const decoder = new StringDecoder();
    return new OutputCollector(maxOutputBytes, (bytes) => {
      try {
        return onOutput?.({ stream, bytes, text: decoder.write(bytes) });
      } catch (error) {
        onOutput = undefined;
        return running?.abort(error);
      }
    });
  };
  const outputs = { stdout: collect("stdout"), stderr: collect("stderr") };
  const input = openInput(options.stdin);
  try {
    ({ running } = await startShellCommand(host, { ...prepared, stdin: input.stdin, outputs, framesStdout: true }));
    input.onFailure((error) => running?.abort(error));
    const status = await running.status;
    const [stdoutBytes, stderrBytes] = [outputs.stdout.bytes(), outputs.stderr.bytes()];
    return {
      ...status,
      stdout: textOf(stdoutBytes),
      stderr: textOf(stderrBytes),
      stdoutBytes,
      stderrBytes,
      truncated: { stdout: outputs.stdout.isTruncated, stderr: outputs.stderr.isTruncated },
    };
  } finally {
    input.release();
  }
}
