import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { openSession } from "@paddock/core";
import { findCluster, findLab } from "@paddock/lab";
import kubernetes from "../../src/index.js";

export const cluster = findCluster();
export const engine = cluster && findLab();
export const ROLE_FILE = join(import.meta.dirname, "../../role.yaml");

/** A new namespace, and params for a user who has only the shipped Role in it. */
export async function createNamespace() {
  const namespace = `test-${randomBytes(4).toString("hex")}`;
  const kubectl = (args: string[], input?: string) => cluster.kubectl(["--namespace", namespace, ...args], input);
  const apply = (...items: object[]) =>
    kubectl(["apply", "--filename", "-"], JSON.stringify({ apiVersion: "v1", kind: "List", items }));
  await kubectl(["create", "namespace", namespace]);
  await kubectl(["apply", "--filename", ROLE_FILE]);
  await apply(
    { apiVersion: "v1", kind: "ServiceAccount", metadata: { name: "tester" } },
    {
      apiVersion: "rbac.authorization.k8s.io/v1",
      kind: "RoleBinding",
      metadata: { name: "tester" },
      roleRef: { apiGroup: "rbac.authorization.k8s.io", kind: "Role", name: "paddock" },
      subjects: [{ kind: "ServiceAccount", name: "tester", namespace }],
    },
  );
  const token = (await kubectl(["create", "token", "tester", "--duration", "2h"])).trim();
  const config = {
    ...JSON.parse(await readFile(cluster.kubeconfig, "utf8")),
    users: [{ name: "tester", user: { token } }],
    contexts: [{ name: "lab", context: { cluster: "lab", user: "tester", namespace } }],
  };
  const folder = await mkdtemp(join(tmpdir(), "paddock-kubernetes-"));
  const kubeconfig = join(folder, "kubeconfig");
  await writeFile(kubeconfig, JSON.stringify(config));
  // The node has few cores, and most sandboxes of the tests are idle. A busy machine can hold up a heartbeat.
  const params = {
    kubeconfig,
    gateway_image: engine.images.gateway,
    cpu_request_ratio: 0.05,
    owner_timeout_seconds: 300,
  };

  return {
    namespace,
    folder,
    config,
    token,
    params,
    kubectl,
    apply,
    open: (more: object = {}, options = {}) =>
      openSession(
        kubernetes,
        { ...params, ...(!("setup" in more) && { image: engine.images.busybox }), ...more },
        options,
      ),
    pods: async () => JSON.parse(await kubectl(["get", "pods", "--output", "json"])).items,
    setQuota: (hard: object) =>
      apply({ apiVersion: "v1", kind: "ResourceQuota", metadata: { name: "q" }, spec: { hard } }),
    async [Symbol.asyncDispose]() {
      await kubectl(["delete", "namespace", namespace, "--wait=false"]);
      await rm(folder, { recursive: true });
    },
  };
}

export type Namespace = Awaited<ReturnType<typeof createNamespace>>;

/** Runs the command line on this provider, and resolves to its stdout. */
export async function paddock(args: string[], params: object): Promise<string> {
  const argv = ["apps/cli/dist/main.js", ...args, "--env", "kubernetes", "--env-params", JSON.stringify(params)];
  const cwd = join(import.meta.dirname, "../../../..");
  return (await promisify(execFile)(process.execPath, argv, { cwd, env: { ...process.env, ...engine.env } })).stdout;
}
