import type { Socket } from "node:net";
import type { Readable, Writable } from "node:stream";
import type { PaddockErrorReason } from "../errors.js";
import type { TerminalSize } from "./commands.js";
import type {
  BlockedTraffic,
  DroppedHint,
  Endpoint,
  KeptSandbox,
  NetworkPolicy,
  ProgressEvent,
  Resources,
  Usage,
} from "./environment.js";

/** Byte-exact streams with back-pressure. Both outputs end when the process does, and fail if the transport does. */
export interface DriverProcess {
  /** Ending it gives the process end of file, and leaves the outputs open. */
  stdin: Writable;
  stdout: Readable;
  stderr: Readable;
  /** Frees the host's side of the streams. It need not kill the process. */
  release(): void;
  /**
   * Called when a shell's outputs end early with no error. Return true if the connection was lost and nothing killed
   * the shell, so that it still runs or has exited with 0 at the end of its input. Without this method, core checks
   * whether the shell still runs.
   */
  lostConnection?(): Promise<boolean>;
  /** Set it if output that is still on its way can be lost when the process exits. Core then keeps each shell alive. */
  losesOutputAtExit?: boolean;
}

export interface DriverTerminal {
  input: Writable;
  output: Readable;
  /** The exit code, once `output` has ended. An unknown code is an error. */
  wait(): Promise<number>;
  resize(size: TerminalSize): Promise<void>;
  release(): void;
}

/** The port on the host that a reverse endpoint leads to. */
export interface HostPort {
  /** A new half-open connection. It fails if nothing listens there, and core resets it when the endpoint closes. */
  connect(): Socket;
  /** How many connections the sandbox may hold at once. Close any more as they come. */
  maxConnections: number;
}

export interface DriverListener {
  /** `http://<address>:<port>`, as the sandbox sees it. */
  url: string;
  /** Resolves once new connections are refused. Idempotent. Core also calls it while the sandbox is destroyed. */
  close(): Promise<void>;
}

export interface StartOptions {
  /** Undefined means the session's user. Set only if the provider declares `users`. */
  user: string | undefined;
}

/**
 * One live sandbox, as a provider sees it. Core starts `/bin/sh` through `start` and builds commands, time-outs and
 * files on that. Each optional method is needed exactly when its capability is declared.
 */
export interface SandboxDriver {
  /** An absolute path that exists. */
  workdir: string;
  /** See `EnvironmentSession.rootDir`. `/` by default. */
  rootDir?: string;
  /** True if this one sandbox cannot start a process as root, although the provider declares `users`. */
  lacksRoot?: boolean;
  /** Set when `params.keep` is. */
  kept?: KeptSandbox;
  /** Starts argv with the sandbox's own variables and `params.env_variables`. Never retry a start that may have run. */
  start(argv: readonly string[], options: StartOptions): Promise<DriverProcess>;
  /** Resolves once the sandbox is confirmed gone, even if it already was. Under `params.keep`, it only disconnects. */
  destroy(): Promise<void>;
  /** `networkSwitching`. Resolves when the policy is in force and the connections that it forbids are cut. */
  setNetworkPolicy?(policy: NetworkPolicy): Promise<void>;
  /** `networkEvents`. Resolves when all that was blocked so far has gone to `context.reportBlocked`. */
  flushNetworkEvents?(): Promise<void>;
  /** True if a flush that has begun can finish during `destroy`. A close then does not wait for it first. */
  flushesDuringDestroy?: boolean;
  /** `resizableResources`. Receives the whole set; a missing field means no limit. */
  setResources?(resources: Resources): Promise<void>;
  /** `endpoints`. Core asks once for each port. */
  endpoint?(port: number): Promise<Endpoint>;
  /**
   * `reverseEndpoints`. Listens where only this sandbox can connect, under every policy, and joins each connection to
   * one from `hostPort.connect()`. If the listener fails later, call `context.reportLost`.
   */
  reverseEndpoint?(hostPort: HostPort): Promise<DriverListener>;
  /** `pty`. */
  startTerminal?(
    argv: readonly string[],
    options: StartOptions & { size: TerminalSize; env: Record<string, string> },
  ): Promise<DriverTerminal>;
  /** `usage`. */
  usage?(): Promise<Usage>;
  /** `snapshots`. Saves the file system, and leaves the sandbox running. If it throws, nothing is left. */
  snapshot?(context: SnapshotContext): Promise<DriverSnapshot>;
  /**
   * For a provider that can give sandboxes one read-only copy, when `context.sharedStore` is set. Resolves to the path of
   * the store's folder of that name, which it first fills if no sandbox has. Without it, core uploads a copy.
   */
  shareFolder?(folder: SharedFolder): Promise<string>;
  /** `services`. Core asks once for each name in `setup.services`, and for `main` if there is any. */
  service?(name: string): DriverService;
}

/** One container of a group. For `main`, core uses only `workdir`, `readLog` and `stop`. */
export interface DriverService extends Pick<SandboxDriver, "workdir" | "start" | "startTerminal" | "endpoint"> {
  /** The last bytes that its program wrote to stdout and stderr. It also works after the program has exited. */
  readLog(maxBytes: number): Promise<Uint8Array>;
  /**
   * A tar stream of a file or folder under its own name, read without a command, also after the program has exited.
   * Throws `file_not_found`. Only `main` may lack it.
   */
  readArchive?(path: string, signal: AbortSignal): Promise<AsyncIterable<Uint8Array>>;
  /** Its program's exit code, or undefined while that runs. Only `main` may lack it. */
  exitCode?(): Promise<number | undefined>;
  /** Ends its processes for good, and leaves the rest of the group running. Idempotent. */
  stop(): Promise<void>;
  /** Resolves once it is not running, also if it then restarts. `start` throws `service_stopped` at such a time. */
  whenStopped(signal: AbortSignal): Promise<void>;
}

export interface SharedFolder {
  name: string;
  /** The content as a tar stream, with every entry under `prefix`, and then a link to `prefix` that is called `name`. */
  pack(prefix: string): AsyncIterable<Uint8Array>;
  signal: AbortSignal;
}

export interface SnapshotContext {
  /** Chosen before anything exists, to name the snapshot by. */
  name: string;
  /** Put these on the snapshot. A sandbox that is made from it must not inherit them. */
  labels: Record<string, string>;
  /** True if it is to outlive this process. */
  keep: boolean;
}

export interface DriverSnapshot {
  /** What `setup.snapshot` takes. */
  id: string;
  /** Works after the sandbox is gone, and while sandboxes made from the snapshot live. Idempotent. */
  remove(): Promise<void>;
}

export interface CreateContext {
  /** The session's id, chosen before anything exists. Name the sandbox after it, so that a late one can be found. */
  id: string;
  /** Put these on everything that is created; `ps` and `gc` read them back. */
  labels: Record<string, string>;
  /**
   * Aborted when the open fails or is cancelled, even after `create` has returned, and when a change of phase or
   * policy fails. Destroy such a sandbox even under `keep`.
   */
  signal: AbortSignal;
  /** The resources to create the sandbox with. */
  resources: Resources;
  /** True when only a task asked for `storage_mb`: if it cannot be enforced, call `dropHint` instead of refusing. */
  storageIsHint: boolean;
  /** See `OpenOptions.sharedStore`. */
  sharedStore?: string | undefined;
  /** See `OpenOptions.needsRoot`. */
  needsRoot?: boolean | undefined;
  /** Shell code that kills every process of this session, for a provider whose sandbox has no boundary to destroy. */
  killProcessesScript: string;
  /** Registers a clean-up before the step that it undoes. They run in reverse order, and only if `create` throws. */
  onFailure(cleanUp: () => Promise<void>): void;
  dropHint(hint: DroppedHint): void;
  reportProgress(event: ProgressEvent): void;
  /**
   * Reports blocked traffic. Core adds the phase, merges duplicates and caps the list. `count` is 1 and `firstAt` is
   * now by default.
   */
  reportBlocked(traffic: BlockedTraffic, count?: number, firstAt?: Date): void;
  /**
   * Reports that the sandbox is gone, or something that enforces its policy is. Running and later calls throw
   * `session_lost`. Set `fromInside` only with evidence that the sandbox's own processes ended it.
   */
  reportLost(reason: string, evidence?: { fromInside: boolean; errorReason?: PaddockErrorReason | undefined }): void;
}
