import type { V1ContainerStateTerminated, V1ContainerStatus, V1Pod } from "@kubernetes/client-node";
import { deferred, messageOf, onAbort, PaddockError, settlesWithin } from "@paddock/core/provider";
import type { Cluster } from "../api/cluster.js";
import type { PodListener } from "../api/pod-watch.js";

const REMOVAL_LIMIT_MS = 60_000;

export function statusOf({ status }: V1Pod, container: string): V1ContainerStatus | undefined {
  const lists = [status?.containerStatuses, status?.initContainerStatuses, status?.ephemeralContainerStatuses];
  return lists.flatMap((list) => list ?? []).find(({ name }) => name === container);
}

export interface Container {
  pod: Pod;
  name: string;
  /** Aborts when the pod is let go. */
  signal: AbortSignal;
}

/** One pod, as the watch reports it. */
export class Pod implements PodListener {
  isCreated = false;
  isDeleted = false;
  /** The last that was seen of it. */
  state: V1Pod = {};
  private readonly observers = new Set<(watchError?: unknown) => void>();
  private readonly deletion = deferred();
  private readonly unfollow: () => void;

  constructor(
    readonly cluster: Cluster,
    readonly name: string,
  ) {
    this.unfollow = cluster.watch.follow(name, this);
  }

  /** True once it has stopped for good, or is being deleted. */
  get isEnding(): boolean {
    const { metadata, status } = this.state;
    return (
      this.isDeleted || Boolean(metadata?.deletionTimestamp) || ["Succeeded", "Failed"].includes(status?.phase ?? "")
    );
  }

  /** Undefined until the container is reported to have exited. */
  exitOf(container: string): V1ContainerStateTerminated | undefined {
    return statusOf(this.state, container)?.state?.terminated;
  }

  /** The end of a container's log for an error's message, or else why it cannot be read. */
  describeLog(container: string): Promise<string> {
    return this.cluster.pods.readLog(this.name, container).catch((error: unknown) => `(${messageOf(error)})`);
  }

  onChange(state: V1Pod): void {
    this.state = state;
    for (const observer of this.observers) observer();
  }

  onDeleted(last: V1Pod | undefined): void {
    this.isDeleted = true;
    this.deletion.resolve();
    this.onChange(last ?? this.state);
  }

  onWatchError(error: unknown): void {
    for (const observer of this.observers) observer(error);
  }

  /** Calls back now and at every change, until the returned function is called. */
  observe(observer: (watchError?: unknown) => void): () => void {
    this.observers.add(observer);
    queueMicrotask(() => this.observers.has(observer) && observer());
    return () => this.observers.delete(observer);
  }

  /** Resolves when `isReady` returns true for the pod's state, and rejects if it throws. */
  async until(isReady: (state: V1Pod) => boolean, signal: AbortSignal): Promise<void> {
    const ready = deferred();
    const stopListening = onAbort(signal, ready.reject);
    const stopObserving = this.observe((watchError) => {
      try {
        if (watchError) throw watchError;
        if (isReady(this.state)) ready.resolve();
      } catch (error) {
        ready.reject(error);
      }
    });
    await ready.promise.finally(() => {
      stopListening();
      stopObserving();
    });
  }

  /** Stops following the pod, and leaves it running. */
  leave(): void {
    this.unfollow();
  }

  /** `hasStopped` says that the task's processes are known to be dead, so there is no need to wait for the node. */
  async remove(hasStopped = false): Promise<void> {
    const { api, pods, quota } = this.cluster;
    try {
      if (this.isDeleted || !api.hasAnswered) return;
      const state = await pods.delete(this.name, hasStopped ? 0 : 1);
      const isGone = !state || (hasStopped && !state.metadata?.finalizers?.length);
      if (isGone || (await settlesWithin(this.deletion.promise, REMOVAL_LIMIT_MS))) return;
      if (!(await pods.get(this.name))) return;
      throw new PaddockError("provider_error", "its node has not confirmed that the pod has stopped");
    } finally {
      this.unfollow();
      quota.reportFreed();
    }
  }
}
