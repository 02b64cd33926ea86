import {
  type CreateContext,
  type HealthProbe,
  healthcheckOf,
  PaddockError,
  paramError,
  raceAbort,
  type ServiceParams,
  type StartOrder,
  serviceConfigOf,
  serviceFailure,
  waitForServiceHealth,
} from "@paddock/core/provider";
import type Docker from "dockerode";
import { createContainer, type Engine, engineCall, type Image } from "../engine/index.js";
import { type ResolvedImage, resolveImage } from "../image/resolve.js";
import type { DockerParams } from "../options.js";
import { checkWarnings } from "../sandbox/container.js";
import { probe } from "../sandbox/healthcheck.js";
import { exitCodeOf, waitForExit, waitUntilSettled } from "./readiness.js";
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

const exited = (exitCode: number, when = ""): PaddockError =>
  new PaddockError("open_failed", `its program exited with code ${exitCode}${when}`);

/** Takes one side service from its image to the state that the open waits for. */
export class Launch {
  readonly containerName: string;
  service: SideService | undefined;
  /** Set while the open waits for the service's own program. */
  awaited: "become healthy" | "complete" | "stop restarting" | undefined;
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
    await this.waitUntilReady(service, resolved.image);
    this.awaited = undefined;
  }

  /** Throws if the program has failed since it became ready. */
  async confirm(): Promise<void> {
    const exitCode = this.service && (await exitCodeOf(this.service));
    if (exitCode) throw exited(exitCode);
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
    if (order.isAwaited(name, "healthy") && !healthcheckOf(serviceConfigOf(image.Config, settings))) {
      const problem = "another service waits for it to be healthy, and neither it nor its image has a check";
      throw paramError("invalid_spec", ["setup", "services", name, "healthcheck"], problem, "Add one");
    }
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

  private async waitUntilReady(service: SideService, image: Image): Promise<void> {
    const { engine, context, order } = this.parts;
    const done = new AbortController();
    const signal = AbortSignal.any([context.signal, done.signal]);
    const check = healthcheckOf(serviceConfigOf(image.Config, this.settings));
    const mustComplete = order.isAwaited(this.name, "completed");
    const needsHealth = check && (!mustComplete || order.isAwaited(this.name, "healthy"));
    try {
      const exiting = waitForExit(service, signal);
      if (needsHealth) {
        this.awaited = "become healthy";
        const failing = exiting.then((exitCode) => Promise.reject(exited(exitCode, " before it was healthy")));
        const run: HealthProbe = (argv, timeoutMs) => probe(engine, service.container.id, argv, { timeoutMs });
        await Promise.race([failing, waitForServiceHealth(check, run, signal)]);
        order.reach(this.name, "healthy");
        if (!mustComplete) return;
      }
      this.awaited = mustComplete ? "complete" : "stop restarting";
      const exitCode = await (mustComplete ? exiting : Promise.race([exiting, waitUntilSettled(service, signal)]));
      if (exitCode) throw exited(exitCode);
      order.reach(this.name, "completed");
    } finally {
      done.abort();
    }
  }
}
