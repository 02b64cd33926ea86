import { setTimeout as sleep } from "node:timers/promises";
import { PaddockError } from "@paddock/core/provider";
import type { SideService } from "./side-service.js";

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

export async function waitOutRestarts(service: SideService, signal: AbortSignal): Promise<void> {
  while ((await service.state())?.Restarting) await sleep(POLL_MS, undefined, { signal });
}
