import {
  type CreateContext,
  type PaddockError,
  raceAbort,
  requireAwaitedHealthcheck,
  type ServiceGoal,
  type ServiceParams,
  type StartedService,
  type StartOrder,
  serviceConfigOf,
  serviceExitError,
  serviceFailure,
  waitUntilServiceReady,
} from "@paddock/core/provider";
import type Docker from "dockerode";
import { createContainer, type Engine, engineCall, type Image } from "../engine/index.js";
import { type ResolvedImage, resolveImage } from "../image/resolve.js";
import type { DockerParams } from "../options.js";
import { checkWarnings } from "../sandbox/container.js";
import { probe } from "../sandbox/healthcheck.js";
import { exitCodeOf, waitForExit, waitOutRestarts } from "./readiness.js";
import { sideSettings } from "./settings.js";
import { SideService } from "./side-service.js";

export interface LaunchParts {
  engine: Engine;
  params: DockerParams;
  context: CreateContext;
  order: StartOrder;
  /** Resolves when the service may be created, to its settings for the group's network and volumes. */
  hostConfig(): Promise<Docker.HostConfig>;
  endpoint: SideService["endpoint"];
}

/** Takes one side service from its image to the state that the open waits for. */
export class Launch {
  readonly containerName: string;
  service: SideService | undefined;
  /** Set while the open waits for the service's own program. */
  awaited: ServiceGoal | undefined;
  private hasStarted = false;

  constructor(
    readonly name: string,
    private readonly settings: ServiceParams,
    private readonly parts: LaunchParts,
  ) {
    this.containerName = `${parts.context.id}-service-${name}`;
  }

  async run(): Promise<void> {
    const { engine, params, context, order } = this.parts;
    const { signal } = context;
    const resolved = await raceAbort(resolveImage(engine, params, context, this.settings), signal);
    const service = await this.create(resolved).finally(resolved.release);
    order.reach(this.name, "created");
    await order.mayStart(this.name);
    await engineCall("start the container", service.container.start(), "open_failed");
    this.hasStarted = true;
    this.reportRemoval(service);
    order.reach(this.name, "started");
    await waitUntilServiceReady(order, this.started(service, resolved.image), signal);
    this.awaited = undefined;
  }

  /** Throws if the program has failed since it became ready. */
  async confirm(): Promise<void> {
    const exitCode = this.service && (await exitCodeOf(this.service));
    if (exitCode) throw serviceExitError(exitCode);
  }

  explain(error: unknown): Promise<PaddockError> {
    return serviceFailure(this.name, error, this.hasStarted ? this.service : undefined);
  }

  /** A program may exit, as in Compose. Nothing in the group can remove a container, so that is never its own doing. */
  private reportRemoval({ container }: SideService): void {
    const { signal, reportLost } = this.parts.context;
    const report = (): void => {
      if (!signal.aborted) reportLost(`The service ${this.name} was removed from outside, or the engine went away`);
    };
    container.wait({ condition: "removed", abortSignal: signal }).then(report, report);
  }

  private async create({ image, reference }: ResolvedImage): Promise<SideService> {
    const { engine, params, context, order, endpoint } = this.parts;
    const { name, settings } = this;
    requireAwaitedHealthcheck(order, name, serviceConfigOf(image.Config, settings));
    const own = sideSettings(settings, await engine.info());
    const HostConfig = { ...own.HostConfig, ...(await this.parts.hostConfig()) };
    const Labels = { ...params.labels, ...context.labels };
    const created = await createContainer(engine, {
      ...own,
      name: this.containerName,
      Image: reference,
      Labels,
      HostConfig,
    });
    const workdir = settings.workdir ?? (image.Config.WorkingDir || "/");
    const { container } = created;
    this.service = new SideService({ engine, name, container, workdir, hasTty: settings.tty ?? false, endpoint });
    checkWarnings(created.warnings, context);
    return this.service;
  }

  private started(service: SideService, image: Image): StartedService {
    return {
      name: this.name,
      config: serviceConfigOf(image.Config, this.settings),
      probe: (argv, timeoutMs) => probe(this.parts.engine, service.container.id, argv, { timeoutMs }),
      waitForExit: (signal) => waitForExit(service, signal),
      waitOutRestarts: (signal) => waitOutRestarts(service, signal),
      onWait: (goal) => {
        this.awaited = goal;
      },
    };
  }
}
