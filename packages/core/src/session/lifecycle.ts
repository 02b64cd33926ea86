import { isPaddockError, PaddockError, type PaddockErrorReason } from "../errors.js";

/** A provider's own clock may end the sandbox this much before ours does. */
const CLOCK_SLACK_MS = 1500;

/** Tracks whether a session still accepts calls. It keeps the first reason why it ended. */
export class Lifecycle {
  private readonly controller = new AbortController();
  readonly signal: AbortSignal = this.controller.signal;
  readonly expiresAtMs: number;
  /** Once this is set, a loss is blamed on the sandbox's contents. */
  isDamagedFromInside = false;

  constructor(
    private readonly sessionId: string,
    private readonly lifetimeSeconds: number,
  ) {
    this.expiresAtMs = Date.now() + Math.ceil(lifetimeSeconds * 1000);
  }

  /** Returns the reason that calls now fail with. */
  end(reason: PaddockError): PaddockError {
    this.controller.abort(reason);
    return this.signal.reason;
  }

  close(): void {
    this.end(new PaddockError("session_closed", `The session ${this.sessionId} is closed`));
  }

  expire(): PaddockError {
    const message = `The session ${this.sessionId} reached its lifetime of ${this.lifetimeSeconds} s. Raise lifetime_seconds`;
    return this.end(new PaddockError("session_expired", message));
  }

  lose(
    reason: string,
    cause?: unknown,
    fromInside = isPaddockError(cause) && cause.fromInside,
    errorReason?: PaddockErrorReason,
  ): PaddockError {
    if (Date.now() >= this.expiresAtMs - CLOCK_SLACK_MS) return this.expire();
    const message = `The session ${this.sessionId} is lost: ${reason}`;
    const details = { cause, fromInside: fromInside || this.isDamagedFromInside, reason: errorReason };
    return this.end(new PaddockError("session_lost", message, details));
  }
}
