import { spawn } from "node:child_process";
import { closeSync, existsSync, mkdirSync, openSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import type { Server } from "node:net";
import { join } from "node:path";
import { STATE_DIR } from "./paths.js";
import { killMatching, processIdentity, readProcFile, signalProcess } from "./processes.js";
import { type Argv, CLEAN_ENV, eventually, fingerprint } from "./run.js";

export interface Daemon {
  name: string;
  argv: Argv;
  env?: Record<string, string>;
  /** No part of the recipe, so it may differ from one checkout to the next. */
  cwd?: string;
  /** Whatever else shapes the daemon. `up` restarts it when this, `argv` or `env` changes. */
  inputs?: unknown;
  isReady(): boolean | Promise<boolean>;
  startLimitMs?: number;
}

interface DaemonRecord {
  pid: number;
  identity: string | undefined;
  recipe: string;
}

/** Inherited by all that a daemon starts, which is how its helpers are found after it was killed. */
const MARKER = "PADDOCK_LAB_DAEMON";

export const daemonFile = (name: string, file = ""): string => join(STATE_DIR, name, file);
const recipeOf = ({ argv, env, inputs }: Daemon) => fingerprint([argv, env, inputs]);

export function liveDaemon(name: string): DaemonRecord | undefined {
  const file = daemonFile(name, "process.json");
  if (!existsSync(file)) return undefined;
  const record: DaemonRecord = JSON.parse(readFileSync(file, "utf8"));
  return record.identity !== undefined && record.identity === processIdentity(record.pid) ? record : undefined;
}

export async function isCurrent(daemon: Daemon): Promise<boolean> {
  return liveDaemon(daemon.name)?.recipe === recipeOf(daemon) && (await daemon.isReady());
}

/** Written whole or not at all, since another process may be reading. */
export function writeJson(file: string, value: unknown): void {
  writeFileSync(`${file}.partial`, JSON.stringify(value), { flush: true });
  renameSync(`${file}.partial`, file);
}

// Node has no public way to hand a listening socket to a program that is not Node.
const descriptorOf = (server: Server) => (server as unknown as { _handle: { fd: number } })._handle.fd;

/** `listener` is handed over as descriptor 3 and closed here. */
export async function startDaemon(daemon: Daemon, listener?: Server): Promise<void> {
  const { name, argv, env, startLimitMs = 90_000 } = daemon;
  mkdirSync(daemonFile(name), { recursive: true });
  const log = openSync(daemonFile(name, "log"), "w");
  const child = spawn(argv[0], argv.slice(1), {
    cwd: daemon.cwd ?? "/",
    detached: true,
    env: { ...CLEAN_ENV, ...env, [MARKER]: name },
    stdio: ["ignore", log, log, listener ? descriptorOf(listener) : "ignore"],
  });
  child.unref();
  const { pid } = child;
  closeSync(log);
  listener?.close();
  if (pid === undefined) throw new Error(`Could not run ${argv[0]}.`);
  writeJson(daemonFile(name, "process.json"), { pid, identity: processIdentity(pid), recipe: recipeOf(daemon) });

  const settled = await eventually(async () => !liveDaemon(name) || (await daemon.isReady()), startLimitMs);
  if (settled && liveDaemon(name)) return;
  await stopDaemon(name);
  const lastLines = readFileSync(daemonFile(name, "log"), "utf8").trim().split("\n").slice(-15).join("\n");
  throw new Error(`The lab's ${name} did not start. Its log ends:\n${lastLines}`);
}

export async function stopDaemon(name: string, signal: NodeJS.Signals = "SIGTERM"): Promise<void> {
  const record = liveDaemon(name);
  if (record) {
    signalProcess(record.pid, signal);
    await eventually(() => !liveDaemon(name), 20_000);
  }
  await killMatching((pid) => isOfDaemon(pid, name));
}

export function isOfDaemon(pid: number, name: string): boolean {
  return readProcFile(pid, "environ").split("\0").includes(`${MARKER}=${name}`);
}
