import { randomUUID } from "node:crypto";
import { finished } from "node:stream/promises";
import {
  BARE_SHELL,
  type CreateContext,
  deferred,
  PaddockError,
  quoteShell,
  raceAbort,
  startTimer,
} from "@paddock/core/provider";
import { split } from "shlex";
import { type Engine, type Image, startExec } from "../engine/index.js";
import type { DockerParams } from "../options.js";
import { keepTail } from "./run-script.js";

const HANDOVER_LIMIT_MS = 10_000;
const KILLED_EXIT_CODE = 137;
const LAUNCHER = `command -v "$1" >/dev/null || { echo "$1: not found" >&2; exit 127; }; echo "$0"; exec "$@" </dev/null`;

export interface Startup {
  argv: string[];
  workdir: string;
  /** What an ENTRYPOINT prints when it has done its part and runs its arguments. */
  handoverMark?: string;
}

/** What runs at the start beside PID 1, if anything does. */
export function planStartup({ command, setup }: DockerParams, { Config }: Image, workdir: string): Startup | undefined {
  const own = typeof command === "string" ? split(command) : (command ?? []);
  const entrypoint = setup.image_startup === "none" ? [] : [Config.Entrypoint ?? []].flat();
  const imageWorkdir = Config.WorkingDir || "/";
  const isBareShell = entrypoint.length === 1 && BARE_SHELL.test(entrypoint[0] ?? "");
  if (own.length > 0) {
    // A bare shell would take a program for a script.
    const args = isBareShell && !own[0]?.startsWith("-") ? ["-c", own.map(quoteShell).join(" ")] : own;
    return { argv: [...entrypoint, ...args], workdir: entrypoint.length > 0 ? imageWorkdir : workdir };
  }
  if (setup.image_startup === "command") {
    const argv = [...entrypoint, ...(Config.Cmd ?? [])];
    return argv.length > 0 ? { argv, workdir: imageWorkdir } : undefined;
  }
  if (entrypoint.length === 0 || isBareShell) return undefined;
  // In two halves, so that an ENTRYPOINT that echoes its arguments does not print it.
  const [head, tail] = ["paddock-", randomUUID()];
  const idle = ["sh", "-c", `echo ${head}""${tail}; exec sleep 2147483647`];
  return { argv: [...entrypoint, ...idle], workdir: imageWorkdir, handoverMark: `${head}${tail}` };
}

/**
 * Resolves when the program has started or, with a mark, has handed over. A failure until then fails the open; a later
 * one is a warning, since a command in the sandbox may be its cause. Returns the function that lets go of the program.
 */
export async function runStartup(
  engine: Engine,
  containerId: string,
  { argv, workdir, env, handoverMark }: Startup & { env: Record<string, string> },
  { signal, reportProgress }: Pick<CreateContext, "signal" | "reportProgress">,
): Promise<() => void> {
  const startMark = `paddock-${randomUUID()}`;
  const child = await startExec(engine, containerId, ["/bin/sh", "-c", LAUNCHER, startMark, ...argv], { workdir, env });
  const name = `The start-up program ${JSON.stringify(argv[0])}`;
  const warn = (message: string): void => reportProgress({ kind: "warning", message });
  const tail = keepTail(child);
  const ready = deferred();
  const mark = handoverMark ?? startMark;
  let isReady = false;
  let isReleased = false;
  let recent = "";
  const settle = (): void => {
    isReady = true;
    child.stdout.off("data", look);
    ready.resolve();
  };
  const look = (bytes: Buffer): void => {
    recent = recent.slice(-mark.length) + bytes.toString("latin1");
    if (recent.includes(mark)) settle();
  };
  child.stdout.on("data", look);

  const onExit = (exitCode: number): void => {
    // A program that is killed may have gone with its sandbox.
    if (isReleased || (isReady && exitCode === KILLED_EXIT_CODE)) return;
    const said = JSON.stringify(tail().replace(/paddock-[\da-f-]{36}\s*/g, ""));
    const message = `${name} exited with code ${exitCode}: ${said}`;
    if (exitCode === 0) settle();
    else if (isReady) warn(message);
    else ready.reject(new PaddockError("open_failed", `${message}. Mend it, or change command or setup.image_startup`));
  };
  // Once the open is over, a failure here means that the sandbox is gone, which is reported elsewhere.
  Promise.all([finished(child.stdout), finished(child.stderr)])
    .then(child.exitCode)
    .then(onExit, ready.reject);

  const cancelTimer = startTimer(HANDOVER_LIMIT_MS, () => {
    warn(`${name} has not run its arguments after ${HANDOVER_LIMIT_MS / 1000} s. The session opens while it goes on`);
    settle();
  });
  try {
    await raceAbort(ready.promise, signal);
    return () => {
      isReleased = true;
      child.release();
    };
  } catch (error) {
    child.release();
    throw error;
  } finally {
    cancelTimer();
  }
}
