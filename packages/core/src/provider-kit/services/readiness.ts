import { setTimeout as sleep } from "node:timers/promises";
import { PaddockError, paramError } from "../../errors.js";
import { type HealthProbe, healthcheckOf } from "../healthcheck.js";
import { waitForServiceHealth } from "./health.js";
import type { StartOrder } from "./start-order.js";

/** Compose first looks at a service this long after its start, and so notices one that fails at once. */
const SETTLE_MS = 500;

/** What an open can be waiting for a service's own program to do. */
export type ServiceGoal = "become healthy" | "complete" | "stop restarting";

export interface StartedService {
  name: string;
  /** Its image's configuration, as `serviceConfigOf` gives it. */
  config: object;
  probe: HealthProbe;
  /** Resolves to the exit code once the program has ended and will not restart. */
  waitForExit(signal: AbortSignal): Promise<number>;
  waitOutRestarts(signal: AbortSignal): Promise<void>;
  onWait(goal: ServiceGoal): void;
}

export function serviceExitError(exitCode: number, when = ""): PaddockError {
  return new PaddockError("open_failed", `its program exited with code ${exitCode}${when}`);
}

export function lateServiceError(goal: ServiceGoal): PaddockError {
  const code = goal === "become healthy" ? "healthcheck_failed" : "open_failed";
  return new PaddockError(code, `it did not ${goal} within setup.build_timeout_seconds`);
}

export function requireAwaitedHealthcheck(order: StartOrder, name: string, config: object): void {
  if (!order.isAwaited(name, "healthy") || healthcheckOf(config)) return;
  const problem = "another service waits for it to be healthy, and neither it nor its image has a check";
  throw paramError("invalid_spec", ["setup", "services", name, "healthcheck"], problem, "Add one", { service: name });
}

/** Takes a side service that has started to the state that the open waits for, and tells `order` of each step. */
export async function waitUntilServiceReady(
  order: StartOrder,
  service: StartedService,
  openSignal: AbortSignal,
): Promise<void> {
  const { name } = service;
  const done = new AbortController();
  const signal = AbortSignal.any([openSignal, done.signal]);
  const check = healthcheckOf(service.config);
  const mustComplete = order.isAwaited(name, "completed");
  const settle = async (): Promise<undefined> => {
    await sleep(SETTLE_MS, undefined, { signal });
    await service.waitOutRestarts(signal);
  };
  try {
    const exiting = service.waitForExit(signal);
    if (check && (!mustComplete || order.isAwaited(name, "healthy"))) {
      service.onWait("become healthy");
      const failing = exiting.then((exitCode) => Promise.reject(serviceExitError(exitCode, " before it was healthy")));
      await Promise.race([failing, waitForServiceHealth(check, service.probe, signal)]);
      order.reach(name, "healthy");
      if (!mustComplete) return;
    }
    service.onWait(mustComplete ? "complete" : "stop restarting");
    const exitCode = await (mustComplete ? exiting : Promise.race([exiting, settle()]));
    if (exitCode) throw serviceExitError(exitCode);
    order.reach(name, "completed");
  } finally {
    done.abort();
  }
}
