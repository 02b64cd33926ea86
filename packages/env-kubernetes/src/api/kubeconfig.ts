import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import type { KubeConfig } from "@kubernetes/client-node";
import { messageOf, PaddockError, paramError } from "@paddock/core/provider";

export interface ClusterChoice {
  kubeconfig?: string | undefined;
  context?: string | undefined;
  namespace?: string | undefined;
}

export interface FoundConfig {
  config: KubeConfig;
  /** Where it came from, for messages. */
  origin: string;
}

function candidateFiles(kubeconfig: string | undefined): string[] {
  if (kubeconfig) return [kubeconfig];
  const listed = (process.env.KUBECONFIG ?? "").split(delimiter).filter(Boolean);
  return listed.length > 0 ? listed : [join(homedir(), ".kube", "config")];
}

function loadFile(config: KubeConfig, file: string): KubeConfig {
  try {
    // An empty file is valid, but not to the library.
    if (readFileSync(file, "utf8").trim()) config.loadFromFile(file, { onInvalidEntry: "filter" });
    return config;
  } catch (error) {
    // A YAML error goes on to quote the file, which holds credentials.
    const [problem] = messageOf(error).split("\n");
    throw new PaddockError("invalid_spec", `The kubeconfig ${file} cannot be read: ${problem}`);
  }
}

/**
 * Finds the cluster as kubectl does. The library's own search fails on a missing file or a repeated name, lets the last
 * file win, and falls back on a port of this machine.
 */
export async function findConfig({ kubeconfig, context }: ClusterChoice): Promise<FoundConfig> {
  // The library takes long to load, and most commands never reach a cluster.
  const { KubeConfig } = await import("@kubernetes/client-node");
  const config = new KubeConfig();
  const candidates = candidateFiles(kubeconfig);
  const files = kubeconfig ? candidates : candidates.filter(existsSync);
  if (files.length === 0) {
    if (context || !process.env.KUBERNETES_SERVICE_HOST) {
      const message = `There is no kubeconfig at ${candidates.join(" or ")}. Set KUBECONFIG, or the param kubeconfig`;
      throw new PaddockError("provider_unavailable", message, { retryable: false });
    }
    config.loadFromCluster();
    return { config, origin: "this pod's service account" };
  }

  const parts = files.map((file) => loadFile(new KubeConfig(), file));
  // The first entry of a name is the one that the library finds.
  config.loadFromOptions({
    clusters: parts.flatMap(({ clusters }) => clusters),
    users: parts.flatMap(({ users }) => users),
    contexts: parts.flatMap(({ contexts }) => contexts),
    currentContext: context ?? parts.find(({ currentContext }) => currentContext)?.currentContext,
  });
  const origin = files.join(delimiter);
  if (config.getCurrentCluster()) return { config, origin };
  const { currentContext, contexts } = config;
  const problem = currentContext ? `has no cluster for ${JSON.stringify(currentContext)}` : "has no current context";
  const names = [...new Set(contexts.map(({ name }) => name))].join(", ");
  throw paramError("invalid_spec", "context", `${origin} ${problem}`, names ? `Choose one of: ${names}` : undefined);
}
