import { deferred, raceAbort, settlesWithin } from "@paddock/core/provider";

const RETRY_INTERVAL_MS = 1000;

/** Opens that wait for room in a quota. Only the first keeps asking, so the load on the server does not grow with them. */
export class QuotaQueue {
  private last: Promise<unknown> = Promise.resolve();
  private freed = deferred();

  /** Resolves when it is the caller's turn and `tryToCreate` has resolved to true. */
  async wait(tryToCreate: () => Promise<boolean>, signal: AbortSignal): Promise<void> {
    const [earlier, own] = [this.last, deferred()];
    this.last = earlier.then(() => own.promise);
    try {
      await raceAbort(earlier, signal);
      while (!(await tryToCreate())) await raceAbort(settlesWithin(this.freed.promise, RETRY_INTERVAL_MS), signal);
    } finally {
      own.resolve();
    }
  }

  /** Call it when one of this process's pods has gone. */
  reportFreed(): void {
    this.freed.resolve();
    this.freed = deferred();
  }
}
