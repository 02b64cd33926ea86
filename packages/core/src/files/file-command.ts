import type { Writable } from "node:stream";
import type { InputData } from "../contract/commands.js";
import type { FileOptions } from "../contract/files.js";
import { PaddockError, type PaddockErrorCode } from "../errors.js";
import type { CommandHost } from "../session/command-host.js";
import { openInput } from "../session/input.js";
import { OutputCollector, textOf } from "../session/output-collector.js";
import { startShellCommand } from "../session/shell-command.js";

const MAX_QUOTED_ERROR_BYTES = 600;

/** A file script names its fault by its exit code, so no message in any language is ever parsed. */
export const EXIT = { missing: 80, denied: 81, folder: 82, notFolder: 83, special: 84 };

const FAULTS: Record<number, [PaddockErrorCode, string]> = {
  [EXIT.missing]: ["file_not_found", "it does not exist"],
  [EXIT.denied]: ["permission_denied", "permission is denied"],
  [EXIT.folder]: ["is_directory", "it is a folder"],
  [EXIT.notFolder]: ["not_directory", "a part of the path is not a folder"],
  [EXIT.special]: ["io_error", "it is not a regular file"],
};

/** `$p` is the absolute path. `check_parents` leaves the nearest ancestor that exists in `$up`. */
const PRELUDE = `p=$1
check_parents() {
  up=$p; while up=\${up%/*}; [ -n "$up" ] && [ ! -e "$up" ]; do :; done
  [ -d "$up/" ] || exit ${EXIT.notFolder}; [ -x "$up/" ] || exit ${EXIT.denied}
}
missing() { check_parents; exit ${EXIT.missing}; }
make_parents() {
  check_parents; [ -w "$up/" ] || exit ${EXIT.denied}
  [ "$up" = "\${p%/*}" ] || mkdir -p "\${p%/*}" || exit 1
}
enter() {
  [ -e "$p" ] || missing; [ -d "$p" ] || exit ${EXIT.notFolder}
  [ -r "$p" ] && cd "$p" || exit ${EXIT.denied}
}
`;

export interface FileCommand extends FileOptions {
  /** Completes "Cannot …", such as `read`. */
  action: string;
  path: string;
  script: string;
  /** The script's `$2` and on. */
  more?: readonly string[];
  input?: InputData;
  /** If it fails, the script is killed and the call rejects with that error. */
  output?: Writable;
}

export function fileError(code: PaddockErrorCode, action: string, path: string, reason: string): PaddockError {
  return new PaddockError(code, `Cannot ${action} ${JSON.stringify(path)}: ${reason}`);
}

/** Runs a script on one path in the sandbox, and turns its failure into a typed error. */
export async function runFileCommand(host: CommandHost, command: FileCommand): Promise<void> {
  const { action, path, output = new OutputCollector(0) } = command;
  const stderr = new OutputCollector(MAX_QUOTED_ERROR_BYTES);
  const input = openInput(command.input);
  // The output can fail before there is a command to kill.
  const outputFailure = new Promise<unknown>((resolve) => output.on("error", resolve));
  try {
    const { running } = await startShellCommand(host, {
      ownCode: PRELUDE + command.script,
      argv: [path, ...(command.more ?? [])],
      cwd: "/",
      env: {},
      user: host.userOf(command.user),
      signal: command.signal,
      stdin: input.stdin,
      outputs: { stdout: output, stderr },
      framesStdout: true,
    });
    input.onFailure((error) => running.abort(error));
    outputFailure.then((error) => running.abort(error));
    const { outcome, exitCode } = await running.status;
    if (output.errored) throw output.errored;
    if (exitCode === 0) return;
    const said = JSON.stringify(textOf(stderr.bytes()).trim());
    const [code, reason] = FAULTS[exitCode ?? 0] ?? ["io_error", exitCode === null ? `the copy was ${outcome}` : said];
    throw fileError(code, action, path, reason);
  } finally {
    input.release();
  }
}

/** The same, for a script whose whole output is wanted. */
export async function readFileCommand(host: CommandHost, command: FileCommand, maxBytes: number): Promise<Uint8Array> {
  const output: OutputCollector = new OutputCollector(maxBytes, () => {
    if (output.isTruncated) output.destroy(tooLarge(command.action, command.path, maxBytes));
  });
  await runFileCommand(host, { ...command, output });
  return output.bytes();
}

export function tooLarge(action: string, path: string, maxBytes: number): PaddockError {
  return fileError("too_large", action, path, `it is past the limit of ${maxBytes} bytes`);
}
