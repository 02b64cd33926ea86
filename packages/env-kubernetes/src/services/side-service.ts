import { setTimeout as sleep } from "node:timers/promises";
import {
  asUser,
  type DriverProcess,
  type DriverService,
  deferred,
  type Endpoint,
  messageOf,
  PaddockError,
  raceAbort,
  type StartOptions,
  settlesWithin,
} from "@paddock/core/provider";
import { entrypointOf } from "../images.js";
import { type Container, statusOf } from "../pod/pod.js";
import { hideServiceVariables } from "../pod/variables.js";
import { ControlShell } from "../shell/control-shell.js";
import { startShell } from "../shell/start-shell.js";
import { readArchive } from "./archives.js";
import type { ServicePlan } from "./plan.js";
import { Program, type Run } from "./program.js";

/** Docker's pauses between restarts. They start again after a run that lasted. */
const [FIRST_PAUSE_MS, LONGEST_PAUSE_MS, LASTING_RUN_MS] = [100, 60_000, 10_000];
const EXIT_REPORT_GRACE_MS = 1000;

export interface SideServiceParts {
  container: Container;
  plan: ServicePlan;
  endpoint(port: number): Promise<Endpoint>;
  onLost(reason: string): void;
}

/** Kills every process of a container but its first. */
async function killProcesses(container: Container): Promise<void> {
  const control = new ControlShell(container);
  await control.ask("kill -9 -1").finally(() => control.release());
}

/** A program in a container that outlives it, which is how it restarts with its files as it does on Docker. */
export class SideService implements DriverService {
  readonly workdir: string;
  readonly endpoint: (port: number) => Promise<Endpoint>;
  readonly readLog: (maxBytes: number) => Promise<Uint8Array>;
  private readonly program: Program;
  private readonly stopping = new AbortController();
  private readonly end = deferred<number>();
  private run: Run | undefined;
  private launching: Promise<unknown> = Promise.resolve();
  private lastExitCode: number | undefined;

  constructor(private readonly parts: SideServiceParts) {
    this.program = new Program(parts.container, parts.plan);
    [this.workdir, this.endpoint, this.readLog] = [parts.plan.workdir, parts.endpoint, this.program.readLog];
    this.end.promise.catch(() => {});
  }

  /** The exit code, once it will not restart. */
  get ended(): Promise<number> {
    return this.end.promise;
  }

  /** Resolves when the program has started. */
  async launch(): Promise<void> {
    const { container, plan, onLost } = this.parts;
    this.supervise(await this.startRun()).then(this.end.resolve, (error: unknown) => {
      this.end.reject(error);
      if (!container.signal.aborted) onLost(messageOf(error));
    });
    if (!plan.settings.restart || plan.settings.restart === "no") return;
    container.pod.observe(() => {
      if (this.wasReplaced) onLost(`The container of the service ${plan.name} was replaced, without its files`);
    });
  }

  async start(argv: readonly string[], { user }: StartOptions): Promise<DriverProcess> {
    const { container, plan } = this.parts;
    const { run } = this;
    const stopped = (cause?: unknown): PaddockError =>
      new PaddockError("service_stopped", `The service ${plan.name} is not running`, { cause });
    if (!run) throw stopped();
    try {
      const shell = await startShell(container, asUser(argv, user ?? plan.user), hideServiceVariables(plan.env));
      if (this.run === run) return shell;
      shell.release();
    } catch (cause) {
      if (!(await settlesWithin(run.exited, EXIT_REPORT_GRACE_MS))) throw cause;
      await run.exited;
    }
    throw stopped();
  }

  async readArchive(path: string, signal: AbortSignal): Promise<AsyncIterable<Uint8Array>> {
    const { container, plan } = this.parts;
    if (!this.wasReplaced) return readArchive(container, path, signal);
    throw new PaddockError(
      "provider_error",
      `The container of the service ${plan.name} was killed, and its files are gone`,
    );
  }

  async exitCode(): Promise<number | undefined> {
    return this.run ? undefined : this.lastExitCode;
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await this.launching;
    // The kill may come before the shell has started the program, and then ends the shell.
    if (this.run) await killProcesses(this.parts.container);
    await this.ended;
  }

  async whenStopped(signal: AbortSignal): Promise<void> {
    if (this.run) await raceAbort(this.run.exited, signal);
  }

  /** The kubelet restarts a sidecar that was killed as a whole, as at its memory limit on cgroup v2. */
  private get wasReplaced(): boolean {
    const { pod, name } = this.parts.container;
    return Boolean(statusOf(pod.state, name)?.restartCount);
  }

  private startRun(): Promise<Run> {
    const { config, settings } = this.parts.plan;
    const argv = [...entrypointOf(config), ...(settings.command?.length ? settings.command : (config.Cmd ?? []))];
    if (argv.length === 0) throw new PaddockError("open_failed", "neither it nor its image has a command");
    const starting = this.program.start(argv).then((run) => {
      this.run = run;
      return run;
    });
    this.launching = Promise.allSettled([starting]);
    return starting;
  }

  private async supervise(first: Run): Promise<number> {
    const { container, plan } = this.parts;
    const { restart, max_restarts = Number.POSITIVE_INFINITY } = plan.settings;
    const signal = AbortSignal.any([container.signal, this.stopping.signal]);
    for (let run = first, restartCount = 0, pauseMs = FIRST_PAUSE_MS; ; restartCount++) {
      const startedAtMs = performance.now();
      const exitCode = await run.exited;
      [this.run, this.lastExitCode] = [undefined, exitCode];
      await run.ended;
      const restarts =
        restart === "always" || (restart === "on-failure" && exitCode !== 0 && restartCount < max_restarts);
      if (!restarts) return exitCode;
      if (performance.now() - startedAtMs > LASTING_RUN_MS) pauseMs = FIRST_PAUSE_MS;
      await Promise.allSettled([sleep(pauseMs, undefined, { signal })]);
      if (signal.aborted) return exitCode;
      pauseMs = Math.min(pauseMs * 2, LONGEST_PAUSE_MS);
      run = await this.startRun();
    }
  }
}
