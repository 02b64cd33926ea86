import { AUTHORITY } from "./certificates.js";
import { daemonFile } from "./daemons.js";
import { answersPing, confined, type EngineDaemon, engineHost, ensureEngine, resolverFile } from "./engine.js";
import { IMAGE_NAMES } from "./image-recipes.js";
import { ensureImported } from "./images.js";
import { createHostNamespace, namespaceWorks } from "./namespaces.js";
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

function podmanDaemon(): EngineDaemon {
  return {
    name: NAME,
    argv: confined(NAME, [
      ...["podman", "--root", file("data"), "--runroot", file("exec/storage"), "--tmpdir", file("exec/tmp")],
      ...["--storage-driver", "overlay", "--cgroup-manager", "cgroupfs", "--events-backend", "file"],
      ...["--network-config-dir", file("networks"), "system", "service", "--time", "0", engineHost(NAME)],
    ]),
    env: { SSL_CERT_FILE: AUTHORITY.certificateFile },
    inputs: { "networks/podman.json": JSON.stringify(DEFAULT_NETWORK), "resolv.conf": resolverFile() },
    isReady: () => answersPing(NAME),
  };
}

/** Starts Podman's Docker-compatible service beside the engine of a lab that is up. */
export async function podmanUp(report: (message: string) => void): Promise<void> {
  if (!(await namespaceWorks(NAME))) await createHostNamespace(NAME, 3);
  await ensureEngine(podmanDaemon(), () => report("Starting Podman"));
  await ensureService(hostServers(NAME));
  const { tarballs } = readReadyRecord();
  for (const image of IMAGE_NAMES) await ensureImported(engineHost(NAME), image, tarballs[image]);
}
