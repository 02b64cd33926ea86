import { isOfDaemon } from "../daemons.js";
import { allPids, killMatching, processIdentity, readProcFile } from "../processes.js";
import { eventually, run, succeeds } from "../run.js";
import { CLUSTER, KUBECONFIG, KUBECTL, KUBECTL_CACHE } from "./paths.js";

export interface Cluster {
  /** The administrator's kubeconfig, which is JSON. */
  kubeconfig: string;
  kubectlPath: string;
  /** Runs kubectl as the administrator. Resolves to its stdout, or rejects with its stderr. */
  kubectl(args: readonly string[], input?: string): Promise<string>;
  /** Kills the API server, and resolves when the next one is ready. Every open exec and watch breaks. */
  restartApiServer(): Promise<void>;
}

const asAdministrator = (args: readonly string[]) =>
  [KUBECTL, ...KUBECTL_CACHE, "--kubeconfig", KUBECONFIG, ...args] as const;

async function restartApiServer(): Promise<void> {
  const servers = allPids().filter(
    (pid) => readProcFile(pid, "comm") === "kube-apiserver\n" && isOfDaemon(pid, CLUSTER),
  );
  await killMatching((pid) => servers.includes(pid) && processIdentity(pid) !== undefined);
  const isBack = await eventually(() => succeeds(asAdministrator(["get", "--raw", "/readyz"])), 120_000);
  if (!isBack) throw new Error("The API server did not come back.");
}

export function describeCluster(): Cluster {
  return {
    kubeconfig: KUBECONFIG,
    kubectlPath: KUBECTL,
    kubectl: (args, input) => run(asAdministrator(args), { input }),
    restartApiServer,
  };
}
