import { setTimeout as sleep } from "node:timers/promises";
import {
  type CreateContext,
  type DriverService,
  healthcheckOf,
  lateServiceError,
  MAIN_SERVICE,
  PaddockError,
  raceAbort,
  type ServiceGoal,
  type StartedService,
  serviceExitError,
  serviceFailure,
  settlesWithin,
  waitForHealthcheck,
  waitUntilServiceReady,
} from "@paddock/core/provider";
import type { Container } from "../pod/pod.js";
import { waitForContainer } from "../pod/start.js";
import type { Waiting } from "../pod/waiting.js";
import type { Sandbox } from "../sandbox.js";
import { healthProbe } from "../shell/probe-health.js";
import { sendCopies } from "./archives.js";
import { PREPARE } from "./containers.js";
import type { GroupPlan, ServicePlan } from "./plan.js";
import { Program } from "./program.js";
import { SideService } from "./side-service.js";
import { startMain } from "./start-main.js";

const RESTART_POLL_MS = 500;

/** The services of one pod. */
export class Group {
  private readonly sides = new Map<string, SideService>();
  private readonly mainProgram: Program;
  /** What the open waits for from each service's own program. */
  private readonly awaited = new Map<string, ServiceGoal>();

  constructor(
    private readonly plan: GroupPlan,
    private readonly sandbox: Sandbox,
    private readonly context: CreateContext,
  ) {
    const main = plan.services.find(({ name }) => name === MAIN_SERVICE) as ServicePlan;
    this.mainProgram = new Program(sandbox.main, main);
    for (const service of plan.services.filter((other) => other !== main)) {
      const side = new SideService({
        container: this.containerOf(service.container),
        plan: service,
        endpoint: (port) => sandbox.endpoint(port),
        onLost: (reason) => sandbox.losePart(reason),
      });
      this.sides.set(service.name, side);
    }
  }

  /** Follows the kubelet through the init containers, so that a failure names its service. */
  async prepare(waiting: Waiting): Promise<void> {
    const { pod } = this.sandbox;
    for (const { service, container } of this.plan.steps) {
      const { name, restartPolicy } = container;
      try {
        const state = await waitForContainer(pod, name, waiting);
        if (state === "running" && restartPolicy) continue;
        if (state === "running" && name === PREPARE && this.plan.copies.length > 0) {
          await raceAbort(sendCopies(this.containerOf(name), this.plan.copies), waiting.signal);
        }
        await pod.until(() => pod.isEnding || pod.exitOf(name) !== undefined, waiting.signal);
        await waitForContainer(pod, name, waiting);
        if (!restartPolicy && pod.exitOf(name)?.exitCode === 0) continue;
        const log = await pod.describeLog(name);
        const said = JSON.stringify((log || (pod.exitOf(name)?.message ?? "")).trim().slice(-1000));
        const needs = "In a pod, its image needs sh and sleep, and for a volume ls, chmod and cp";
        throw new PaddockError("open_failed", `its container ${name} exited: ${said}. ${needs}`);
      } catch (error) {
        throw waiting.signal.aborted ? error : await serviceFailure(service, error);
      }
    }
  }

  /** Resolves when every service is ready. */
  async start(waiting: Waiting): Promise<void> {
    const { services, order } = this.plan;
    for (const { name } of services) order.reach(name, "created");
    waiting.explainWith(() => {
      const [slow] = this.awaited;
      if (!slow) return undefined;
      const [name, goal] = slow;
      return serviceFailure(name, lateServiceError(goal), this.logOf(name));
    });
    const blaming = (name: string, work: Promise<void>): Promise<void> =>
      work.catch(async (error: unknown) => Promise.reject(await serviceFailure(name, error, this.logOf(name))));
    await Promise.all(services.map((service) => blaming(service.name, this.launch(service))));
    for (const [name, side] of this.sides) {
      // One that is about to restart has not failed.
      const exitCode = (await settlesWithin(side.ended, 0)) && (await side.ended);
      if (exitCode) await blaming(name, Promise.reject(serviceExitError(exitCode)));
    }
  }

  service(name: string, workdir: string): DriverService {
    const { sandbox } = this;
    return (
      this.sides.get(name) ?? {
        workdir,
        start: (argv, options) => sandbox.start(argv, options),
        readLog: this.mainProgram.readLog,
        // The watcher is the first process, which is spared, so the pod goes on.
        stop: async () => void (await sandbox.control.ask("kill -9 -1")),
        whenStopped: (signal) => raceAbort(new Promise(() => {}), signal),
      }
    );
  }

  private containerOf(name: string): Container {
    return { ...this.sandbox.main, name };
  }

  private logOf(name: string): Pick<DriverService, "readLog"> {
    return this.sides.get(name) ?? this.mainProgram;
  }

  private async launch(service: ServicePlan): Promise<void> {
    const side = this.sides.get(service.name);
    await this.plan.order.mayStart(service.name);
    await (side ? this.launchSide(service, side) : this.launchMain(service));
    this.awaited.delete(service.name);
  }

  private async launchMain(service: ServicePlan): Promise<void> {
    const { sandbox, context } = this;
    const { order } = this.plan;
    const run = await startMain(this.mainProgram, service, context);
    // Without its connection, the program would be killed at its next write.
    void run?.ended.then(
      (wasSeen) => wasSeen || sandbox.losePart("The connection to main's start-up program was lost"),
    );
    order.reach(MAIN_SERVICE, "started");
    const check = healthcheckOf(service.config);
    if (check) {
      this.awaited.set(MAIN_SERVICE, "become healthy");
      await waitForHealthcheck(check, healthProbe(sandbox.main, service.user), context.signal);
    }
    order.reach(MAIN_SERVICE, "healthy");
  }

  private async launchSide({ name, container, config, user }: ServicePlan, side: SideService): Promise<void> {
    const { order } = this.plan;
    await side.launch();
    order.reach(name, "started");
    const started: StartedService = {
      name,
      config,
      probe: healthProbe(this.containerOf(container), user),
      waitForExit: () => side.ended,
      async waitOutRestarts(signal) {
        while ((await side.exitCode()) !== undefined) await sleep(RESTART_POLL_MS, undefined, { signal });
      },
      onWait: (goal) => this.awaited.set(name, goal),
    };
    await waitUntilServiceReady(order, started, this.context.signal);
  }
}
