import { setTimeout as sleep } from "node:timers/promises";

/** Looks until `look` gives a value: often at first, and then once a second. */
export async function poll<T>(look: () => Promise<T | undefined>, signal: AbortSignal): Promise<T> {
  for (let delayMs = 50; ; delayMs = Math.min(delayMs * 2, 1000)) {
    signal.throwIfAborted();
    const found = await look();
    if (found !== undefined) return found;
    await sleep(delayMs);
  }
}
