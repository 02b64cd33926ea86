import { readFileSync } from "node:fs";
import { AUTHORITY } from "./certificates.js";
import { daemonFile, isCurrent } from "./daemons.js";
import {
  answersPing,
  confined,
  type EngineDaemon,
  engineHost,
  removeHost,
  resolverFile,
  startEngine,
} from "./engine.js";
import { IMAGE_NAMES } from "./image-recipes.js";
import { ensureImported } from "./images.js";
import { createHostNamespace } from "./namespaces.js";
import { fingerprint } from "./run.js";
import { ensureService, hostServers } from "./services.js";
import { readReadyRecord } from "./state.js";
import { HOST_SERVER } from "./world.js";

export const PODMAN_PACKAGES = ["podman", "netavark", "aardvark-dns"];

const NAME = "podman";
const file = (path: string) => daemonFile(NAME, path);

/** Podman's default network, with the addresses of the Docker engine's default bridge. */
const DEFAULT_NETWORK = {
  name: "podman",
  id: fingerprint(NAME).repeat(4),
  driver: "bridge",
  network_interface: "podman0",
  ipv6_enabled: true,
  subnets: [
    { subnet: HOST_SERVER.ipv4.replace(/1$/, "0/16"), gateway: HOST_SERVER.ipv4 },
    { subnet: HOST_SERVER.ipv6.replace(/1$/, "/64"), gateway: HOST_SERVER.ipv6 },
  ],
  ipam_options: { driver: "host-local" },
};

/** Debian's settings, with the limits that we have: Podman's defaults are higher than some machines allow. */
function containersConfig(): string {
  const limits = readFileSync("/proc/self/limits", "utf8");
  const hardLimit = (title: string) => Number(limits.match(`Max ${title} +\\S+ +(\\d+)`)?.[1] ?? Infinity);
  // Podman sets its own limit on processes to pid_max.
  const processes = Math.min(hardLimit("processes"), Number(readFileSync("/proc/sys/kernel/pid_max", "utf8")));
  const files = hardLimit("open files");
  const ulimits = [`nofile=${files}:${files}`, `nproc=${processes}:${processes}`];
  const defaults = readFileSync("/usr/share/containers/containers.conf", "utf8");
  return defaults.replace(/^\[containers\]$/m, `$&\ndefault_ulimits = ${JSON.stringify(ulimits)}`);
}

function podmanDaemon(): EngineDaemon {
  return {
    name: NAME,
    argv: confined(NAME, [
      // Podman keeps a file there for each container, and a killed one would leave them behind.
      ...["sh", "-c", 'mount -t tmpfs netns /run/netns && exec "$@"', "sh"],
      ...["podman", "--root", file("data"), "--runroot", file("exec/storage"), "--tmpdir", file("exec/tmp")],
      ...["--storage-driver", "overlay", "--cgroup-manager", "cgroupfs", "--events-backend", "file"],
      ...["--network-config-dir", file("networks"), "system", "service", "--time", "0", engineHost(NAME)],
    ]),
    env: { SSL_CERT_FILE: AUTHORITY.certificateFile, CONTAINERS_CONF: file("containers.conf") },
    inputs: {
      "containers.conf": containersConfig(),
      "networks/podman.json": JSON.stringify(DEFAULT_NETWORK),
      "resolv.conf": resolverFile(),
    },
    isReady: () => answersPing(NAME),
  };
}

/** Starts Podman's Docker-compatible service beside the engine of a lab that is up. */
export async function podmanUp(report: (message: string) => void): Promise<void> {
  const daemon = podmanDaemon();
  if (!(await isCurrent(daemon))) {
    report("Starting Podman");
    // Its containers outlive it and are in no cgroup of ours, so they go with the namespace.
    await removeHost(NAME);
    await createHostNamespace(NAME, 3);
    await startEngine(daemon);
  }
  await ensureService(hostServers(NAME));
  const { tarballs } = readReadyRecord();
  for (const image of IMAGE_NAMES) await ensureImported(engineHost(NAME), image, tarballs[image]);
}
