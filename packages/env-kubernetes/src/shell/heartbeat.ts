import { setTimeout as sleep } from "node:timers/promises";
import { isPaddockError } from "@paddock/core/provider";
import type { ControlShell } from "./control-shell.js";

const BEATS_PER_TIMEOUT = 5;
const RETRY_DELAY_MS = 1000;
const STOP_LIMIT_MS = 3000;

/** The host's side of watcher.sh. */
export class Heartbeat {
  /** Undefined until the image's ENTRYPOINT has run its arguments. */
  watcherPid: number | undefined;
  /** True while the last heartbeat failed for a reason inside the sandbox. */
  isBlocked = false;

  constructor(private readonly control: ControlShell) {}

  async findWatcher(): Promise<boolean> {
    this.watcherPid ??= Number(/^\d+$/m.exec(await this.control.ask("find_watcher"))?.[0]) || undefined;
    return this.watcherPid !== undefined;
  }

  /** Beats until the signal aborts. Rejects with the last failure once the pod must have stopped for lack of one. */
  async run(timeoutSeconds: number, signal: AbortSignal): Promise<void> {
    const intervalMs = (timeoutSeconds * 1000) / BEATS_PER_TIMEOUT;
    let lastBeatMs = performance.now();
    for (let delayMs = 0; ; ) {
      await Promise.allSettled([sleep(delayMs, undefined, { signal, ref: false })]);
      if (signal.aborted) return;
      try {
        if (await this.findWatcher()) await this.control.ask(`kill -s USR1 ${this.watcherPid}`);
        [lastBeatMs, delayMs, this.isBlocked] = [performance.now(), intervalMs, false];
      } catch (error) {
        this.isBlocked = isPaddockError(error) && error.fromInside;
        delayMs = RETRY_DELAY_MS;
        if (!signal.aborted && performance.now() - lastBeatMs > timeoutSeconds * 1000 + intervalMs) throw error;
      }
    }
  }

  /** Ends the container from inside, which is faster than the kubelet. Resolves to whether that was seen to work. */
  async stopContainer(): Promise<boolean> {
    return this.watcherPid === 1 && this.control.dieOf("kill -s USR2 1", STOP_LIMIT_MS);
  }
}
