import { setTimeout as sleep } from "node:timers/promises";
import { type Healthcheck, isPaddockError, messageOf, PaddockError, raceAbort } from "@paddock/core/provider";
import type { Engine } from "../engine/index.js";
import { probe } from "../sandbox/healthcheck.js";
import type { SideService } from "./side-service.js";

/** Compose first looks at a service this long after its start, and so notices one that fails at once. */
const SETTLE_MS = 500;
const POLL_MS = 100;

/** Resolves to the exit code once the service has ended for good, which it has not while the engine restarts it. */
export async function waitForExit(service: SideService, signal: AbortSignal): Promise<number> {
  for (;;) {
    await service.whenStopped(signal);
    const exitCode = await exitCodeOf(service);
    if (exitCode !== undefined) return exitCode;
    await sleep(POLL_MS, undefined, { signal });
  }
}

export async function exitCodeOf(service: SideService): Promise<number | undefined> {
  const state = await service.state();
  if (!state) throw new PaddockError("open_failed", "its container was removed from outside", { retryable: true });
  return state.Running || state.Restarting ? undefined : state.ExitCode;
}

/** For a service without a health check. It waits out restarts. */
export async function waitUntilSettled(service: SideService, signal: AbortSignal): Promise<void> {
  await sleep(SETTLE_MS, undefined, { signal });
  while ((await service.state())?.Restarting) await sleep(POLL_MS, undefined, { signal });
}

/**
 * Checks on Docker's schedule. An earlier check could pass too soon: a database often answers for a moment while it
 * initialises, and then restarts.
 */
export async function waitUntilHealthy(
  engine: Engine,
  service: SideService,
  { argv, intervalMs, timeoutMs, startPeriodMs, startIntervalMs, retries }: Healthcheck,
  signal: AbortSignal,
): Promise<void> {
  const startPeriodEndMs = performance.now() + startPeriodMs;
  const isStarting = (): boolean => performance.now() < startPeriodEndMs;
  const check = (): Promise<string | undefined> =>
    probe(engine, service.container.id, argv, { timeoutMs }).catch((error: unknown) => {
      // The engine refuses a process in a container that is restarting, and one whose program is missing.
      if (isPaddockError(error, "provider_error")) return `could not run: ${messageOf(error)}`;
      throw error;
    });
  for (let failureCount = 0; ; ) {
    await sleep(isStarting() ? Math.min(startIntervalMs, intervalMs) : intervalMs, undefined, { signal });
    const counts = !isStarting();
    const failure = await raceAbort(check(), signal);
    if (!failure) return;
    if (counts && ++failureCount >= retries) {
      const times = retries === 1 ? "once" : `${retries} times`;
      throw new PaddockError("healthcheck_failed", `its health check failed ${times}. The last check ${failure}`);
    }
  }
}
