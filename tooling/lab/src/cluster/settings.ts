import { readFileSync } from "node:fs";
import { resolverFile } from "../engine.js";
import { ADDRESSES } from "../world.js";
import { PAUSE_IMAGE } from "./images.js";
import { CLUSTER, clusterFile } from "./paths.js";

export const API_PORT = 6443;
export const POD_RANGES = { ipv4: "10.244.0.0/16", ipv6: "fd00:1ab:244::/64" };
/** `removeHost` removes the cgroup of this name. */
export const CGROUP_ROOT = `/paddock-lab-${CLUSTER}`;
/** Where node.sh mounts the cluster's folder. */
const INSIDE = "/run/cluster";

/** One self-signed certificate is the authority, both servers' certificate and the administrator's. */
export function kubeconfigFor(port: number): object {
  const encoded = (file: string): string => readFileSync(clusterFile(file), "base64");
  const cluster = { server: `https://127.0.0.1:${port}`, "certificate-authority-data": encoded("admin.pem") };
  const user = { "client-certificate-data": encoded("admin.pem"), "client-key-data": encoded("admin.key") };
  return {
    apiVersion: "v1",
    kind: "Config",
    clusters: [{ name: "lab", cluster }],
    users: [{ name: "admin", user }],
    contexts: [{ name: "lab", context: { cluster: "lab", user: "admin" } }],
    "current-context": "lab",
  };
}

const CONTAINERD = `version = 2
[plugins."io.containerd.grpc.v1.cri"]
  sandbox_image = "${PAUSE_IMAGE}"
  restrict_oom_score_adj = true
  [plugins."io.containerd.grpc.v1.cri".cni]
    bin_dir = "/usr/lib/cni"
    conf_dir = "${INSIDE}/cni"
`;

const POD_NETWORK = {
  cniVersion: "1.0.0",
  name: "pods",
  plugins: [
    {
      type: "bridge",
      bridge: "pods",
      isDefaultGateway: true,
      ipam: { type: "host-local", ranges: Object.values(POD_RANGES).map((subnet) => [{ subnet }]) },
    },
  ],
};

const KUBELET = {
  apiVersion: "kubelet.config.k8s.io/v1beta1",
  kind: "KubeletConfiguration",
  authentication: { x509: { clientCAFile: `${INSIDE}/admin.pem` } },
  tlsCertFile: `${INSIDE}/admin.pem`,
  tlsPrivateKeyFile: `${INSIDE}/admin.key`,
  cgroupDriver: "cgroupfs",
  cgroupRoot: CGROUP_ROOT,
  failCgroupV1: false,
  failSwapOn: false,
  oomScoreAdj: 0,
  // Pods get the search domains of a real cluster, and the lab's resolver.
  clusterDNS: [ADDRESSES.dns.ipv4],
  clusterDomain: "cluster.local",
  // The disk is the machine's, so how full it is says nothing about the cluster.
  imageGCHighThresholdPercent: 100,
  evictionHard: { "memory.available": "100Mi" },
};

/** The files of the cluster's folder, by path. */
export function settingsFiles(): Record<string, string> {
  return {
    "containerd.toml": CONTAINERD,
    "cni/pods.conflist": JSON.stringify(POD_NETWORK),
    "kubelet.json": JSON.stringify(KUBELET),
    "inside.json": JSON.stringify(kubeconfigFor(API_PORT)),
    "resolv.conf": resolverFile(),
  };
}
