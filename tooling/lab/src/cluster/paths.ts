import { join } from "node:path";
import { daemonFile } from "../daemons.js";
import { CACHE_DIR } from "../paths.js";

export const CLUSTER = "cluster";
export const clusterFile = (file = ""): string => daemonFile(CLUSTER, file);

export const PROGRAMS_PREFIX = join(CACHE_DIR, "kubernetes");
export const KUBECTL = join(PROGRAMS_PREFIX, "bin", "kubectl");
/** The administrator's kubeconfig. It is written last, so it also shows that the cluster is ready. */
export const KUBECONFIG = clusterFile("kubeconfig.json");

/** Without a HOME, kubectl would keep its cache in the current folder. */
export const KUBECTL_CACHE = ["--cache-dir", clusterFile("kubectl-cache")] as const;
