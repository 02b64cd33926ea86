import { createInterface } from "node:readline";
import { addAbortSignal } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import type { V1Pod } from "@kubernetes/client-node";
import { createTrace, isPaddockError, LABELS, messageOf, ownerLabels } from "@paddock/core/provider";
import type { Api } from "./api.js";
import type { Pods } from "./pods.js";

const WATCH_SECONDS = 1800;
const RECONNECT_DELAY_MS = 1000;

const trace = createTrace("kubernetes");

export interface PodListener {
  /** True once the server has confirmed the create. */
  readonly isCreated: boolean;
  onChange(pod: V1Pod): void;
  onDeleted(last: V1Pod | undefined): void;
  /** The watch was refused, and nothing is known of the pod until it works again. */
  onWatchError(error: unknown): void;
}

/** One watch for all the pods of this process. It runs while any is followed. */
export class PodWatch {
  private readonly listeners = new Map<string, PodListener>();
  private running: AbortController | undefined;

  constructor(
    private readonly api: Api,
    private readonly pods: Pods,
  ) {}

  /** Call it before the pod is created. Returns the function that stops following. */
  follow(name: string, listener: PodListener): () => void {
    this.listeners.set(name, listener);
    if (!this.running) {
      this.running = new AbortController();
      void this.run(this.running.signal);
    }
    return () => {
      if (!this.listeners.delete(name) || this.listeners.size > 0) return;
      this.running?.abort();
      this.running = undefined;
    };
  }

  private async run(signal: AbortSignal): Promise<void> {
    const selector = `${LABELS.owner}=${ownerLabels()[LABELS.owner]}`;
    while (!signal.aborted) {
      try {
        await this.stream(selector, await this.catchUp(selector, signal), signal);
      } catch (error) {
        if (signal.aborted) return;
        trace.log(() => `the watch failed: ${messageOf(error)}`);
        const isFinal = isPaddockError(error) && !error.retryable;
        if (isFinal) for (const listener of this.listeners.values()) listener.onWatchError(error);
      }
      await Promise.allSettled([sleep(RECONNECT_DELAY_MS, undefined, { signal })]);
    }
  }

  /** Reports what happened while no watch was open, and resolves to the version from which to go on. */
  private async catchUp(selector: string, signal: AbortSignal): Promise<string | undefined> {
    const expected = new Map([...this.listeners].filter(([, { isCreated }]) => isCreated));
    const { items, metadata } = await this.pods.list(selector, signal);
    signal.throwIfAborted();
    for (const pod of items) {
      const name = pod.metadata?.name ?? "";
      expected.delete(name);
      this.listeners.get(name)?.onChange(pod);
    }
    for (const listener of expected.values()) listener.onDeleted(undefined);
    return metadata?.resourceVersion;
  }

  private async stream(labelSelector: string, resourceVersion: string | undefined, signal: AbortSignal): Promise<void> {
    const query = { watch: "true", labelSelector, resourceVersion, timeoutSeconds: String(WATCH_SECONDS) };
    const response = await this.api.stream({ action: "watch pods", path: this.pods.path, query, signal });
    // The loop throws the response's errors. These listeners cover one that comes after it.
    const input = addAbortSignal(signal, response).on("error", () => {});
    try {
      for await (const line of createInterface({ input }).on("error", () => {})) {
        const { type, object } = JSON.parse(line) as { type: string; object: V1Pod & { message?: string } };
        if (type === "ERROR") throw new Error(object.message);
        const listener = this.listeners.get(object.metadata?.name ?? "");
        if (type === "DELETED") listener?.onDeleted(object);
        else listener?.onChange(object);
      }
    } finally {
      response.destroy();
    }
  }
}
