import { onAbort } from "../async.js";
import { PaddockError } from "../errors.js";
import type { SandboxWatcher } from "../session/teardown.js";

export interface SlotRules {
  limit: number;
  opensPerSecond: number;
}

interface Waiter {
  grant(slot: SandboxWatcher): void;
  refuse(error: unknown): void;
}

/** The live sandboxes of one provider in this process. The strictest rules among the pools that use it hold for all. */
export class Slots {
  private readonly rules = new Set<SlotRules>();
  private readonly waiters = new Set<Waiter>();
  private readonly taken = new Set<SandboxWatcher>();
  private readonly leaked = new Map<SandboxWatcher, PaddockError>();
  private lastOpenAtMs = Number.NEGATIVE_INFINITY;
  private timer: NodeJS.Timeout | undefined;

  join(rules: SlotRules): void {
    this.rules.add(rules);
  }

  leave(rules: SlotRules): void {
    this.rules.delete(rules);
    this.dispatch();
  }

  /** In the order of asking. The slot is held until it is told that its sandbox is gone. */
  take(signal: AbortSignal): Promise<SandboxWatcher> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const settle =
        <T>(finish: (value: T) => void) =>
        (value: T): void => {
          this.waiters.delete(waiter);
          stopListening();
          finish(value);
        };
      const waiter: Waiter = { grant: settle(resolve), refuse: settle(reject) };
      const stopListening = onAbort(signal, (reason) => {
        waiter.refuse(reason);
        if (this.waiters.size === 0) clearTimeout(this.timer);
      });
      this.waiters.add(waiter);
      this.dispatch();
    });
  }

  private dispatch(): void {
    clearTimeout(this.timer);
    const limit = Math.min(...[...this.rules].map((rules) => rules.limit));
    const intervalMs = 1000 / Math.min(...[...this.rules].map((rules) => rules.opensPerSecond));
    for (const waiter of this.waiters) {
      if (this.leaked.size >= limit) {
        const [cause] = this.leaked.values();
        const message = `Every slot is held by a sandbox that could not be destroyed. ${cause?.message}`;
        waiter.refuse(new PaddockError("close_failed", message, { cause }));
        continue;
      }
      if (this.taken.size >= limit) return;
      const delayMs = this.lastOpenAtMs + intervalMs - performance.now();
      if (delayMs > 0) {
        this.timer = setTimeout(() => this.dispatch(), delayMs);
        return;
      }
      this.lastOpenAtMs = performance.now();
      waiter.grant(this.createSlot());
    }
  }

  private createSlot(): SandboxWatcher {
    const slot: SandboxWatcher = {
      onGone: () => {
        this.taken.delete(slot);
        this.leaked.delete(slot);
        this.dispatch();
      },
      onLeaked: (error) => {
        if (this.taken.has(slot)) this.leaked.set(slot, error);
        this.dispatch();
      },
    };
    this.taken.add(slot);
    return slot;
  }
}

/** On a global symbol, so that two installed copies of core count together. */
const REGISTRY = Symbol.for("paddock.slots.v1");

export function slotsOf(providerId: string): Slots {
  const globals = globalThis as { [REGISTRY]?: Map<string, Slots> };
  globals[REGISTRY] ??= new Map();
  const slots = globals[REGISTRY].get(providerId) ?? new Slots();
  globals[REGISTRY].set(providerId, slots);
  return slots;
}
