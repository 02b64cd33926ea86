import {
  type CreateContext,
  type DriverService,
  lateServiceError,
  MAIN_SERVICE,
  PaddockError,
  raceAbort,
  type ServicesParams,
  StartOrder,
  serviceFailure,
  startTimer,
} from "@paddock/core/provider";
import type Docker from "dockerode";
import { claimGuard, type Engine, type GuardClaim, removeContainer } from "../engine/index.js";
import type { SessionNetwork } from "../network/index.js";
import type { DockerSpec } from "../options.js";
import type { PlannedMount } from "../sandbox/mounts.js";
import { GroupNetwork } from "./group-network.js";
import { Launch } from "./launch.js";
import { MainLog } from "./logs.js";
import { commonHostConfig } from "./settings.js";
import { settleAll } from "./settle-all.js";
import { GroupVolumes } from "./volumes.js";

/** The group gives up this long before the open's time limit, so that the error can name the slow service. */
const LATE_REPORT_MS = 2000;

/** Everything in a session with services, except main's own container. The side services start in the background. */
export class ServiceGroup {
  /** Its signal is also aborted when a service fails. */
  readonly context: CreateContext;
  readonly mainLog = new MainLog();
  private readonly network: GroupNetwork;
  private readonly order: StartOrder;
  private readonly failure = new AbortController();
  private readonly services: ServicesParams;
  private readonly volumes: GroupVolumes;
  private readonly launches: Launch[];
  private readonly prepared: Promise<unknown>;
  private readonly launched: Promise<unknown>;
  private readonly cancelTimer: () => void;

  static async start(engine: Engine, spec: DockerSpec, context: CreateContext): Promise<ServiceGroup> {
    const group = new ServiceGroup(engine, spec, context, await claimGuard(engine));
    context.onFailure(() => group.destroy());
    return group;
  }

  private constructor(
    private readonly engine: Engine,
    spec: DockerSpec,
    sessionContext: CreateContext,
    private readonly claim: GuardClaim,
  ) {
    const { params } = spec;
    const signal = AbortSignal.any([sessionContext.signal, this.failure.signal]);
    // Nothing in a side service watches the owner's connection, so the guard removes what has these labels.
    const context = { ...sessionContext, signal, labels: { ...sessionContext.labels, ...claim.labels } };
    this.context = context;
    this.services = params.setup.services ?? {};
    this.order = new StartOrder(this.services, signal);
    this.network = new GroupNetwork(engine, spec, context);
    this.volumes = new GroupVolumes(engine, context.id, { ...params.labels, ...context.labels });
    const fail = (error: unknown): void => this.failure.abort(error);
    this.prepared = Promise.all([
      ...this.network.open().map((opening) => opening.catch(fail)),
      this.volumes.create(this.services, () => this.network.holderImage(), signal).catch(fail),
    ]);
    this.launches = Object.entries(this.services)
      .filter(([name]) => name !== MAIN_SERVICE)
      .map(([name, service]) => {
        const parts = { engine, params, context, order: this.order, hostConfig: () => this.hostConfigOf(name) };
        return new Launch(name, service, { ...parts, endpoint: (port) => this.network.endpoint(port, name) });
      });
    this.launched = Promise.all(this.launches.map((launch) => this.watch(launch, launch.run())));
    const limitMs = params.setup.build_timeout_seconds * 1000;
    this.cancelTimer = startTimer(Math.max(limitMs - LATE_REPORT_MS, limitMs * 0.8), () => this.blameSlowService());
  }

  /** Resolves when main's container may be created, to what that needs. */
  async placeMain(): Promise<{ network: SessionNetwork; mounts: PlannedMount[] }> {
    const { Mounts = [], ...hostConfig } = await this.hostConfigOf(MAIN_SERVICE);
    return { network: this.network.forMain(hostConfig), mounts: Mounts.map((settings) => ({ settings })) };
  }

  /** Call this once main's container exists. Resolves when its start-up program may run. */
  async startMain(): Promise<void> {
    this.order.reach(MAIN_SERVICE, "created");
    await this.order.mayStart(MAIN_SERVICE);
    this.order.reach(MAIN_SERVICE, "started");
  }

  /** Resolves when the service may be created. By then its network and the policy are in force. */
  private async hostConfigOf(name: string): Promise<Docker.HostConfig> {
    await raceAbort(this.prepared, this.context.signal);
    await this.order.mayCreate(name);
    const service = this.services[name] ?? {};
    return {
      ...commonHostConfig(service, this.network.hasRawSockets(name)),
      ...this.volumes.settingsOf(service.mounts),
      NetworkMode: this.network.modeOf(name),
    };
  }

  /** Resolves when every service is ready. */
  async whenReady(mainHealth: Promise<void>): Promise<void> {
    await mainHealth.catch(async (error: unknown) => {
      throw await serviceFailure(MAIN_SERVICE, error, { readLog: async (maxBytes) => this.mainLog.read(maxBytes) });
    });
    this.order.reach(MAIN_SERVICE, "healthy");
    await raceAbort(this.launched, this.context.signal);
    await Promise.all(this.launches.map((launch) => this.watch(launch, launch.confirm())));
    this.context.signal.throwIfAborted();
    this.cancelTimer();
    this.claim.created();
  }

  sideService(name: string): DriverService {
    return this.launches.find((launch) => launch.name === name)?.service as DriverService;
  }

  /** `mainRemoval` is awaited before the volumes go. After a failure, this can be called again. */
  async destroy(mainRemoval: Promise<void> = Promise.resolve()): Promise<void> {
    this.cancelTimer();
    this.failure.abort(new PaddockError("session_closed", "The session is closed"));
    const removeSideServices = async (): Promise<void> => {
      await Promise.all([this.prepared, this.launched]);
      // By name, because a create call may have succeeded without an answer.
      const removals = this.launches.map(({ containerName }) => removeContainer(this.engine, containerName));
      await settleAll([...removals, this.network.release()]);
    };
    await settleAll([mainRemoval, removeSideServices()]);
    await this.volumes.remove();
    this.claim.release();
  }

  /** Never rejects. The first failure aborts the open. */
  private async watch(launch: Launch, work: Promise<void>): Promise<void> {
    try {
      await work;
    } catch (error) {
      if (!this.context.signal.aborted) this.failure.abort(await launch.explain(error));
    }
  }

  private blameSlowService(): void {
    const slow = this.launches.find(({ awaited }) => awaited);
    if (slow?.awaited) void this.watch(slow, Promise.reject(lateServiceError(slow.awaited)));
  }
}
