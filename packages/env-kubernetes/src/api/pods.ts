import type { V1Pod, V1PodList } from "@kubernetes/client-node";
import type { Api, ApiCall } from "./api.js";
import { refusalOf } from "./errors.js";

const PAGE_SIZE = 500;

function unlessMissing<T>(call: Promise<T>): Promise<T | undefined> {
  return call.catch((error: unknown) => (refusalOf(error)?.status === 404 ? undefined : Promise.reject(error)));
}

/** The pods of one namespace. */
export class Pods {
  readonly path: string;

  constructor(
    private readonly api: Api,
    namespace: string,
  ) {
    this.path = `/api/v1/namespaces/${encodeURIComponent(namespace)}/pods`;
  }

  async create(body: V1Pod, signal: AbortSignal): Promise<void> {
    const exists = (error: unknown): boolean => /already exists/.test(refusalOf(error)?.message ?? "");
    const call = { action: "create a pod", path: this.path, body, signal };
    try {
      await this.api.request({ ...call, method: "POST", mayRetry: (error) => !exists(error) });
    } catch (error) {
      // The name is random, so that pod is from an earlier try whose answer was lost.
      if (!exists(error)) throw error;
    }
  }

  get(name: string): Promise<V1Pod | undefined> {
    return unlessMissing(this.api.request<V1Pod>({ action: "look up a pod", path: `${this.path}/${name}` }));
  }

  async list(labelSelector: string, signal?: AbortSignal): Promise<V1PodList> {
    const items: V1Pod[] = [];
    for (let next: string | undefined; ; ) {
      const query = { labelSelector, limit: String(PAGE_SIZE), continue: next };
      const page = await this.api.request<V1PodList>({ action: "list pods", path: this.path, query, signal });
      items.push(...page.items);
      next = (page.metadata as { continue?: string }).continue;
      if (!next) return { ...page, items };
    }
  }

  /** With no grace, the record goes at once, without waiting for the node. Undefined if there was no such pod. */
  delete(name: string, graceSeconds = 1): Promise<V1Pod | undefined> {
    const query = { gracePeriodSeconds: String(graceSeconds) };
    return unlessMissing(
      this.api.request<V1Pod>({ action: "delete a pod", method: "DELETE", path: `${this.path}/${name}`, query }),
    );
  }

  patch(name: string, subresource: string, call: Pick<ApiCall, "action" | "body" | "signal">): Promise<V1Pod> {
    return this.api.request({ ...call, method: "PATCH", path: `${this.path}/${name}/${subresource}` });
  }

  readLog(name: string, container: string): Promise<string> {
    const query = { container, tailLines: "20", limitBytes: "65536" };
    return this.api.requestText({ action: "read a log", path: `${this.path}/${name}/log`, query, retryLimitMs: 0 });
  }
}
