import { z } from "zod";
import { onAbort } from "../async.js";
import type { ParamsInput, Provider } from "../contract/provider.js";
import type { EnvironmentSession } from "../contract/session.js";
import { PaddockError } from "../errors.js";
import { type OpenOptions, type OpenRequest, openPrepared, prepareOpen } from "../session/open-session.js";
import { parseStrict } from "../spec/parse-strict.js";
import type { ResolvedSpec } from "../spec/resolve-spec.js";
import { type SlotRules, type Slots, slotsOf } from "./slots.js";

export interface PoolOptions {
  /** Live sessions for each provider, counted over every pool of this process. No limit by default. */
  limit?: number;
  /** Opens for each provider, evenly spaced. Not paced by default. */
  opensPerSecond?: number;
}

export interface SessionPool extends AsyncDisposable {
  /** Like `openSession`, once there is a slot. The wait does not count towards `setup.build_timeout_seconds`. */
  open<P extends Provider | string>(
    provider: P,
    params?: ParamsInput<P> | ResolvedSpec,
    options?: OpenOptions,
  ): Promise<EnvironmentSession>;
  /** Rejects the opens that wait, and closes every session that is still open. */
  close(): Promise<void>;
}

const unbounded = z.custom<number>((value) => value === Number.POSITIVE_INFINITY);
const poolOptionsSchema = z.strictObject({
  limit: z.union([z.int().positive(), unbounded]).default(Number.POSITIVE_INFINITY),
  opensPerSecond: z.union([z.number().min(0.001), unbounded]).default(Number.POSITIVE_INFINITY),
});

class Pool implements SessionPool {
  private readonly closing = new AbortController();
  private readonly joined = new Set<Slots>();
  private readonly opening = new Set<Promise<unknown>>();
  private readonly sessions = new Set<EnvironmentSession>();

  constructor(private readonly rules: SlotRules) {}

  async open(
    provider: Provider | string,
    params: unknown = {},
    options: OpenOptions = {},
  ): Promise<EnvironmentSession> {
    const request = await prepareOpen(provider, params, options);
    this.closing.signal.throwIfAborted();
    const controller = new AbortController();
    const listeners = [options.signal, this.closing.signal].map((signal) =>
      onAbort(signal, (reason) => controller.abort(reason)),
    );
    const opening = this.openInSlot(request, controller.signal);
    this.opening.add(opening);
    try {
      return await opening;
    } finally {
      this.opening.delete(opening);
      for (const stopListening of listeners) stopListening();
    }
  }

  async close(): Promise<void> {
    this.closing.abort(new PaddockError("session_closed", "The pool is closed"));
    await Promise.allSettled(this.opening);
    const closes = await Promise.allSettled([...this.sessions].map((session) => session.close()));
    for (const slots of this.joined) slots.leave(this.rules);
    const failure = closes.find((close) => close.status === "rejected");
    if (failure) throw failure.reason;
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  private async openInSlot(request: OpenRequest, signal: AbortSignal): Promise<EnvironmentSession> {
    const slots = slotsOf(request.provider.id);
    this.joined.add(slots);
    slots.join(this.rules);
    const slot = await slots.take(signal);
    let session: EnvironmentSession | undefined;
    const onGone = (): void => {
      if (session) this.sessions.delete(session);
      slot.onGone();
    };
    session = await openPrepared({ ...request, signal }, { onGone, onLeaked: slot.onLeaked });
    this.sessions.add(session);
    return session;
  }
}

/** A slot frees only when its sandbox is confirmed gone. Sessions from a bare `openSession` are not counted. */
export function createPool(options: PoolOptions = {}): SessionPool {
  return new Pool(parseStrict(poolOptionsSchema, options, "The options of createPool"));
}
