import { setTimeout as sleep } from "node:timers/promises";
import { PaddockError } from "@paddock/core/provider";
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
