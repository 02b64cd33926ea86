import { clusterDown, clusterUp } from "./cluster/lifecycle.js";
import { KUBECONFIG } from "./cluster/paths.js";
import { describeEngine } from "./describe.js";
import { down, up } from "./lifecycle.js";
import { withLock } from "./lock.js";
import { buildOwnImages } from "./own-engine.js";
import { PODMAN_PACKAGES, podmanUp } from "./podman.js";
import { labPackages, requirePackages, requireRoot } from "./requirements.js";
import { labProblem } from "./state.js";

function printExports(env: Record<string, string>): void {
  for (const [name, value] of Object.entries(env)) console.log(`export ${name}=${value}`);
}

/** The cluster has a lock of its own, because private engines would wait for the lab's while it starts. */
const CLUSTER_LOCK = "cluster-lock";

function requireLab(): void {
  const problem = labProblem();
  if (problem) throw new Error(`Not ready: ${problem}.`);
}

function status(): void {
  requireLab();
  console.error("The lab is up.");
  printExports(describeEngine("engine").env);
}

const commands: Record<string, () => void | Promise<void>> = {
  async up() {
    requireRoot();
    requirePackages(labPackages());
    await withLock(() => up(console.error));
    status();
  },
  async down() {
    requireRoot();
    await withLock(down);
    console.error("The lab is down.");
  },
  status,
  async podman() {
    requireRoot();
    requirePackages([...labPackages(), ...PODMAN_PACKAGES]);
    await withLock(async () => {
      await up(console.error);
      await podmanUp(console.error);
    });
    console.error("Podman is up in the lab.");
    printExports({ ...describeEngine("podman").env, PADDOCK_TEST_ENGINE: "podman" });
  },
  async cluster() {
    requireRoot();
    requirePackages(labPackages());
    requireLab();
    await withLock(() => clusterUp(console.error), CLUSTER_LOCK);
    console.error("The cluster is up.");
    printExports({ ...describeEngine("engine").env, KUBECONFIG });
  },
  async "cluster-down"() {
    requireRoot();
    await withLock(clusterDown, CLUSTER_LOCK);
    console.error("The cluster is down.");
  },
  images: buildOwnImages,
};

const [name = "", ...extra] = process.argv.slice(2);
if (!Object.hasOwn(commands, name) || extra.length > 0) {
  console.error(`Usage: lab ${Object.keys(commands).join("|")}`);
  process.exit(2);
}
try {
  await commands[name]?.();
} catch (error) {
  console.error((error as Error).message);
  process.exitCode = 1;
}
