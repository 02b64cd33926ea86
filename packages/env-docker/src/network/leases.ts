import { removeWhenIdle } from "@paddock/core/provider";

export interface Setup {
  /** Aborted when nobody waits for the resource any more. */
  signal: AbortSignal;
  /** Clean-ups run in reverse order when the resource is removed, also if the start failed. */
  onRelease(cleanUp: () => Promise<void>): void;
  /** The listener learns when the last lease is released and the resource stays, and when it gets a holder again. */
  onIdle(listener: (isIdle: boolean) => void): void;
  /** Later callers get a new resource, and this one is not kept for them. */
  retire(): void;
}

export interface Lease<T> {
  ready: Promise<T>;
  /** If this removes the resource, it resolves when that is done. It can be called again after a failure. */
  release(): Promise<void>;
}

class SharedResource<T> {
  private readonly ready: Promise<T>;
  private readonly abort = new AbortController();
  private readonly cleanUps: (() => Promise<void>)[] = [];
  private idleListener: ((isIdle: boolean) => void) | undefined;
  private cancelRemoval: (() => void) | undefined;
  private holderCount = 0;
  private hasStarted = false;
  isRetired = false;

  constructor(
    start: (setup: Setup) => Promise<T>,
    private readonly idleMs: number,
  ) {
    this.ready = start({
      signal: this.abort.signal,
      onRelease: (cleanUp) => void this.cleanUps.push(cleanUp),
      onIdle: (listener) => {
        this.idleListener = listener;
      },
      retire: () => this.retire(),
    });
    this.ready.then(
      () => {
        this.hasStarted = true;
      },
      () => this.retire(),
    );
  }

  lend(): Lease<T> {
    if (this.holderCount++ === 0) this.wake();
    let removes: boolean | undefined;
    let removal: Promise<void> | undefined;
    const release = async (): Promise<void> => {
      removes ??= --this.holderCount === 0 && !this.keepIdle();
      if (!removes) return;
      removal ??= this.remove().finally(() => {
        removal = undefined;
      });
      await removal;
    };
    return { ready: this.ready, release };
  }

  private keepIdle(): boolean {
    if (this.idleMs === 0 || !this.hasStarted || this.isRetired) return false;
    this.cancelRemoval = removeWhenIdle(this.idleMs, () => this.remove());
    this.idleListener?.(true);
    return true;
  }

  private wake(): void {
    this.cancelRemoval?.();
    this.cancelRemoval = undefined;
    this.idleListener?.(false);
  }

  private retire(): void {
    this.isRetired = true;
  }

  private async remove(): Promise<void> {
    this.retire();
    this.wake();
    this.abort.abort();
    await Promise.allSettled([this.ready]);
    for (let cleanUp = this.cleanUps.at(-1); cleanUp; cleanUp = this.cleanUps.at(-1)) {
      await cleanUp();
      this.cleanUps.pop();
    }
  }
}

/** Resources that sessions share. Each exists while a session holds it, and for `idleMs` after the last one. */
export class Leases<T> {
  private readonly resources = new Map<string, SharedResource<T>>();

  /** Whether `acquire` would find the resource there, or starting. */
  has(key: string): boolean {
    return this.resources.get(key)?.isRetired === false;
  }

  acquire(key: string, start: (setup: Setup) => Promise<T>, idleMs = 0): Lease<T> {
    const existing = this.resources.get(key);
    const resource = existing && !existing.isRetired ? existing : new SharedResource(start, idleMs);
    this.resources.set(key, resource);
    return resource.lend();
  }
}

/** How long the gateway and the shared network wait for the next session. */
export const IDLE_MS = 30_000;
