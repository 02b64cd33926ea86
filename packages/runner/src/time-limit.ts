import { setMaxListeners } from "node:events";
import { onAbort, raceAbort, startTimer } from "@paddock/core/provider";

/**
 * Gives the work a signal that aborts with `parent`, or with `onTimeout()` at the limit, and stops waiting for it then.
 * Unlike `AbortSignal.any`, it leaves nothing attached to a parent that lives as long as the run.
 */
export async function withTimeLimit<T>(
  parent: AbortSignal,
  limit: { seconds: number | undefined; onTimeout(): Error },
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  parent.throwIfAborted();
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  const stopListening = onAbort(parent, (reason) => controller.abort(reason));
  const stopTimer =
    limit.seconds === undefined
      ? undefined
      : startTimer(limit.seconds * 1000, () => controller.abort(limit.onTimeout()));
  try {
    return await raceAbort(work(controller.signal), controller.signal);
  } finally {
    stopListening();
    stopTimer?.();
  }
}
