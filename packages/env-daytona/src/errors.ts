import { DaytonaConnectionError, DaytonaError } from "@daytonaio/sdk";
import { isPaddockError, messageOf, PaddockError, parseRetryAfterMs } from "@paddock/core/provider";

const MAX_QUOTED_LENGTH = 2000;

function serviceErrorOf(error: unknown): DaytonaError | undefined {
  const original = isPaddockError(error) ? error.cause : error;
  return original instanceof DaytonaError ? original : undefined;
}

/** The HTTP status behind one of the SDK's errors, or behind its translation. */
export function statusOf(error: unknown): number | undefined {
  return serviceErrorOf(error)?.statusCode;
}

/** Daytona names the header after the limit that was hit, as in `Retry-After-sandbox-create`. */
export function throttleWaitMs(error: unknown): number | undefined {
  if (statusOf(error) !== 429) return undefined;
  const headers = Object.entries(serviceErrorOf(error)?.headers ?? {}).filter(([name]) => /^retry-after/i.test(name));
  return Math.max(0, ...headers.map(([, value]) => parseRetryAfterMs(String(value))));
}

/** Whether the answer was lost on its way, so that the request may have been carried out. */
export function isUnanswered(error: unknown): boolean {
  return serviceErrorOf(error) instanceof DaytonaConnectionError || [502, 503, 504].includes(statusOf(error) ?? 0);
}

/** `action` completes "Daytona could not …", and `credentials` says where they came from. */
export function translateError(error: unknown, action: string, credentials: string): PaddockError {
  if (isPaddockError(error)) return error;
  const status = statusOf(error);
  const said = `Daytona could not ${action}: ${messageOf(error).slice(0, MAX_QUOTED_LENGTH).replace(/\.$/, "")}`;
  const options = { cause: error };
  if (status === 401 || status === 403) return new PaddockError("auth", `${said}. Check ${credentials}`, options);
  if (status === 429) {
    return new PaddockError("rate_limited", `${said}. Lower --env-open-qps or --task-concurrency`, options);
  }
  if (isUnanswered(error)) return new PaddockError("provider_unavailable", said, options);
  return new PaddockError("provider_error", said, { ...options, retryable: status !== 400 && status !== 404 });
}

/** Turns a 404 into undefined. */
export function unlessMissing<T>(call: Promise<T>): Promise<T | undefined> {
  return call.catch((error: unknown) => {
    if (statusOf(error) !== 404) throw error;
    return undefined;
  });
}
