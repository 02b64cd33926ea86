import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { dirname, join } from "node:path";
import { AUTHORITY } from "../certificates.js";
import { daemonFile, liveDaemon, startDaemon, writeJson } from "../daemons.js";
import { removeHost } from "../engine.js";
import { createHostNamespace, inNamespace } from "../namespaces.js";
import { packageFile } from "../paths.js";
import { type Argv, run, SYSTEM_PATH, succeeds } from "../run.js";
import { LINK } from "../world.js";
import { packImages } from "./images.js";
import NODE_SCRIPT from "./node.sh";
import { CLUSTER, clusterFile, KUBECONFIG, KUBECTL, KUBECTL_CACHE } from "./paths.js";
import { ensurePrograms } from "./programs.js";
import { API_PORT, CGROUP_ROOT, kubeconfigFor, POD_RANGES, settingsFiles } from "./settings.js";

const HOST_NUMBER = 4;
const NODE_ADDRESS = LINK.ipv4(HOST_NUMBER);
/** `removeHost` stops the daemon of this name too. */
const FORWARDER = `${CLUSTER}-host`;
const START_LIMIT_MS = 300_000;

export function isClusterUp(): boolean {
  return existsSync(KUBECONFIG) && [CLUSTER, FORWARDER].every(liveDaemon);
}

async function createKeys(): Promise<void> {
  await run([
    "openssl",
    ..."req -x509 -days 3650 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256".split(" "),
    ...["-subj", "/O=system:masters/CN=admin", "-addext", `subjectAltName=IP:127.0.0.1,IP:${NODE_ADDRESS}`],
    ...["-keyout", clusterFile("admin.key"), "-out", clusterFile("admin.pem")],
  ]);
  await run(["openssl", "genrsa", "-out", clusterFile("tokens.key"), "2048"]);
}

/** The kubelet does not create its root cgroup. */
function createCgroup(): void {
  const base = "/sys/fs/cgroup";
  const isUnified = existsSync(join(base, "cgroup.controllers"));
  for (const hierarchy of isUnified ? [""] : readdirSync(base)) {
    mkdirSync(join(base, hierarchy, CGROUP_ROOT), { recursive: true });
  }
  for (const file of isUnified ? [] : ["cpuset.cpus", "cpuset.mems"]) {
    writeFileSync(join(base, "cpuset", CGROUP_ROOT, file), readFileSync(join(base, "cpuset", file)));
  }
}

async function createNetwork(): Promise<void> {
  await createHostNamespace(CLUSTER, HOST_NUMBER);
  const rule = `add rule inet lab postrouting oifname "uplink" ip saddr ${POD_RANGES.ipv4} masquerade`;
  await run(inNamespace(CLUSTER, ["nft", rule]));
}

/** Gives the API server a port on the machine's loopback. Nothing leads the other way. */
async function startForwarder(): Promise<number> {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address() as AddressInfo;
  const argv = inNamespace(CLUSTER, [process.execPath, packageFile("dist/forwarder.js"), String(API_PORT)]);
  await startDaemon({ name: FORWARDER, argv, isReady: () => true }, listener);
  return port;
}

async function isNodeReady(): Promise<boolean> {
  if (!readFileSync(daemonFile(CLUSTER, "log"), "utf8").includes("The images are imported")) return false;
  const kubectl = (...args: string[]): Argv =>
    inNamespace(CLUSTER, [KUBECTL, ...KUBECTL_CACHE, "--kubeconfig", clusterFile("inside.json"), ...args]);
  if (!(await succeeds(kubectl("wait", "--for=condition=Ready", "--timeout=20s", "node/lab")))) return false;
  return (await run(kubectl("get", "node/lab", "--output=jsonpath={.spec.taints}"))) === "";
}

/** Starts a one-node cluster on the simulated internet of a lab that is up. It touches nothing else of the lab. */
export async function clusterUp(report: (message: string) => void): Promise<void> {
  if (isClusterUp()) return;
  await ensurePrograms(() => report("Installing Kubernetes"));
  report("Starting the cluster");
  await clusterDown();
  mkdirSync(clusterFile(), { recursive: true });
  await Promise.all([createNetwork(), createKeys(), packImages()]);
  createCgroup();
  for (const [file, content] of Object.entries(settingsFiles())) {
    mkdirSync(dirname(clusterFile(file)), { recursive: true });
    writeFileSync(clusterFile(file), content);
  }
  const unshare = ["unshare", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"];
  await startDaemon({
    name: CLUSTER,
    argv: inNamespace(CLUSTER, [...unshare, "sh", "-c", NODE_SCRIPT, "sh", NODE_ADDRESS]),
    cwd: clusterFile(),
    env: { PATH: `${dirname(KUBECTL)}:${SYSTEM_PATH}`, SSL_CERT_FILE: AUTHORITY.certificateFile },
    isReady: isNodeReady,
    startLimitMs: START_LIMIT_MS,
  });
  writeJson(KUBECONFIG, kubeconfigFor(await startForwarder()));
}

export function clusterDown(): Promise<void> {
  return removeHost(CLUSTER);
}
