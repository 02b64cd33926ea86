import { isDeepStrictEqual } from "node:util";
import {
  type CreateContext,
  type DriverProcess,
  type DriverTerminal,
  type Endpoint,
  type KeptSandbox,
  messageOf,
  type NetworkPolicy,
  PaddockError,
  type Resources,
  type SandboxDriver,
  type StartOptions,
  type TerminalSize,
  type Usage,
} from "@paddock/core/provider";
import { type Engine, engineCall, type OwnedContainer, startExec, statusOf } from "../engine/index.js";
import type { PreparedNetwork } from "../network/index.js";
import type { Limits } from "../resources/limits.js";
import { readUsage } from "../resources/usage.js";
import { checkWarnings } from "./container.js";
import { startTerminal } from "./terminal.js";

const LOST = "Its container was stopped or removed from outside, or the engine went away";

export interface DriverParts {
  engine: Engine;
  owned: OwnedContainer;
  network: PreparedNetwork;
  limits: Limits;
  workdir: string;
  kept: KeptSandbox | undefined;
  releaseStartup: (() => void) | undefined;
  context: CreateContext;
}

export class DockerDriver implements SandboxDriver {
  readonly workdir: string;
  readonly kept: KeptSandbox | undefined;
  private readonly containerId: string;
  private resources: Resources;
  private isEnding = false;
  private isLost = false;

  constructor(private readonly parts: DriverParts) {
    this.workdir = parts.workdir;
    this.kept = parts.kept;
    this.containerId = parts.owned.container.id;
    this.resources = parts.context.resources;
    // The connection to PID 1 closes with the container or the engine, so nothing has to be polled.
    const { stdout } = parts.owned.streams;
    if (stdout.closed) throw new PaddockError("session_lost", LOST);
    stdout.once("close", () => this.markLost());
  }

  // Processes start in `/`: a command may have removed the working folder, and the engine would then start no more.
  start(argv: readonly string[], { user }: StartOptions): Promise<DriverProcess> {
    return this.unlessLost(startExec(this.parts.engine, this.containerId, argv, { user, workdir: "/" }));
  }

  startTerminal(
    argv: readonly string[],
    options: StartOptions & { size: TerminalSize; env: Record<string, string> },
  ): Promise<DriverTerminal> {
    return this.unlessLost(startTerminal(this.parts.engine, this.containerId, argv, { ...options, workdir: "/" }));
  }

  async setResources(resources: Resources): Promise<void> {
    if (isDeepStrictEqual(resources, this.resources)) return;
    const { owned, limits, context } = this.parts;
    const updating = (): Promise<{ Warnings?: string[] | null }> =>
      engineCall("change the limits", owned.container.update(limits.forUpdate(resources)));
    const { Warnings } = await this.unlessLost(
      updating().catch((error: unknown) => {
        if (limits.learnFromRefusal(messageOf(error))) return updating();
        throw error;
      }),
    );
    checkWarnings(Warnings ?? [], context);
    this.resources = resources;
  }

  usage(): Promise<Usage> {
    return this.unlessLost(readUsage(this.parts.engine, this.containerId));
  }

  setNetworkPolicy(policy: NetworkPolicy): Promise<void> {
    return this.parts.network.setPolicy(policy);
  }

  flushNetworkEvents(): Promise<void> {
    return this.parts.network.flushEvents();
  }

  endpoint(port: number): Promise<Endpoint> {
    return this.parts.network.endpoint(port);
  }

  async destroy(): Promise<void> {
    const { owned, network, limits, releaseStartup, context } = this.parts;
    this.isEnding = true;
    releaseStartup?.();
    limits.release();
    try {
      // After a failed open nobody has learnt how to enter or remove it.
      if (this.kept && !this.isLost && !context.signal.aborted) owned.leave();
      else await owned.remove();
    } finally {
      await network.release();
    }
  }

  private markLost(): void {
    if (this.isEnding || this.isLost) return;
    this.isLost = true;
    this.parts.context.reportLost(LOST);
  }

  /** A call can meet the loss before the news of it has come. */
  private async unlessLost<T>(call: Promise<T>): Promise<T> {
    try {
      return await call;
    } catch (error) {
      const isRunning = await this.parts.owned.container.inspect().then(
        ({ State }) => State.Running,
        (failure: unknown) => statusOf(failure) !== 404 && !isRefused(failure),
      );
      if (isRunning) throw error;
      this.markLost();
      throw new PaddockError("session_lost", LOST, { cause: error });
    }
  }
}

function isRefused(error: unknown): boolean {
  return ["ECONNREFUSED", "ENOENT"].includes((error as NodeJS.ErrnoException).code ?? "");
}
