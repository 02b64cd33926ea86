import { setTimeout as sleep } from "node:timers/promises";
import {
  type CreateContext,
  type DriverService,
  healthcheckOf,
  MAIN_SERVICE,
  messageOf,
  PaddockError,
  raceAbort,
  serviceFailure,
  settlesWithin,
  waitForHealthcheck,
  waitForServiceHealth,
} from "@paddock/core/provider";
import { type Container, statusOf } from "../pod/pod.js";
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

/** Compose first looks at a service this long after its start, and so notices one that fails at once. */
const SETTLE_MS = 500;

const exited = (exitCode: number, when = ""): PaddockError =>
  new PaddockError("open_failed", `its program exited with code ${exitCode}${when}`);

/** The services of one pod. */
export class Group {
  private readonly sides = new Map<string, SideService>();
  private readonly mainProgram: Program;
  /** What the open waits for from each service's own program. */
  private readonly awaited = new Map<string, "become healthy" | "complete" | "stop restarting">();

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
      const exitOf = () => statusOf(pod.state, name)?.state?.terminated;
      try {
        const state = await waitForContainer(pod, name, waiting);
        if (state === "running" && restartPolicy) continue;
        if (state === "running" && name === PREPARE && this.plan.copies.length > 0) {
          await raceAbort(sendCopies(this.containerOf(name), this.plan.copies), waiting.signal);
        }
        await pod.until(() => pod.isEnding || exitOf() !== undefined, waiting.signal);
        await waitForContainer(pod, name, waiting);
        if (!restartPolicy && exitOf()?.exitCode === 0) continue;
        const log = await pod.cluster.pods.readLog(pod.name, name).catch((error: unknown) => `(${messageOf(error)})`);
        const said = JSON.stringify((log || (exitOf()?.message ?? "")).trim().slice(-1000));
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
      const [name, what] = [...this.awaited][0] ?? [];
      const code = what === "become healthy" ? "healthcheck_failed" : "open_failed";
      const late = new PaddockError(code, `it did not ${what} within setup.build_timeout_seconds`);
      return name === undefined ? undefined : serviceFailure(name, late, this.logOf(name));
    });
    const blaming = (name: string, work: Promise<void>): Promise<void> =>
      work.catch(async (error: unknown) => Promise.reject(await serviceFailure(name, error, this.logOf(name))));
    await Promise.all(services.map((service) => blaming(service.name, this.launch(service))));
    for (const [name, side] of this.sides) {
      // One that is about to restart has not failed.
      const exitCode = (await settlesWithin(side.ended, 0)) && (await side.ended);
      if (exitCode) await blaming(name, Promise.reject(exited(exitCode)));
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
    const done = new AbortController();
    const signal = AbortSignal.any([this.context.signal, done.signal]);
    const check = healthcheckOf(config);
    const mustComplete = order.isAwaited(name, "completed");
    const settle = async (): Promise<undefined> => {
      do await sleep(SETTLE_MS, undefined, { signal });
      while ((await side.exitCode()) !== undefined);
    };
    try {
      if (check && (!mustComplete || order.isAwaited(name, "healthy"))) {
        this.awaited.set(name, "become healthy");
        const failing = side.ended.then((exitCode) => Promise.reject(exited(exitCode, " before it was healthy")));
        const probe = healthProbe(this.containerOf(container), user);
        await Promise.race([failing, waitForServiceHealth(check, probe, signal)]);
        order.reach(name, "healthy");
        if (!mustComplete) return;
      }
      this.awaited.set(name, mustComplete ? "complete" : "stop restarting");
      const exitCode = await (mustComplete ? side.ended : Promise.race([side.ended, settle()]));
      if (exitCode) throw exited(exitCode);
      order.reach(name, "completed");
    } finally {
      done.abort();
    }
  }
}
