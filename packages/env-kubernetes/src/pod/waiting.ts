import { type CreateContext, onAbort, PaddockError, startTimer } from "@paddock/core/provider";

/** Core's own time-out would not say what the open was waiting for, so this one comes a little earlier. */
const LEAD_MS = 500;

/** Shows why an open is waiting, and ends it with that reason if its time runs out. */
export class Waiting {
  private readonly controller = new AbortController();
  readonly signal: AbortSignal = this.controller.signal;
  private reason: { text: string; isForRoom: boolean } | undefined;
  private explain: (() => Promise<PaddockError> | undefined) | undefined;
  private readonly shown = new Set<string>();
  private readonly stops: (() => void)[];

  constructor(
    private readonly context: Pick<CreateContext, "signal" | "reportProgress">,
    private readonly limitSeconds: number,
  ) {
    this.stops = [
      onAbort(context.signal, (reason) => this.controller.abort(reason)),
      startTimer(Math.max(limitSeconds * 1000 - LEAD_MS, limitSeconds * 500), () => this.giveUp()),
    ];
  }

  /** The quota or the nodes are full. Undefined once they no longer are. */
  forRoom(text: string | undefined): void {
    this.reason = text === undefined ? undefined : { text, isForRoom: true };
    if (text) this.show(`Waiting for room in the cluster: ${text}`);
  }

  forNode(text: string): void {
    this.reason = { text, isForRoom: false };
  }

  /** For a wait that has a better error of its own. */
  explainWith(explain: () => Promise<PaddockError> | undefined): void {
    this.explain = explain;
  }

  end(): void {
    for (const stop of this.stops) stop();
  }

  private show(message: string): void {
    // The amounts in use change all the time, and say nothing new.
    const kind = message.replace(/\d+/g, "");
    if (!this.shown.has(kind)) this.context.reportProgress({ kind: "warning", message });
    this.shown.add(kind);
  }

  private giveUp(): void {
    void this.explain?.()?.then((error) => this.controller.abort(error));
    if (!this.reason) return;
    const { text, isForRoom } = this.reason;
    const problem = isForRoom ? "The cluster had no room for the pod" : "The pod did not start";
    const message = `${problem} within ${this.limitSeconds} s: ${text}. To wait longer, raise setup.build_timeout_seconds`;
    this.controller.abort(new PaddockError("open_failed", message, { retryable: true, atCapacity: isForRoom }));
  }
}
