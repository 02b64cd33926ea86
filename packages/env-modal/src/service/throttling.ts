import { retryWithBackoff } from "@paddock/core/provider";
import type { ModalClient, ModalClientParams } from "modal";
import { STATUS, statusOf } from "./errors.js";

/** Past Modal's longest poll. The SDK itself would wait for ever. */
const ATTEMPT_DEADLINE_MS = 90_000;

type Middleware = NonNullable<ModalClientParams["grpcMiddleware"]>[number];

/**
 * The SDK waits out a throttled call only if Modal says for how long, and has then used the bound up. This backs off from
 * the others. A throttled call was not carried out, so it is safe to repeat.
 */
export function retryThrottled<T>(
  { profile }: ModalClient,
  call: () => Promise<T>,
  wasToldToWait = (error: object): boolean => "retryAfterSecs" in error,
): Promise<T> {
  return retryWithBackoff(call, {
    limitMs: (profile.maxThrottleWaitSecs ?? 0) * 1000,
    waitMsFor: (error) =>
      statusOf(error) === STATUS.resourceExhausted && !wasToldToWait(error as Error) ? 0 : undefined,
  });
}

/** Does so for every call to the control plane, and bounds each attempt. Calls to a sandbox pass no middleware. */
export function throttlingMiddleware(clientOf: () => ModalClient): Middleware {
  return async function* (call, options) {
    if (call.requestStream || call.responseStream) return yield* call.next(call.request, options);
    let hasRetryPolicy = false;
    const bounded: typeof options & { timeoutMs: number } = {
      timeoutMs: ATTEMPT_DEADLINE_MS,
      ...options,
      onTrailer(trailer) {
        hasRetryPolicy = Buffer.from(trailer.get("grpc-status-details-bin") ?? []).includes("RPCRetryPolicy");
        options.onTrailer?.(trailer);
      },
    };
    const attempt = async () => (await call.next(call.request, bounded).next()).value;
    return await retryThrottled(clientOf(), attempt, () => hasRetryPolicy);
  };
}
