import {
  type DriverProcess,
  type DriverService,
  type DriverTerminal,
  type Endpoint,
  PaddockError,
  type StartOptions,
  type TerminalSize,
} from "@paddock/core/provider";
import type Docker from "dockerode";
import { type Engine, engineCall, engineError, startExec, statusOf, unlessMissing } from "../engine/index.js";
import { startTerminal } from "../sandbox/terminal.js";
import { readEngineLog } from "./logs.js";
import { readArchive } from "./read-archive.js";

const ALREADY_STOPPED = 304;

export interface SideServiceParts {
  engine: Engine;
  name: string;
  container: Docker.Container;
  workdir: string;
  hasTty: boolean;
  endpoint(port: number): Promise<Endpoint>;
}

/** A container that runs its image's own program. */
export class SideService implements DriverService {
  readonly workdir: string;
  readonly container: Docker.Container;
  readonly endpoint: (port: number) => Promise<Endpoint>;

  constructor(private readonly parts: SideServiceParts) {
    this.workdir = parts.workdir;
    this.container = parts.container;
    this.endpoint = parts.endpoint;
  }

  async start(argv: readonly string[], { user }: StartOptions): Promise<DriverProcess> {
    return this.unlessStopped(startExec(this.parts.engine, this.container.id, argv, { user, workdir: "/" }));
  }

  startTerminal(
    argv: readonly string[],
    options: StartOptions & { size: TerminalSize; env: Record<string, string> },
  ): Promise<DriverTerminal> {
    return this.unlessStopped(startTerminal(this.parts.engine, this.container.id, argv, { ...options, workdir: "/" }));
  }

  readLog(maxBytes: number): Promise<Buffer> {
    return readEngineLog(this.parts.engine, this.container.id, this.parts.hasTty, maxBytes);
  }

  readArchive(path: string, signal: AbortSignal): Promise<AsyncIterable<Uint8Array>> {
    return readArchive(this.container, path, signal);
  }

  async exitCode(): Promise<number | undefined> {
    const state = await this.state();
    if (!state) throw new PaddockError("session_lost", `The service ${this.parts.name} was removed from outside`);
    return state.Running && !state.Restarting ? undefined : state.ExitCode;
  }

  /** Unlike a kill, a stop also works between two restarts. */
  async stop(): Promise<void> {
    await this.container.stop({ t: 0 }).catch((error: unknown) => {
      if (statusOf(error) !== ALREADY_STOPPED) throw engineError(error, `stop ${this.parts.name}`);
    });
  }

  async whenStopped(abortSignal: AbortSignal): Promise<void> {
    await unlessMissing(this.container.wait({ condition: "not-running", abortSignal }));
  }

  /** Undefined once the container has been removed. */
  async state(): Promise<Docker.ContainerInspectInfo["State"] | undefined> {
    return (await engineCall(`inspect ${this.parts.name}`, unlessMissing(this.container.inspect())))?.State;
  }

  private async unlessStopped<T>(call: Promise<T>): Promise<T> {
    try {
      return await call;
    } catch (cause) {
      if (statusOf(cause) !== 409 && (await this.state())?.Status === "running") throw cause;
      throw new PaddockError("service_stopped", `The service ${this.parts.name} is not running`, { cause });
    }
  }
}
