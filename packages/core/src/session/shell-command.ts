import { Readable } from "node:stream";
import { raceAbort, settlesWithin } from "../async.js";
import { PaddockError } from "../errors.js";
import { Job, type JobEnd, type JobOutputs } from "../shell/job.js";
import { connectionLost, type ResidentShell } from "../shell/resident-shell.js";
import type { JobScript } from "../shell/scripts.js";
import type { CommandHost } from "./command-host.js";
import { killForeground } from "./kill-foreground.js";
import { type Ending, KILLED_EXIT_CODE, type KillScope, RunningCommand } from "./running-command.js";
import { seeOff } from "./see-off.js";

/** A command cannot be found before it has its tag. Only a shell that was stopped from inside takes this long. */
const START_GRACE_MS = 20_000;
/** Together, the time for the last output of a killed command to arrive. */
const KILL_ATTEMPTS = 5;
const KILL_INTERVAL_MS = 1000;
const CWD_FAULTS = {
  file_not_found: "does not exist",
  not_directory: "is not a folder",
  permission_denied: "may not be entered by this user",
};

export interface ShellRequest extends Omit<JobScript, "tag" | "stdin"> {
  stdin: Uint8Array | Readable | undefined;
  outputs: JobOutputs;
  user: string | undefined;
  timeoutMs?: number;
  signal?: AbortSignal;
  mayBeServer?: boolean;
}

export interface ShellCommand {
  running: RunningCommand;
  /** False if the command ended without reporting that it had started. */
  started: Promise<boolean>;
}

async function acquireShell(host: CommandHost, request: ShellRequest): Promise<ResidentShell> {
  const { user, signal, timeoutMs, stdin } = request;
  const mayBeKilled = !request.ownCode && (signal || timeoutMs !== undefined || stdin instanceof Readable);
  if (!mayBeKilled) return host.shells.acquire(user, signal);
  const [shell, control] = await Promise.allSettled([
    host.shells.acquire(user, signal),
    raceAbort(host.control.prepare(), signal),
  ]);
  if (shell.status === "rejected") throw shell.reason;
  if (control.status === "fulfilled") return shell.value;
  host.shells.release(shell.value, user);
  throw control.reason;
}

function endingOf(end: Extract<JobEnd, { kind: "exit" }>): Ending {
  if (end.sawMemoryKill && end.code === KILLED_EXIT_CODE) return { outcome: "out-of-memory", exitCode: null };
  if (!end.bySignal) return { outcome: "exited", exitCode: end.code };
  return { outcome: "killed", exitCode: null, signalNumber: end.code - 128 };
}

/** Until the command runs, the shell would read its input as more script. */
async function pipeStdinOnceStarted(job: Job, input: Readable): Promise<void> {
  const { stdin } = job.shell.process;
  if (await job.started.promise) input.pipe(stdin);
  await job.ended.promise;
  input.unpipe(stdin).resume();
  stdin.end();
}

/** Kills what is left of a command that gave no status. Throws unless something in the sandbox killed its shell. */
async function cleanUpBroken(host: CommandHost, job: Job, tag: number, end: JobEnd): Promise<void> {
  const { shell } = job;
  const mayBeCut = end.kind === "cut" && shell.hasHungUp;
  host.lifecycle.signal.throwIfAborted();
  // Before the kill, after which a shell that has lost its input would exit.
  const asking = shell.process.lostConnection?.bind(shell.process) ?? (() => host.control.isRunning(shell.pid));
  const [isCut] = await Promise.allSettled([mayBeCut && asking()]);
  shell.end();
  host.shells.dropIdle();
  host.lifecycle.signal.throwIfAborted();
  // This also tells a command that killed its shell from a sandbox that is gone.
  await host.kill({ first: tag, last: tag });
  if (end.kind === "cut" && end.error !== undefined) throw end.error;
  if (isCut.status === "rejected") throw isCut.reason;
  if (isCut.value) throw connectionLost();
}

/** Sends one command to a resident shell. */
export async function startShellCommand(host: CommandHost, request: ShellRequest): Promise<ShellCommand> {
  const { stdin, user, cwd } = request;
  const tag = await host.nextTag();
  const shell = await acquireShell(host, request);
  const job = new Job(shell, { ...request, tag, stdin: stdin instanceof Readable ? "stream" : stdin }, request.outputs);
  if (stdin instanceof Readable) pipeStdinOnceStarted(job, stdin);
  if (job.lingers) seeOff(host, job);

  const kill = async (scope: KillScope): Promise<void> => {
    await settlesWithin(job.started.promise, START_GRACE_MS);
    // Where the tag is a variable, it shows only a moment after the start.
    for (let attempt = 0; attempt < KILL_ATTEMPTS; attempt++) {
      if (scope === "tree") await host.kill({ first: tag, last: tag });
      else if (!(await killForeground(host, { tag, user, mayBeServer: request.mayBeServer ?? false }))) return;
      job.drain();
      if (await settlesWithin(job.ended.promise, KILL_INTERVAL_MS)) {
        if (scope === "foreground") job.closeOutputs();
        return;
      }
    }
    shell.end();
  };
  const ending = job.ended.promise.then(async (end): Promise<Ending> => {
    if (end.kind === "broken" || end.kind === "cut") {
      await cleanUpBroken(host, job, tag, end);
      return { outcome: "killed", exitCode: null };
    }
    // A spawned process's caller still reads what its background children print.
    if (request.framesStdout) host.shells.releaseWhenFree(shell, user, job.free.promise);
    if (end.kind === "exit") return endingOf(end);
    throw new PaddockError(end.code, `The command's folder ${JSON.stringify(cwd)} ${CWD_FAULTS[end.code]}`);
  });
  return { running: new RunningCommand({ ending, kill }, request), started: job.started.promise };
}
