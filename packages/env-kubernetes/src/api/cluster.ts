import { QuotaQueue } from "../pod/quota-queue.js";
import { Api } from "./api.js";
import { type ClusterChoice, findConfig } from "./kubeconfig.js";
import { PodWatch } from "./pod-watch.js";
import { Pods } from "./pods.js";

/** What all the sessions of this process in one namespace share. */
export interface Cluster {
  api: Api;
  pods: Pods;
  watch: PodWatch;
  quota: QuotaQueue;
  namespace: string;
  origin: string;
  /** The flags that send kubectl to the same place. */
  kubectlFlags: string[];
  /** The shortest time that a pod has taken until the watch showed it running. */
  fastestStartMs?: number;
}

const clusters = new Map<string, Promise<Cluster>>();

async function connect(choice: ClusterChoice): Promise<Cluster> {
  const { config, origin } = await findConfig(choice);
  const context = config.getCurrentContext();
  const namespace = choice.namespace ?? (config.getContextObject(context)?.namespace?.trim() || "default");
  const api = new Api(config);
  const pods = new Pods(api, namespace);
  const kubectlFlags = [
    ...(choice.kubeconfig ? ["--kubeconfig", choice.kubeconfig] : []),
    ...(choice.context ? ["--context", choice.context] : []),
    ...["--namespace", namespace],
  ];
  return { api, pods, watch: new PodWatch(api, pods), quota: new QuotaQueue(), namespace, origin, kubectlFlags };
}

/** Reads the kubeconfig once, so that a `kubectl config use-context` does not move a run to another cluster. */
export function connectCluster({ kubeconfig, context, namespace }: ClusterChoice): Promise<Cluster> {
  const key = JSON.stringify([kubeconfig ?? process.env.KUBECONFIG, context, namespace]);
  let cluster = clusters.get(key);
  if (!cluster) {
    cluster = connect({ kubeconfig, context, namespace });
    clusters.set(key, cluster);
    cluster.catch(() => clusters.delete(key));
  }
  return cluster;
}
