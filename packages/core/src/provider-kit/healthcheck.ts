import { setTimeout as sleep } from "node:timers/promises";
import { raceAbort } from "../async.js";
import { PaddockError } from "../errors.js";

const NANOSECONDS_PER_MS = 1e6;
/** Docker's defaults. */
const DEFAULT_INTERVAL_MS = 30_000;
const DEFAULT_TIMEOUT_MS = 30_000;
const DEFAULT_START_INTERVAL_MS = 5000;
const DEFAULT_RETRIES = 3;
const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 2000;

export interface HealthConfig {
  Shell?: string[];
  Healthcheck?: {
    Test?: string[];
    Interval?: number;
    Timeout?: number;
    StartPeriod?: number;
    StartInterval?: number;
    Retries?: number;
  };
}

export interface Healthcheck {
  argv: string[];
  intervalMs: number;
  timeoutMs: number;
  startPeriodMs: number;
  startIntervalMs: number;
  retries: number;
}

/** The check in an image's configuration, with Docker's defaults. */
export function healthcheckOf(config: object): Healthcheck | undefined {
  const { Healthcheck: check, Shell: shell } = config as HealthConfig;
  const [form, ...words] = check?.Test ?? [];
  if (!check || (form !== "CMD" && form !== "CMD-SHELL")) return undefined;
  const milliseconds = (nanoseconds = 0): number => nanoseconds / NANOSECONDS_PER_MS;
  return {
    argv: form === "CMD" ? words : [...(shell ?? ["/bin/sh", "-c"]), ...words],
    intervalMs: milliseconds(check.Interval) || DEFAULT_INTERVAL_MS,
    timeoutMs: milliseconds(check.Timeout) || DEFAULT_TIMEOUT_MS,
    startPeriodMs: milliseconds(check.StartPeriod),
    startIntervalMs: milliseconds(check.StartInterval) || DEFAULT_START_INTERVAL_MS,
    retries: check.Retries || DEFAULT_RETRIES,
  };
}

/** Runs a health check once. Resolves to how it failed, such as "timed out", or to undefined if it passed. */
export type HealthProbe = (argv: readonly string[], timeoutMs: number) => Promise<string | undefined>;

/**
 * Waits for the image's HEALTHCHECK to pass once. It allows as much time as Docker would, but checks more often,
 * because Docker waits a whole interval before the first check.
 */
export async function waitForHealthcheck(check: Healthcheck, probe: HealthProbe, signal: AbortSignal): Promise<void> {
  const { argv, intervalMs, timeoutMs, startPeriodMs, retries } = check;
  const startMs = performance.now();
  for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs = Math.min(pauseMs * 2, LONGEST_PAUSE_MS)) {
    const probeStartMs = performance.now();
    const failure = await raceAbort(probe(argv, timeoutMs), signal);
    if (!failure) return;
    const roundMs = intervalMs + performance.now() - probeStartMs;
    if (probeStartMs - startMs > startPeriodMs + retries * roundMs) {
      const seconds = Math.round((performance.now() - startMs) / 1000);
      throw new PaddockError(
        "healthcheck_failed",
        `The image's HEALTHCHECK did not pass in ${seconds} s. The last check ${failure}`,
      );
    }
    await sleep(Math.min(pauseMs, intervalMs), undefined, { signal });
  }
}
