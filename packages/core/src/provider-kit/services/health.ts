import { setTimeout as sleep } from "node:timers/promises";
import { raceAbort } from "../../async.js";
import { isPaddockError, messageOf, PaddockError } from "../../errors.js";
import type { Healthcheck, HealthProbe } from "../healthcheck.js";

/**
 * Checks on Docker's schedule. An earlier check could pass too soon: a database often answers for a moment while it
 * initialises, and then restarts.
 */
export async function waitForServiceHealth(
  { argv, intervalMs, timeoutMs, startPeriodMs, startIntervalMs, retries }: Healthcheck,
  probe: HealthProbe,
  signal: AbortSignal,
): Promise<void> {
  const startPeriodEndMs = performance.now() + startPeriodMs;
  const isStarting = (): boolean => performance.now() < startPeriodEndMs;
  const check = (): Promise<string | undefined> =>
    probe(argv, timeoutMs).catch((error: unknown) => {
      // A process is refused in a container that is restarting, and so is one whose program is missing.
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
