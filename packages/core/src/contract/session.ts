import type { Command, ExecOptions, ExecResult, InputData, ProcessHandle, SpawnOptions } from "./commands.js";
import type {
  Capabilities,
  DroppedHint,
  Endpoint,
  KeptSandbox,
  NetworkEvents,
  NetworkPolicyInput,
  Phase,
  ReverseEndpoint,
  Usage,
} from "./environment.js";
import type {
  DownloadOptions,
  FileEntry,
  FileOptions,
  FileStat,
  ReadFileOptions,
  RemoveOptions,
  ShareFolderOptions,
  WriteFileOptions,
} from "./files.js";

export interface SessionProcess {
  pid: number;
  /** Its command line, cut at 512 bytes. */
  command: string;
  /** The phase of the call that started it. */
  phase: Phase;
}

/** Replaces a phase's own settings until the next `enterPhase`. */
export interface PhaseOverrides {
  /** One that differs from the phase's is checked as by `setNetworkPolicy`. */
  network?: NetworkPolicyInput;
  /** They apply on top of `env_variables`. */
  env?: Record<string, string>;
}

export interface SnapshotOptions {
  /** Leaves it for later processes, until someone removes it. */
  keep?: boolean;
  /** The session's `lifetime_seconds` by default. A kept snapshot has none. */
  lifetimeSeconds?: number;
}

/**
 * A sandbox's files, without its processes. Unless it is kept, it is removed when this process or its lifetime ends.
 */
export interface Snapshot extends AsyncDisposable {
  /** The value for `setup.snapshot`. */
  readonly id: string;
  /** Idempotent. Sessions that were opened from it go on. Disposing calls it, unless the snapshot is kept. */
  remove(): Promise<void>;
}

/** The commands, files and endpoints of one container. */
export interface SandboxAccess {
  /**
   * Resolves when the command exits; its background children live on. A non-zero exit is a result. Throws
   * `file_not_found` for a missing `cwd`, and `too_large` for an argument or a variable past 128 KiB.
   */
  exec(command: Command, options?: ExecOptions): Promise<ExecResult>;
  /** Resolves when the command has started. */
  spawn(command: Command, options?: SpawnOptions): Promise<ProcessHandle>;

  /** Creates the parents. Paths are literal: no globs and no `~`. */
  writeFile(path: string, data: InputData, options?: WriteFileOptions): Promise<void>;
  readFile(path: string, options?: ReadFileOptions): Promise<Uint8Array>;
  readText(path: string, options?: ReadFileOptions): Promise<string>;
  /** Copies a file or a tree to `remotePath` itself, merging into a folder that exists. Links stay links. */
  upload(localPath: string, remotePath: string, options?: FileOptions): Promise<void>;
  /** The reverse of `upload`. Throws `unsafe_archive` rather than write outside `localPath`. */
  download(remotePath: string, localPath: string, options?: DownloadOptions): Promise<void>;
  /** Does not follow a link. */
  stat(path: string, options?: FileOptions): Promise<FileStat>;
  /** Sorted by name. */
  list(path: string, options?: FileOptions): Promise<FileEntry[]>;
  remove(path: string, options?: RemoveOptions): Promise<void>;

  /** How the host reaches a server on this port in the sandbox. */
  endpoint(port: number): Promise<Endpoint>;
}

export interface ServiceLogOptions {
  /** How much of the end to read: 1 MiB by default, and 8 MiB at most. */
  maxBytes?: number;
}

export interface ServiceLog {
  text: string;
  bytes: Uint8Array;
  /** True if earlier output was left out. */
  truncated: boolean;
}

/**
 * One container of a session's group. Commands and files need a shell in its image, and throw `service_stopped` when it
 * is not running. Only `download` works without either, and then reads as root. In a side service, commands get its own user and variables, and none of the session's.
 */
export interface Service extends SandboxAccess {
  readonly name: string;
  /** Relative paths and `cwd` resolve against it. */
  readonly workdir: string;
  /** The end of what its program wrote to stdout and stderr. It also works after the program has exited. */
  log(options?: ServiceLogOptions): Promise<ServiceLog>;
  /** A side service's exit code, also while it waits to restart. Undefined while its program runs, and for `main`. */
  exitCode(): Promise<number | undefined>;
  /** Kills its processes for good. The other services go on, also when this one is `main`. Idempotent. */
  stop(): Promise<void>;
}

/**
 * One sandbox. Every call may throw `session_closed`, `session_lost` or `session_expired`. File calls also throw
 * `file_not_found`, `permission_denied`, `is_directory`, `not_directory`, `too_large` and `io_error`.
 */
export interface EnvironmentSession extends SandboxAccess, AsyncDisposable {
  readonly id: string;
  /** Relative paths and `cwd` resolve against it. */
  readonly workdir: string;
  /**
   * Where a caller puts folders of its own, such as `tests`: `/` in an isolated sandbox, and else a folder that is
   * removed with the session.
   */
  readonly rootDir: string;
  readonly capabilities: Capabilities;
  readonly phase: Phase;
  readonly droppedHints: readonly DroppedHint[];
  /** Set when the `keep` param is. */
  readonly kept: KeptSandbox | undefined;
  /** The names of the group's services, with `main` first. Empty without `setup.services`. */
  readonly services: readonly string[];

  /** One of `services`. The session's own calls go to `main`. Throws `invalid_spec` for any other name. */
  service(name: string): Service;

  /** The live processes that this session's calls started. */
  processes(): Promise<SessionProcess[]>;
  /** Kills those processes, or only the ones that were started in one phase. */
  killProcesses(filter?: { phase?: Phase }): Promise<void>;

  /**
   * Makes a large folder that never changes, such as a program, available in the sandbox, and resolves to its path.
   * Sessions with the same `sharedStore` get one read-only copy where the provider can do that, and else an upload each.
   */
  shareFolder(localPath: string, options: ShareFolderOptions): Promise<string>;

  /**
   * Lets programs in the sandbox reach this port of the host's 127.0.0.1, under every network policy, and nothing else
   * on the host. Each call opens a new one. Throws `unsupported` without the capability `reverseEndpoints`.
   */
  reverseEndpoint(port: number): Promise<ReverseEndpoint>;
  /**
   * Applies the phase's network policy, resources and variables. A phase can be entered more than once. After
   * `phase_failed` the session runs nothing more.
   */
  enterPhase(phase: Phase, overrides?: PhaseOverrides): Promise<void>;
  /**
   * Holds until the next `enterPhase`. Throws `unsupported`, with no change, for a policy that cannot be enforced, and
   * under `lock_network_policy`.
   */
  setNetworkPolicy(policy: NetworkPolicyInput): Promise<void>;
  /** What was blocked so far. It can still be read after `close`. */
  networkEvents(): Promise<NetworkEvents>;
  /** Null in each field where the provider cannot tell. */
  usage(): Promise<Usage>;
  /** Saves the file system as a source for new sessions. The snapshot outlives this session. */
  snapshot(options?: SnapshotOptions): Promise<Snapshot>;

  /** Resolves when the sandbox is gone. Idempotent and bounded in time; after `close_failed`, a new call tries again. */
  close(): Promise<void>;
}
