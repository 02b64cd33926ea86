import type { Readable, Writable } from "node:stream";

/** A string runs in a shell. An array is argv, taken literally. */
export type Command = string | readonly string[];

/** Text (written as UTF-8), bytes, or a stream of either. */
export type InputData = string | Uint8Array | AsyncIterable<string | Uint8Array>;

export interface CommandOptions {
  /** Resolved against the session's `workdir`. */
  cwd?: string;
  /** Added to the session's variables for this command alone. */
  env?: Readonly<Record<string, string>>;
  /** A name, a uid or `uid:gid`. Needs `capabilities.users`. */
  user?: string | number;
  /** The shell for a string command, `sh` by default. `-c` and the command follow it: `["bash", "-l"]` is a login shell. */
  shell?: string | readonly string[];
  /** Kills the whole process tree after this long. There is no default. */
  timeoutMs?: number;
  /**
   * Kills the whole process tree, then rejects with the signal's reason. A reason that was passed through
   * `keepingBackground` leaves the command's background processes running.
   */
  signal?: AbortSignal;
}

export interface OutputChunk {
  stream: "stdout" | "stderr";
  bytes: Uint8Array;
  /** The same bytes as text. A character that is split between two chunks comes whole, in the second. */
  text: string;
}

export interface ExecOptions extends CommandOptions {
  /** Without it the command reads end of file at once. */
  stdin?: InputData;
  /** The cap on each stream, 10 MiB by default. Past it, the head and the tail are kept. */
  maxOutputBytes?: number;
  /** Receives all output as it arrives, past the cap too. If it throws, the command is killed and `exec` rejects. */
  onOutput?: (chunk: OutputChunk) => void;
  /** Sends both streams to this file in the sandbox, as `>path 2>&1` does, instead of returning them. */
  outputPath?: string;
  /**
   * Runs a string with the session's own copies of `sh`, `cat`, `chmod`, `chown`, `ln`, `mkdir`, `readlink`, `rm`,
   * `stat`, `tar` and `tr`, which replacing the image's programs does not affect. `$PADDOCK_TOOLS_DIR` is their folder,
   * or empty if the session has none. The script must use absolute paths and leave nothing running. It takes no `cwd`,
   * `env`, `shell`, `stdin` or `outputPath`.
   */
  ownTools?: boolean;
}

export type Outcome = "exited" | "timeout" | "out-of-memory" | "killed";

export interface ExitStatus {
  outcome: Outcome;
  /** Null unless the outcome is `exited`. */
  exitCode: number | null;
  /** Set for `killed` if the signal came from inside the sandbox, and is known. */
  signalNumber?: number;
  durationMs: number;
}

export interface ExecResult extends ExitStatus {
  /** Decoded as UTF-8, with U+FFFD for invalid bytes. */
  stdout: string;
  stderr: string;
  stdoutBytes: Uint8Array;
  stderrBytes: Uint8Array;
  truncated: { stdout: boolean; stderr: boolean };
}

export interface TerminalSize {
  columns: number;
  rows: number;
}

export interface SpawnOptions extends CommandOptions {
  /** Runs the command on a terminal, where all output arrives on `stdout`. Needs `capabilities.pty`. */
  pty?: boolean | TerminalSize;
}

export interface ProcessHandle {
  readonly stdin: Writable;
  /** Read or `resume()` both streams: a full one holds the process back. */
  readonly stdout: Readable;
  readonly stderr: Readable;
  /** Resolves when the command exits. Rejects as `exec` does. */
  wait(): Promise<ExitStatus>;
  /**
   * Kills the whole process tree, and resolves when it is dead. `keepBackground` spares the processes that were put in
   * the background, and those that listen on a socket, the spawned process included.
   */
  kill(options?: { keepBackground?: boolean }): Promise<void>;
  /** Throws `unsupported` unless the process has a `pty`. */
  resize(size: TerminalSize): Promise<void>;
}
