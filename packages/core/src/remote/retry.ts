import { setTimeout as sleep } from "node:timers/promises";
import pRetry from "p-retry";
import { raceAbort } from "../async.js";

const DEFAULT_LIMIT_MS = 120_000;

export interface RetryOptions {
  /** The least wait before another try: the service's `Retry-After`, or 0. Undefined if the error is final. */
  waitMsFor(error: unknown): number | undefined;
  /** No try starts later than this, 2 minutes by default. A longer `Retry-After` fails at once. */
  limitMs?: number;
  /** Ends the waiting. A try that is under way still gives its result or final error, since it may need undoing. */
  signal?: AbortSignal;
}

/** Repeats a call with jittered back-off, then throws its last error. Only for a call that is safe to repeat. */
export async function retryWithBackoff<T>(
  call: () => Promise<T>,
  { waitMsFor, limitMs = DEFAULT_LIMIT_MS, signal }: RetryOptions,
): Promise<T> {
  const deadlineMs = performance.now() + limitMs;
  let outcome: PromiseSettledResult<T> | undefined;
  let isFinal = false;
  // p-retry drops a result that follows an abort, and has rules of its own for a TypeError, so it sees neither.
  const attempt = async (): Promise<void> => {
    [outcome] = await Promise.allSettled([call()]);
    if (outcome.status === "fulfilled") return;
    const waitMs = waitMsFor(outcome.reason);
    isFinal = waitMs === undefined;
    if (waitMs === undefined || performance.now() + waitMs >= deadlineMs) return;
    await raceAbort(sleep(waitMs, undefined, { signal }), signal);
    throw new Error("Try again");
  };
  const backoff = { retries: Number.POSITIVE_INFINITY, minTimeout: 100, maxTimeout: 5000, randomize: true };
  await pRetry(attempt, { ...backoff, maxRetryTime: limitMs, signal }).catch((error: unknown) => {
    if (!outcome) throw error;
  });
  if (outcome?.status === "fulfilled") return outcome.value;
  if (!isFinal) signal?.throwIfAborted();
  throw outcome?.reason;
}

/** Reads a `Retry-After` header, in seconds or as a date. 0 if it is missing or unreadable. */
export function parseRetryAfterMs(header: string | null | undefined): number {
  const seconds = Number(header ?? 0);
  const waitMs = Number.isNaN(seconds) ? Date.parse(header ?? "") - Date.now() : seconds * 1000;
  return Math.max(waitMs || 0, 0);
}
